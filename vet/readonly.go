package vet

import "fmt"

func checkReadonly(c *check) {
	for n := range c.syntax {
		for _, w := range c.tracer.writes(n) {
			if w.Kind != fromRead {
				continue
			}
			what := "assigning to " + text(w.target) + " writes"
			if w.via != nil {
				what = fmt.Sprintf("%s changes %s, and so writes", text(w.via.Fun), text(w.target))
			}
			mend := "get the pointer with Write"
			switch w.Name {
			case "ReadSpans":
				mend = "loop over WriteSpans"
			case "At":
				mend = "copy the value first, or change the present with Write"
			}
			c.report(w.target, fmt.Sprintf("%s through a pointer from %s (line %d), which snapshots and checksums do not see: %s",
				what, w.Name, c.line(w.site), mend))
			break
		}
	}
}
