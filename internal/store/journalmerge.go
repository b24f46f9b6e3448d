package store

import (
	"math/bits"
	"unsafe"
)

// When a snapshot is released, each of its journals is merged into the one before,
// and where both have a slot the older copy wins. Releasing snapshots newest first
// would copy an ever larger journal into each small one in turn. So when the newer
// one is much the larger, the older is copied into it, and they swap their data.

// mergeInto leaves in older all that either journal had. j must be discarded next.
func (j *journal) mergeInto(older *journal) {
	shown := older.shown || j.shown
	if size := j.len + len(j.headers); size > 256 && size > 4*(older.len+len(older.headers)) {
		j.overwriteWith(older)
		j.journalData, older.journalData = older.journalData, j.journalData
	} else {
		older.fillFrom(j)
	}
	older.shown, j.shown = shown, shown
	older.wasteful = older.wasteful || j.wasteful
}

// fillFrom moves from a newer journal the slots that j lacks.
func (j *journal) fillFrom(newer *journal) {
	j.loadSavedSets()
	for _, e := range newer.entries {
		if mask := e.mask &^ j.saved.values.mask(e.page); mask != 0 {
			j.takeValues(newer, e, mask)
		}
	}
	for _, h := range newer.headers {
		if j.saved.headers.addNew(split(h.slot)) != 0 {
			j.headers = append(j.headers, h)
		}
	}
}

// overwriteWith moves every slot of an older journal into j.
func (j *journal) overwriteWith(older *journal) {
	j.loadSavedSets()
	j.updateIndex()
	for _, e := range older.entries {
		missing := e.mask
		for own := range j.entriesOf(e.page) {
			for both := own.mask & e.mask; both != 0; both &= both - 1 {
				i := bits.TrailingZeros64(both)
				older.moveOut(j.value(own, i), older.value(e, i), 1)
			}
			missing &^= own.mask
		}
		if missing != 0 {
			j.takeValues(older, e, missing)
		}
	}
	for _, h := range older.headers {
		if own := j.findHeader(h.slot); own != nil {
			*own = h
		} else {
			j.headers = append(j.headers, h)
			j.saved.headers.add(split(h.slot))
		}
	}
}

// takeValues moves into j a part, mask, of another journal's entry e.
func (j *journal) takeValues(from *journal, e entry, mask uint64) {
	j.reserve(bits.OnesCount64(mask))
	j.entries = append(j.entries, entry{mask, e.page, uint32(j.len)})
	j.saved.values.add(e.page, mask)
	from.eachRun(e, mask, func(_ uint32, value unsafe.Pointer, n int) {
		from.moveOut(j.at(j.len), value, n)
		j.len += n
	})
}
