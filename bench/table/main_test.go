package main

import (
	"os"
	"strings"
	"testing"
)

func TestRowsGiveTheMedianRatioAndItsRange(t *testing.T) {
	got := results{values: map[string][]float64{
		"A/biota": {1000, 2000, 6000}, "A/baseline": {4000, 4000, 4000}, "Memory": {10},
	}}
	var out strings.Builder
	section{"Title", []row{
		versus("A", "work", "other"),
		asSpeedUp(versus("A", "work", "other")),
		versusCpp("A", "not measured", "C++"),
		{work: "size", subject: "Memory"},
	}}.print(&out, got)
	const header = "| Work | Against | biota | Baseline | Ratio | Range |\n|---|---|--:|--:|--:|--:|\n"
	const want = "\n### Title\n\n" + header +
		"| work | other | 2.00 µs | 4.0 µs | **0.50x** | 0.25–1.50 |\n" +
		"| work | other | 2.00 µs | 4.0 µs | **2.00x faster** | 0.67–4.0 |\n" +
		"| size | | 10.0 B | | | |\n"
	if out.String() != want {
		t.Errorf("got%s\nwant%s", out.String(), want)
	}
	doc, err := os.ReadFile("../../docs/performance.md")
	if err != nil {
		t.Fatal(err)
	}
	if n := strings.Count(string(doc), header); n != len(sections) {
		t.Errorf("docs/performance.md has %d tables with these columns, want %d", n, len(sections))
	}
}
