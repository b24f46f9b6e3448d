package inspect

import (
	"net/http"
	"net/http/httptest"
	"runtime"
	"sync"
	"testing"
	"time"
)

func TestEditThatTheGameNeverTookIsNotMadeLater(t *testing.T) {
	z := newZoo(t)
	beast := z.add(Beast{})
	z.in.queue.timeout, z.frame = time.Millisecond, func() {}
	for range maxQueued + 2 {
		z.refuses(http.StatusServiceUnavailable, "must call Inspector.Poll", "edit", "id", "Beast#0.1", "path", ".Health", "text", "5")
	}
	for len(z.in.queue.jobs) > 0 {
		z.in.Poll()
	}
	equal(t, "the health", beast.Read(z.w).Health, 0)
}

func TestCloseEndsWaitingRequests(t *testing.T) {
	z := newZoo(t)
	z.frame = func() {
		if len(z.in.queue.jobs) > 0 {
			z.in.Close()
		}
	}
	z.refuses(http.StatusServiceUnavailable, "closed", "status")
}

func TestWhatWillBeTakenBackIsNeverShown(t *testing.T) {
	z := newZoo(t)
	z.tick(func() {})
	tentative := func() {
		z.add(Beast{})
		for range 100 {
			runtime.Gosched()
			z.in.Poll()
		}
	}
	z.frame = func() {
		z.w.Predict(tentative)
		z.w.Interpolate(z.history.Ago(1), 0.5, tentative)
		z.in.Poll()
	}
	equal(t, "the count", ask[status](z.client, "status").Types[0].Count, 0)
}

// stuck is a browser that has stopped reading.
type stuck struct {
	*httptest.ResponseRecorder
	writing chan<- struct{}
	release <-chan struct{}
}

func (s stuck) Write(b []byte) (int, error) {
	s.writing <- struct{}{}
	<-s.release
	return len(b), nil
}

func TestStuckBrowserStallsNeitherTheGameNorOthers(t *testing.T) {
	z := newZoo(t)
	z.churn()
	writing, release := make(chan struct{}, 2), make(chan struct{})
	var browsers sync.WaitGroup
	for _, api := range []string{"api/save", "api/changes"} {
		browsers.Go(func() {
			z.in.ServeHTTP(stuck{httptest.NewRecorder(), writing, release}, z.request(http.MethodGet, api))
		})
	}
	for len(writing) < 2 {
		z.in.Poll()
		runtime.Gosched()
	}
	z.churn()
	equal(t, "the tick", ask[status](z.client, "status").Tick, 2)
	close(release)
	browsers.Wait()
}

func TestGameRunsOnWhileManyBrowsersAsk(t *testing.T) {
	z := newZoo(t)
	done := make(chan struct{})
	var browsers sync.WaitGroup
	for _, api := range []string{"status", "plots", "changes", "cycles", "save", "table?type=Beast&q=b", "object?id=Beast%230.1", "relations?id=Beast%230.1"} {
		browsers.Go(func() {
			for range 10 {
				reply := httptest.NewRecorder()
				z.in.ServeHTTP(reply, z.request(http.MethodGet, "api/"+api))
				equal(t, api, reply.Code, http.StatusOK)
			}
		})
	}
	go func() {
		browsers.Wait()
		close(done)
	}()
	for {
		select {
		case <-done:
			return
		case <-time.After(time.Millisecond):
			z.churn()
			z.in.Poll()
		}
	}
}

func TestPlotsAreSampledOnceATickAndOnlyWhileWatched(t *testing.T) {
	z := newZoo(t)
	samples := 0
	in := New(z.w, Plot("Double", "ticks", func() float64 {
		samples++
		return float64(2 * z.w.Tick())
	}))
	browser := client{t, in, in.Poll}
	play := func(ticks int) {
		for range ticks {
			z.tick(func() {})
			in.Poll()
			in.Poll()
		}
	}
	play(3)
	equal(t, "samples with no page open", samples, 0)
	equal(t, "allocations with no page open", testing.AllocsPerRun(10, in.Poll), 0)

	browser.must("plots")
	play(plotPoints + 50)
	equal(t, "samples", samples, plotPoints+51)
	z.history.Rewind(3)
	c := ask[[]chart](browser, "plots")[0]
	equal(t, "the points", len(c.Values), plotPoints-3)
	equal(t, "the last point", c.Values[len(c.Values)-1], 2*(plotPoints+50))

	in.queue.lastJob = time.Now().Add(-2 * watchTime)
	in.Poll()
	samples = 0
	play(3)
	equal(t, "samples once the page has gone", samples, 0)
}
