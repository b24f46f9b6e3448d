package store

import (
	"math/bits"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A parallel loop gives the same result as a plain one only if no call of its body can
// see what another does. So while it runs, the world refuses every change, and a loop
// that writes refuses every read of its own table too.
//
// None of that slows the usual paths. Changes are refused by a listener that stands in
// for each table's own. Reads are refused by emptying the table's lookup, so that only
// a handle that finds nothing asks why.

// parallelLoop is the loop that is running, if table is set.
type parallelLoop struct {
	table *Table
	write bool

	pages       []parallelPage
	listeners   [][]Listener // by type number: the tables' own
	guard       [1]Listener
	readRefusal any // the panic for a read of the table

	next   atomic.Int64 // the first page that no goroutine has taken
	failed atomic.Int64 // the first page known to have panicked, or len(pages)
	mu     sync.Mutex
	reason any // that page's panic; nil for a runtime.Goexit
}

type parallelPage struct {
	mask   uint64
	page   uint32
	before int // how many objects the pages before it have
}

// Parallel calls f for each live object, on all cores, with its index in slot order.
// If some calls panic, it passes on the panic of the lowest slot.
func (t *Table) Parallel(write bool, f func(i int, id ID, p unsafe.Pointer)) {
	w := t.world
	w.RefuseInParallel("another parallel loop")
	l := &w.parallel
	l.pages = l.pages[:0]
	n := 0
	for page, mask := range t.live.pages {
		if write {
			t.announce(Writing, page, mask)
		}
		l.pages, n = append(l.pages, parallelPage{mask, page, n}), n+bits.OnesCount64(mask)
	}
	l.lock(t, write)
	defer l.unlock()

	l.next.Store(0)
	l.failed.Store(int64(len(l.pages)))
	var helpers sync.WaitGroup
	defer helpers.Wait() // also if f ends this goroutine
	cores := runtime.GOMAXPROCS(0)
	for range min(cores, len(l.pages)) - 1 {
		helpers.Go(func() { l.work(cores, f) })
	}
	l.work(cores, f)
	helpers.Wait()
	if int(l.failed.Load()) < len(l.pages) {
		if l.reason == nil {
			runtime.Goexit()
		}
		panic(l.reason)
	}
}

// work takes a few pages at a time, until none is left before the first that failed.
func (l *parallelLoop) work(cores int, f func(int, ID, unsafe.Pointer)) {
	t, at, finished := l.table, int64(0), false
	defer func() {
		if !finished {
			l.fail(at, recover())
		}
	}()
	share := int64(len(l.pages)/(64*cores) + 1)
	for {
		end := l.next.Add(share)
		for at = end - share; at < end; at++ {
			if at >= l.failed.Load() {
				finished = true
				return
			}
			p := l.pages[at]
			for i, mask := p.before, p.mask; mask != 0; i, mask = i+1, mask&(mask-1) {
				slot := lowest(p.page, mask)
				f(i, t.ID(slot), t.At(slot))
			}
		}
	}
}

func (l *parallelLoop) fail(page int64, reason any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if page < l.failed.Load() {
		l.failed.Store(page)
		l.reason = reason
	}
}

func (l *parallelLoop) lock(t *Table, write bool) {
	w := t.world
	l.table, l.write, l.guard[0] = t, write, l
	l.listeners = lengthen(l.listeners, len(w.tables))
	for t := range w.Tables {
		l.listeners[t.reg.Number], t.listeners = t.listeners, l.guard[:]
		t.history.open = nil // or beforeWrite would save an object before it announced that
	}
	if write {
		l.readRefusal = "biota: WriteParallel may be changing any " + t.reg.Name + ", so its function may reach one only through the pointer that it is given: look at the others first, in ReadParallel"
		*lookupOf(w, t.base) = lookup{refusal: &l.readRefusal}
	}
	*w.rand = *rand.New(l)
}

func (l *parallelLoop) unlock() {
	w := l.table.world
	for t := range w.Tables {
		t.listeners = l.listeners[t.reg.Number]
	}
	clear(l.listeners)
	l.table.updateLookup()
	*w.rand = *rand.New(&w.pcg)
	l.table, l.reason = nil, nil
}

// OnSlots refuses a change.
func (l *parallelLoop) OnSlots(t *Table, _ SlotChange, _ uint32, _ uint64) {
	t.world.RefuseInParallel("a change to " + t.reg.Name)
}

// OnTable is never called, since boundaries are refused.
func (l *parallelLoop) OnTable(*Table, TableChange) {}

// Uint64 refuses a random number. The loop stands in for the source of the world's Rand.
func (l *parallelLoop) Uint64() uint64 {
	l.table.world.RefuseInParallel("Rand")
	return 0
}

// RefuseInParallel panics inside a parallel loop. what names the call.
func (w *World) RefuseInParallel(what string) {
	if w.parallel.table != nil {
		w.parallel.refuse(what)
	}
}

func (l *parallelLoop) refuse(what string) {
	panic("biota: " + what + " is not allowed in the parallel loop over " + l.table.reg.Name + ", whose calls run in no fixed order: keep the results by object, and use them in a plain loop afterwards")
}

// CheckReadable panics if a parallel loop is writing the table.
func (t *Table) CheckReadable() {
	if l := &t.world.parallel; l.table == t && l.write {
		panic(l.readRefusal)
	}
}
