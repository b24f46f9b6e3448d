package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// results holds each benchmark's value in each round: its B/object if it reports
// that, and otherwise its ns/op.
type results struct {
	machine string
	values  map[string][]float64
}

// measure runs all the benchmarks in each round, so that a moment when the
// machine is slow affects one round of each, not all rounds of one.
func measure(names []string, rounds int, each time.Duration) (results, error) {
	got := results{values: map[string][]float64{}}
	dir, err := os.MkdirTemp("", "biota-table")
	if err != nil {
		return got, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "bench.exe")
	if out, err := exec.Command("go", "test", "-c", "-o", program, "./bench").CombinedOutput(); err != nil {
		return got, fmt.Errorf("building ./bench, from the repository's root: %w\n%s", err, out)
	}
	for round := range rounds {
		log.Printf("round %d of %d", round+1, rounds)
		cmd := exec.Command(program, "-test.run=^$", "-test.bench="+pattern(names), "-test.benchtime="+each.String())
		cmd.Dir = "bench"
		out, err := cmd.CombinedOutput()
		if err != nil {
			return got, fmt.Errorf("%w\n%s", err, out)
		}
		got.read(string(out))
	}
	return got, nil
}

// pattern matches exactly the benchmarks with the given names.
func pattern(names []string) string {
	var patterns []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		if name != "" {
			patterns = append(patterns, "^Benchmark"+strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^")+"$")
		}
	}
	return strings.Join(patterns, "|")
}

var resultLine = regexp.MustCompile(`^Benchmark(\S+?)(?:-\d+)?\s+\d+\s+(.*)`)

func (r *results) read(output string) {
	for line := range strings.Lines(output) {
		if cpu, ok := strings.CutPrefix(line, "cpu: "); ok {
			r.machine = fmt.Sprintf("%s, %d cores, %s/%s, %s", strings.TrimSpace(cpu), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
		}
		m := resultLine.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		words := strings.Fields(m[2])
		unit := slices.Index(words, "B/object")
		if unit < 0 || !strings.HasPrefix(m[1], "Memory") {
			unit = slices.Index(words, "ns/op")
		}
		if unit < 1 {
			continue
		}
		if v, err := strconv.ParseFloat(words[unit-1], 64); err == nil {
			r.values[m[1]] = append(r.values[m[1]], v)
		}
	}
}
