package vet

import (
	"fmt"
	"go/types"
)

// checkReadonly reports writes through a pointer that is only for reading.
func checkReadonly(p *program, out *reporter) {
	for n := range p.code.Nodes {
		for _, w := range p.tracer.writes(n) {
			if w.Kind != fromRead {
				continue
			}
			action := "assigning to " + exprText(w.target) + " writes"
			if _, called := p.code.Info.TypeOf(w.target).(*types.Signature); called && w.via != nil {
				action = exprText(w.target) + " changes its argument, and so writes"
			} else if w.via != nil {
				action = fmt.Sprintf("%s changes %s, and so writes", exprText(w.via.Fun), exprText(w.target))
			}
			advice := "get the pointer with Write"
			switch w.Name {
			case "ReadSpans":
				advice = "loop over WriteSpans"
			case "ReadParallel":
				advice = "use WriteParallel"
			case "IndexOf", "IndexAs":
				advice = "an index's function may only read"
			case "At":
				advice = "copy the value first, or change the present with Write"
			}
			out.report(w.target, fmt.Sprintf("%s through a pointer from %s (line %d), which snapshots and checksums do not see: %s",
				action, w.Name, p.names.line(w.site), advice))
			break
		}
	}
}
