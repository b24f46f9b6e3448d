// Package inlining is compiled by a test, which reads the calls that are left.
package inlining

import "github.com/biota/biota"

type body struct{ x, v float64 }

func read(w *biota.World, r biota.Ref[body], o biota.Own[body]) float64 {
	return r.Read(w).x + o.Read(w).x
}

func write(w *biota.World, r biota.Ref[body], o biota.Own[body]) {
	r.Write(w).x = o.Write(w).x
}

func loop(bodies *biota.Table[body]) {
	for _, b := range bodies.Write() {
		b.x += b.v
	}
}

func spans(bodies *biota.Table[body]) {
	for span := range bodies.WriteSpans() {
		for i := range span {
			span[i].x += span[i].v
		}
	}
}

func cell(g *biota.Grid[body], x, y int) float64 { return g.Get(x, y).x }
