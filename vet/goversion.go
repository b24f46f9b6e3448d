package vet

import (
	"context"
	"fmt"
	"go/version"
	"os/exec"
	"runtime"
	"strings"
)

// The checks parse and type-check with the code that was compiled into this program,
// so they cannot read a later Go than the one that built it. The go command may switch
// to a later Go for one module, and stay with the installed one for building biota.
// Rebuilding biota as usual then changes nothing.

// builtWith is the Go that built this program.
var builtWith = runtime.Version()

// checkGoVersion returns an error if the go command in dir is too new for this program.
func checkGoVersion(ctx context.Context, dir string) error {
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
