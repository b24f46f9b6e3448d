package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressDelay is how long work goes on before it is worth a progress bar.
const progressDelay = 300 * time.Millisecond

// progress counts the bytes written to it, and shows them on a terminal.
type progress struct {
	bytes int64

	screen io.Writer // nil once there is nothing to show
	what   string
	total  int64 // -1 if unknown
	due    time.Time
	bar    *progressbar.ProgressBar
}

func newProgress(screen io.Writer, what string, total int64) *progress {
	if !isTerminal(screen) || total == 0 {
		screen = nil
	}
	return &progress{screen: screen, what: what, total: total, due: time.Now().Add(progressDelay)}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (m *progress) Write(b []byte) (int, error) {
	m.bytes += int64(len(b))
	m.draw(m.bytes)
	return len(b), nil
}

// checking switches the bar from reading to checking what was read. share is the
// fraction of that which is done.
func (m *progress) checking(share float64) {
	const what, steps = "checking", 1000
	if m.what != what {
		m.clear()
		m.what, m.total = what, steps
	}
	m.draw(int64(share * (steps - 1))) // a full bar clears itself
}

func (m *progress) draw(done int64) {
	if m.screen == nil || time.Now().Before(m.due) {
		return
	}
	if m.bar == nil {
		options := []progressbar.Option{
			progressbar.OptionSetWriter(m.screen), progressbar.OptionSetDescription(m.what), progressbar.OptionClearOnFinish(),
			progressbar.OptionThrottle(50 * time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0),
		}
		if m.total < 0 { // there is no share to show
			options = append(options, progressbar.OptionShowBytes(true), progressbar.OptionShowCount())
		}
		m.bar = progressbar.NewOptions64(m.total, options...)
	}
	_ = m.bar.Set64(done) // a bar that cannot be drawn is no reason to stop
}

func (m *progress) clear() {
	if m.bar != nil {
		_ = m.bar.Finish()
	}
	m.bar = nil
}

// stop clears the bar for good.
func (m *progress) stop() {
	m.clear()
	m.screen = nil
}
