package main

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// meterDelay is how long work goes on before it is worth a progress bar.
const meterDelay = 300 * time.Millisecond

// meter counts the bytes written to it, and shows them on a terminal.
type meter struct {
	bytes int64

	screen io.Writer // nil once there is nothing to show
	what   string
	total  int64 // -1 if unknown
	due    time.Time
	bar    *progressbar.ProgressBar
}

func newMeter(screen io.Writer, what string, total int64) *meter {
	if !isTerminal(screen) || total == 0 {
		screen = nil
	}
	return &meter{screen: screen, what: what, total: total, due: time.Now().Add(meterDelay)}
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

func (m *meter) Write(b []byte) (int, error) {
	m.bytes += int64(len(b))
	m.draw(m.bytes)
	return len(b), nil
}

// checking goes on from reading to the work on what was read, of which share is
// done.
func (m *meter) checking(share float64) {
	const what, steps = "checking", 1000
	if m.what != what {
		m.clear()
		m.what, m.total = what, steps
	}
	m.draw(int64(share * (steps - 1))) // a full bar clears itself
}

func (m *meter) draw(done int64) {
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

func (m *meter) clear() {
	if m.bar != nil {
		_ = m.bar.Finish()
	}
	m.bar = nil
}

// stop clears the bar for good.
func (m *meter) stop() {
	m.clear()
	m.screen = nil
}
