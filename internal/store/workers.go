package store

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// parallelBytes is the least work for which waking a second core pays.
const parallelBytes = 1 << 20

// workers shares work between the caller and one more goroutine. More would only
// queue for memory. The parts are independent, so who does which changes nothing.
type workers struct {
	job   job
	parts int
	next  atomic.Int64
	done  sync.WaitGroup
	help  func() // kept, so that starting it allocates nothing
}

// job is work on numbered parts. It must not panic.
type job interface{ do(worker, first, end int) }

// run does the parts of j, which cover about the given number of bytes.
func (w *workers) run(j job, parts int, bytes uintptr) {
	if bytes < parallelBytes || runtime.GOMAXPROCS(0) == 1 {
		j.do(0, 0, parts)
		return
	}
	if w.help == nil {
		w.help = func() {
			w.work(1)
			w.done.Done()
		}
	}
	w.job, w.parts = j, parts
	w.next.Store(0)
	w.done.Add(1)
	go w.help()
	w.work(0)
	w.done.Wait()
	w.job = nil
}

// work takes a few parts at a time, so that a helper that starts late holds
// nothing up.
func (w *workers) work(worker int) {
	share := w.parts/64 + 1
	for {
		first := int(w.next.Add(int64(share))) - share
		if first >= w.parts {
			return
		}
		w.job.do(worker, first, min(first+share, w.parts))
	}
}
