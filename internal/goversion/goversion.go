// Package goversion checks that biota vet can read the code of the Go that is in use.
//
// Vet parses and type-checks with the code that was compiled into it, so it cannot read
// a later Go than the one that built it. The go command may switch to a later Go for one
// module, and stay with the installed one for building biota. Rebuilding biota as usual
// then changes nothing.
package goversion

import (
	"context"
	"fmt"
	"go/version"
	"os/exec"
	"strings"
)

// Check returns an error if the go command in dir is of a later release than builtWith.
func Check(ctx context.Context, dir, builtWith string) error {
	cmd := exec.CommandContext(ctx, "go", "env", "GOVERSION")
	cmd.Dir = dir
	// If this fails, the version is invalid and so not newer: the caller has the real error.
	out, _ := cmd.Output()
	needed, have := firstWord(string(out)), firstWord(builtWith)
	if !version.IsValid(have) || version.Compare(version.Lang(needed), version.Lang(have)) <= 0 {
		return nil
	}
	return fmt.Errorf("these packages are built with %s, which this program cannot read, since it was built with %s: "+
		"rebuild it with that Go, as in \"GOTOOLCHAIN=%[1]s go install ./cmd/biota\" in biota's clone", needed, have)
}

// firstWord drops the experiments that may follow a version.
func firstWord(s string) string {
	word, _, _ := strings.Cut(strings.TrimSpace(s), " ")
	return word
}
