// Command table runs the benchmarks and prints each with its baseline, as the
// tables of docs/performance.md. Run it from the repository's root, on a machine
// that is doing nothing else.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

func main() {
	rounds := flag.Int("rounds", 9, "how many times to run each benchmark")
	each := flag.Duration("time", 100*time.Millisecond, "how long to run it each time")
	only := flag.String("only", "", "run only the benchmarks whose names match this `regexp`")
	chart := flag.String("chart", "", "also draw the cost of a rollback into this SVG `file`")
	flag.Parse()
	log.SetFlags(0)
	filter, err := regexp.Compile(*only)
	if err != nil || *rounds < 1 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}

	var names []string
	for _, s := range sections {
		for _, r := range s.rows {
			if filter.MatchString(r.subject) {
				names = append(names, r.subject, r.baseline)
			}
		}
	}
	if *chart != "" {
		names = append(names, chartNames()...)
	}
	got, err := measure(names, *rounds, *each)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s; the median of %d rounds.\n", got.machine, *rounds)
	for _, s := range sections {
		s.print(os.Stdout, got)
	}
	if *chart != "" {
		if err := os.WriteFile(*chart, drawChart(got), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

func (s section) print(w io.Writer, got results) {
	rows := slices.DeleteFunc(slices.Clone(s.rows), func(r row) bool {
		return got.values[r.subject] == nil || r.baseline != "" && got.values[r.baseline] == nil
	})
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(w, "\n### %s\n\n| Work | Against | biota | Baseline | Ratio | Range |\n|---|---|--:|--:|--:|--:|\n", s.title)
	for _, r := range rows {
		subject, baseline := got.values[r.subject], got.values[r.baseline]
		if r.baseline == "" {
			fmt.Fprintf(w, "| %s | | %s | | | |\n", r.work, size(median(subject)))
			continue
		}
		// Each round's two times are taken close together, so their ratio is steadier than either.
		ratios := make([]float64, min(len(subject), len(baseline)))
		for i := range ratios {
			ratios[i] = subject[i] / baseline[i]
		}
		ratio, low, high, suffix := median(ratios), slices.Min(ratios), slices.Max(ratios), "x"
		if r.speedUp {
			ratio, low, high, suffix = 1/ratio, 1/high, 1/low, "x faster"
		}
		amount := duration
		if strings.HasPrefix(r.subject, "Memory") {
			amount = size
		}
		fmt.Fprintf(w, "| %s | %s | %s | %s | **%s%s** | %s–%s |\n", r.work, r.against, amount(median(subject)), amount(median(baseline)),
			figure(ratio), suffix, figure(low), figure(high))
	}
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func figure(v float64) string {
	switch {
	case v >= 20:
		return fmt.Sprintf("%.0f", v)
	case v >= 3:
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.2f", v)
}

func size(bytes float64) string {
	if bytes >= 10_000 {
		return figure(bytes/1000) + " KB"
	}
	return figure(bytes) + " B"
}

func duration(ns float64) string {
	switch {
	case ns >= 1e6:
		return figure(ns/1e6) + " ms"
	case ns >= 1e3:
		return figure(ns/1e3) + " µs"
	}
	return figure(ns) + " ns"
}
