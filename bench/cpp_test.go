package bench

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// enttRow adds the same work on EnTT, whose headers are in $ENTT_INCLUDE.
func enttRow(b *testing.B, work string) {
	b.Run("cpp", func(b *testing.B) {
		include := os.Getenv("ENTT_INCLUDE")
		if include == "" {
			b.Skip("set ENTT_INCLUDE to the folder that holds entt/")
		}
		runCpp(b, "entt.cpp", work, "-DNDEBUG", "-I"+include)
	})
}

// runCpp reports the time of some work in a program of cpp/. The program times
// itself, so its start is left out.
func runCpp(b *testing.B, source, work string, flags ...string) {
	program := buildCpp(b, filepath.Join("cpp", source), flags)
	b.ResetTimer()
	out, err := exec.Command(program, work, strconv.Itoa(b.N)).CombinedOutput()
	if err != nil {
		b.Fatalf("%s %s: %v\n%s", source, work, err, out)
	}
	ns, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(ns, "ns/op")
}

// buildCpp keeps what it builds in the user's cache, since EnTT compiles slowly.
func buildCpp(b *testing.B, source string, flags []string) string {
	version, err := exec.Command("g++", "--version").Output()
	if err != nil {
		b.Skip("g++ is not installed")
	}
	text, err := os.ReadFile(source)
	if err != nil {
		b.Fatal(err)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = b.TempDir()
	}
	program := filepath.Join(cache, "biota-bench", fmt.Sprintf("%.8x.exe", sha256.Sum256(fmt.Append(text, version, flags))))
	if _, err := os.Stat(program); err == nil {
		return program
	}
	if err := os.MkdirAll(filepath.Dir(program), 0o755); err != nil {
		b.Fatal(err)
	}
	if out, err := exec.Command("g++", append([]string{"-O2", "-std=c++17", "-pthread", "-o", program, source}, flags...)...).CombinedOutput(); err != nil {
		b.Fatalf("g++: %v\n%s", err, out)
	}
	return program
}
