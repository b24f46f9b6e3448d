package vet

import "golang.org/x/tools/go/analysis"

// checkIgnores reports invalid directives. No directive can silence these findings.
func checkIgnores(p *program, out *reporter) {
	for _, d := range p.ignores {
		if d.Problem != "" {
			out.pass.Report(analysis.Diagnostic{Pos: d.Comment.Pos(), Message: d.Problem})
		}
	}
}
