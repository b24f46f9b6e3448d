package main

import (
	"bufio"
	"strings"
	"testing"
	"time"
)

func TestTextFromAFileStaysText(t *testing.T) {
	const name = "S\"];\\N&lt;\u202e"
	saveFleet(t, name, "\x1b[2J\u009b\r")
	for line, code := range map[string]int{
		"show a.biota": 0, "show a.biota " + name + "#1": 0, "diff a.biota b.biota": 1, "graph a.biota": 0,
	} {
		for _, form := range []string{"", " --json"} {
			if out := saveRun(t, line+form, code, `\u202e`); strings.ContainsAny(out, "\x1b\u009b\r\u202e") {
				t.Errorf("biota %s printed %q", line+form, out)
			}
		}
	}
	saveRun(t, "graph a.biota", 0, `[label="S\"];\\N&amp;lt;\\u202e#0.1"];`)
	saveRun(t, "show level.json --schema a.biota", 1, `\u202e`)
}

func TestMeterShowsOnlyLongWorkOnATerminal(t *testing.T) {
	var screen strings.Builder
	m := newProgress(&screen, "reading", 100)
	if m.screen != nil {
		t.Error("a pipe was taken for a terminal")
	}
	m.screen, m.due = &screen, time.Now().Add(time.Hour)
	if _, _ = m.Write(make([]byte, 10)); screen.Len() > 0 {
		t.Errorf("short work drew %q", &screen)
	}
	m.due = time.Now()
	if _, _ = m.Write(make([]byte, 40)); !strings.Contains(screen.String(), "50%") {
		t.Errorf("long work drew %q", &screen)
	}
	m.stop()
}

func TestMeterGoesOnWhileJSONIsChecked(t *testing.T) {
	text := `{"schema": [{"name": "N", "type": "int8"}], "objects": [` + strings.Repeat(`{"type": "N"},`, 3000) + `]}`
	var screen strings.Builder
	in := &input{
		Reader: bufio.NewReader(strings.NewReader(text)), flags: &readFlags{maxBytes: 1 << 24},
		progress: &progress{screen: &screen, what: "reading", total: int64(len(text))},
	}
	if _, err := in.document(); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(screen.String(), "checking") || !strings.HasSuffix(screen.String(), " \r") {
		t.Errorf("the bar was not drawn and then cleared: %q", &screen)
	}
}
