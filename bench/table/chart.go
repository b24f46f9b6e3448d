package main

import (
	"fmt"
	"math"
	"strconv"
)

var shares = []string{"0.1", "0.3", "1", "3", "10", "30", "100"}

var curves = []struct{ name, label, colour, dashes string }{
	{"baseline", "copy() of a slice", "#6b7280", "6 4"},
	{"bulk", "Bulk", "#d97706", ""},
	{"journal", "Journal", "#7c3aed", ""},
	{"biota", "Adaptive (default)", "#059669", ""},
}

func chartNames() (names []string) {
	for _, share := range shares {
		for _, c := range curves {
			names = append(names, "Rollback/"+share+"/"+c.name)
		}
	}
	return names
}

// drawChart plots a rollback's time against the share written, on log scales.
func drawChart(got results) []byte {
	const width, height, left, right, top, bottom = 720, 400, 70, 690, 50, 345
	low, high := math.Inf(1), math.Inf(-1)
	for _, name := range chartNames() {
		power := math.Log10(median(got.values[name]))
		low, high = min(low, math.Floor(power)), max(high, math.Ceil(power))
	}
	x := func(share string) float64 {
		v, _ := strconv.ParseFloat(share, 64) // shares holds only numbers
		return left + (math.Log10(v)+1)/3*(right-left)
	}
	y := func(ns float64) float64 { return bottom - (math.Log10(ns)-low)/(high-low)*(bottom-top) }

	var svg []byte
	add := func(format string, args ...any) { svg = fmt.Appendf(svg, format+"\n", args...) }
	add(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13" fill="#1f2937">`, width, height)
	add(`<rect width="%d" height="%d" fill="#fff"/>`, width, height)
	add(`<text x="%d" y="28" font-size="15" font-weight="bold">8 ticks and a rollback, 100,000 objects of 64 bytes</text>`, left)
	for power := low; power <= high; power++ {
		ns := math.Pow(10, power)
		label := fmt.Sprintf("%g ms", ns/1e6)
		add(`<path d="M%d %.1fH%d" stroke="#e5e7eb"/><text x="%d" y="%.1f" text-anchor="end">%s</text>`, left, y(ns), right, left-8, y(ns)+4, label)
	}
	for _, share := range shares {
		add(`<text x="%.1f" y="%d" text-anchor="middle">%s%%</text>`, x(share), bottom+20, share)
	}
	add(`<text x="%d" y="%d" text-anchor="middle">objects written in each tick, by handle, in random order</text>`, (left+right)/2, bottom+43)
	for i, c := range curves {
		points := ""
		for _, share := range shares {
			points += fmt.Sprintf("%.1f,%.1f ", x(share), y(median(got.values["Rollback/"+share+"/"+c.name])))
		}
		stroke := fmt.Sprintf(`fill="none" stroke="%s" stroke-width="2.5"`, c.colour)
		if c.dashes != "" {
			stroke += fmt.Sprintf(` stroke-dasharray="%s"`, c.dashes)
		}
		key := bottom - 80 + 20*i
		add(`<polyline points="%s" %s/>`, points, stroke)
		add(`<path d="M%d %dh28" %s/><text x="%d" y="%d">%s</text>`, right-165, key, stroke, right-128, key+4, c.label)
	}
	add(`</svg>`)
	return svg
}
