package savejson

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/biota/biota/internal/browser"
	"github.com/biota/biota/internal/savefile"
)

// writer leaves errors to its bufio.Writer, which keeps the first.
type writer struct {
	*bufio.Writer
	scratch []byte
	pacer   browser.Pacer
}

func (w *writer) put(s string) { _, _ = w.WriteString(s) }

// limitedWriter refuses to write more than can be read.
type limitedWriter struct {
	dst  io.Writer
	left int
}

func (c *limitedWriter) Write(b []byte) (int, error) {
	if c.left -= len(b); c.left < 0 {
		return 0, errTooLong
	}
	return c.dst.Write(b)
}

// Write writes d without loss, one object a line.
func Write(dst io.Writer, d *savefile.Document) error { return write(dst, d, maxText) }

func write(dst io.Writer, d *savefile.Document, limit int) error {
	w := &writer{Writer: bufio.NewWriterSize(&limitedWriter{dst, limit}, 64<<10)}
	fmt.Fprintf(w, "{\n  \"biota\": %d,\n", savefile.Format)
	if len(d.Meta) > 0 {
		w.meta(d.Meta)
	}
	if d.Compressed {
		w.put("  \"compress\": true,\n")
	}
	w.put(`  "tick": `)
	w.number(strconv.AppendUint(nil, d.Tick, 10), d.Tick < exactLimit)
	if d.Rand != nil {
		fmt.Fprintf(w, ",\n  \"rand\": %q", d.RandText())
	}
	w.lines("schema", func(line func()) { w.schema(d.Schema, line) })
	w.lines("objects", func(line func()) {
		for _, t := range d.Tables {
			for slot := range t.Live {
				line()
				w.object(t, slot)
			}
		}
	})
	w.lines("free", func(line func()) {
		for _, t := range d.Tables {
			for slot, state := range t.States {
				if !state.Live() && state.Gen() > 0 {
					line()
					w.pacer.Step()
					w.quote(t.ID(uint32(slot)).Named(t.Name))
				}
			}
		}
	})
	w.put("\n}\n")
	return w.Flush()
}

// lines writes a list under key. fill calls line before each item.
func (w *writer) lines(key string, fill func(line func())) {
	fmt.Fprintf(w, ",\n  %q: [", key)
	separator, end := "\n    ", "]"
	fill(func() {
		w.put(separator)
		separator, end = ",\n    ", "\n  ]"
	})
	w.put(end)
}

func (w *writer) meta(meta map[string]string) {
	keys := slices.Sorted(maps.Keys(meta))
	marks := asObject
	if slices.ContainsFunc(keys, func(key string) bool { return !utf8.ValidString(key) }) {
		marks = asPairs
	}
	w.put(`  "meta": ` + marks.open)
	for i, key := range keys {
		w.put(comma(i) + marks.before)
		w.text(key)
		w.put(marks.between)
		w.text(meta[key])
		w.put(marks.after)
	}
	w.put(marks.close + ",\n")
}

func (w *writer) object(t *savefile.Table, slot uint32) {
	w.put(`{"type": `)
	w.quote(t.Name)
	w.put(`, "id": `)
	w.quote(t.ID(slot).Named(t.Name))
	w.put(`, "held": ` + strconv.FormatBool(t.State(slot)&savefile.Held != 0) + `, "value": `)
	w.value(t.At(slot))
	w.put("}")
}
