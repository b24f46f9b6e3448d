package store

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// parallelBytes is the least work for which waking a second core pays.
const parallelBytes = 1 << 20

// crew shares work between the caller and one more goroutine. More would only
// queue for memory. The parts are independent, so who does which changes nothing.
type crew struct {
	job   job
	parts int
	next  atomic.Int64
	done  sync.WaitGroup
	help  func() // kept, so that starting it allocates nothing
}

// job is work on numbered parts. It must not panic.
type job interface{ do(worker, first, end int) }

// run does the parts of j, which cover about the given number of bytes.
func (c *crew) run(j job, parts int, bytes uintptr) {
	if bytes < parallelBytes || runtime.GOMAXPROCS(0) == 1 {
		j.do(0, 0, parts)
		return
	}
	if c.help == nil {
		c.help = func() {
			c.work(1)
			c.done.Done()
		}
	}
	c.job, c.parts = j, parts
	c.next.Store(0)
	c.done.Add(1)
	go c.help()
	c.work(0)
	c.done.Wait()
	c.job = nil
}

// work takes a few parts at a time, so that a helper that starts late holds
// nothing up.
func (c *crew) work(worker int) {
	share := c.parts/64 + 1
	for {
		first := int(c.next.Add(int64(share))) - share
		if first >= c.parts {
			return
		}
		c.job.do(worker, first, min(first+share, c.parts))
	}
}
