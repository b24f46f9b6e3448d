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
	if m.screen == nil || time.Now().Before(m.due) {
		return len(b), nil
	}
	if m.bar == nil {
		m.bar = progressbar.NewOptions64(m.total, progressbar.OptionSetWriter(m.screen), progressbar.OptionSetDescription(m.what),
			progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish(),
			progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	_ = m.bar.Set64(m.bytes) // a bar that cannot be drawn is no reason to stop
	return len(b), nil
}

// stop clears the bar for good.
func (m *meter) stop() {
	if m.bar != nil {
		_ = m.bar.Finish()
	}
	m.screen, m.bar = nil, nil
}
