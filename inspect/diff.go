package inspect

import "iter"

// differences calls report with the smallest parts in which two values differ,
// until it returns false. A side that lacks the part is nil.
func differences(before, now value, report func(at trail, before, now value) bool) {
	compare(before, now, nil, report)
}

// differs takes nil for a value that is absent.
func differs(before, now value) (found bool) {
	differences(before, now, func(trail, value, value) bool {
		found = true
		return false
	})
	return found
}

func compare(before, now value, at trail, report func(trail, value, value) bool) bool {
	switch {
	case !alike(before, now):
		return report(at, before, now)
	case before.identical(now):
		return true
	case !now.kind().hasParts():
		return before.text() == now.text() || report(at, before, now)
	case len(at) == maxDepth:
		return false
	}
	for p, old := range pairs(before, now, 0) {
		if !compare(old, p.value, append(at, p), report) {
			return false
		}
	}
	return true
}

// alike reports whether two values can be compared part by part.
func alike(a, b value) bool {
	return a != nil && b != nil && a.kind() == b.kind() && a.heldName() == b.heldName()
}

// pairs yields now's parts from an index on, each with its counterpart in before or
// nil, and then the parts that only before has, with no value of their own. before
// is nil or alike.
func pairs(before, now value, from int) iter.Seq2[part, value] {
	return func(yield func(part, value) bool) {
		if now.kind() == kindList {
			pairElements(before, now, from, yield)
			return
		}
		unpaired := map[string]value{}
		if before != nil {
			for p := range before.parts(0) {
				unpaired[p.step()] = p.value
			}
		}
		i := 0
		for p := range now.parts(0) {
			step := p.step()
			if i++; i > from && !yield(p, unpaired[step]) {
				return
			}
			delete(unpaired, step)
		}
		if len(unpaired) == 0 {
			return
		}
		for p := range before.parts(0) {
			if old, ok := unpaired[p.step()]; ok {
				if p.value, i = nil, i+1; i > from && !yield(p, old) {
					return
				}
			}
		}
	}
}

func pairElements(before, now value, from int, yield func(part, value) bool) {
	nextOld := func() (part, bool) { return part{}, false }
	if before != nil {
		var stop func()
		nextOld, stop = iter.Pull(before.parts(from))
		defer stop()
	}
	for p := range now.parts(from) {
		if old, _ := nextOld(); !yield(p, old.value) {
			return
		}
	}
	for old, more := nextOld(); more && yield(part{index: old.index}, old.value); {
		old, more = nextOld()
	}
}
