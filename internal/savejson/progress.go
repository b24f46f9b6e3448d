package savejson

// progress tells a caller how far reading has come, in three passes over the
// text.
type progress struct {
	report func(share float64) // may be nil
	calls  int
}

// pass is the part of the whole work that one pass takes, roughly.
type pass struct{ from, to float64 }

var (
	scanning  = pass{0, 0.15}
	assigning = pass{0.15, 0.3}
	decoding  = pass{0.3, 1}
)

// update reports on one call in 1024.
func (p *progress) update(in pass, done, total int) {
	if p.calls++; p.report != nil && p.calls%1024 == 0 {
		p.report(in.from + (in.to-in.from)*float64(done)/float64(total))
	}
}
