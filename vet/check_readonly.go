package vet

import "fmt"

// checkReadonly reports writes through a pointer that is only for reading.
func checkReadonly(p *program, out *reporter) {
	for n := range p.code.Nodes {
		for _, w := range p.tracer.writes(n) {
			if w.Kind != fromRead {
				continue
			}
			action := "assigning to " + exprText(w.target) + " writes"
			if w.via != nil {
				action = fmt.Sprintf("%s changes %s, and so writes", exprText(w.via.Fun), exprText(w.target))
			}
			advice := "get the pointer with Write"
			switch w.Name {
			case "ReadSpans":
				advice = "loop over WriteSpans"
			case "At":
				advice = "copy the value first, or change the present with Write"
			}
			out.report(w.target, fmt.Sprintf("%s through a pointer from %s (line %d), which snapshots and checksums do not see: %s",
				action, w.Name, p.names.line(w.site), advice))
			break
		}
	}
}
