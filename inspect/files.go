package inspect

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"sync"

	"github.com/biota/biota/internal/atomicfile"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/saveform"
	"github.com/biota/biota/internal/savejson"
	"github.com/biota/biota/internal/tape"
	"github.com/biota/biota/replay"
)

// Open returns a read-only inspector of a save or of a replay's keyframes, or of two
// saves side by side. A log counts as the save of its last commit. It needs none of the game's code, and no call of Poll.
//
// For a file that is bad, the error matches one of those of package save or replay.
func Open(paths []string, opts ...Option) (*Inspector, error) {
	if len(paths) < 1 || len(paths) > 2 {
		return nil, fmt.Errorf("inspect: Open was given %d files: give a save, a replay or two saves", len(paths))
	}
	t := &fileTimeline{pair: len(paths) == 2, loaded: map[int]*fileSource{}}
	for _, path := range paths {
		if err := t.add(path); err != nil {
			return nil, errors.Join(err, t.Close())
		}
	}
	title := filepath.Base(paths[0])
	if t.pair {
		title = "Two saves"
		t.loaded[0].addTypesOf(t.loaded[1])
		t.loaded[1].addTypesOf(t.loaded[0])
		if a, b := &t.entries[0], &t.entries[1]; a.label == b.label {
			a.label, b.label = paths[0], paths[1]
		}
	}
	in := newInspector(title, opts)
	in.timeline, in.closers, in.queue.direct = t, []io.Closer{t}, new(sync.Mutex)
	in.readOnly, in.paused, in.plots, in.seats = "it shows files", nil, nil, nil
	return in, nil
}

// fileTimeline is one save, two, or a replay's keyframes.
type fileTimeline struct {
	entries []fileEntry
	loaded  map[int]*fileSource // all saves, but only the latest keyframes
	replay  *replay.File
	pair    bool
	notice  string
}

type fileEntry struct {
	label    string
	keyframe replay.Keyframe
}

func (t *fileTimeline) add(path string) error {
	f, err := atomicfile.Open(path)
	if err != nil {
		return fmt.Errorf("inspect: %w", err)
	}
	defer f.Close()
	src := bufio.NewReader(f)
	if start, _ := src.Peek(len(tape.Magic)); tape.Is(start) {
		if t.pair {
			return fmt.Errorf("inspect: %s is a replay, and only saves go side by side: open it alone, and download a keyframe from there", path)
		}
		return t.addReplay(path)
	}
	doc, err := readDocument(src)
	if err != nil {
		return fmt.Errorf("inspect: %s: %w", path, err)
	}
	t.loaded[len(t.entries)] = newFileSource(doc)
	t.entries = append(t.entries, fileEntry{label: filepath.Base(path)})
	return nil
}

func readDocument(src io.Reader) (*savefile.Document, error) {
	form, src, err := saveform.Sniff(src)
	if err != nil {
		return nil, err
	}
	doc, _, err := form.Read(src, savejson.Options{Budget: savefile.NewBudget(savefile.DefaultLimit)})
	if errors.Is(err, savejson.ErrNoSchema) {
		err = fmt.Errorf("%w: give it one with `biota convert --schema`", err)
	}
	return doc, err
}

func (t *fileTimeline) addReplay(path string) (err error) {
	if t.replay, err = replay.Open(path); err != nil {
		return err
	}
	for k, err := range t.replay.Keyframes() {
		if err != nil {
			return err
		}
		t.entries = append(t.entries, fileEntry{fmt.Sprintf("keyframe %d, tick %d", len(t.entries), k.Tick), k})
	}
	if cut := t.replay.Cut(); cut != nil {
		t.notice = cut.Error()
	}
	if _, err := t.at(uint64(len(t.entries) - 1)); err != nil {
		return fmt.Errorf("inspect: %s: %w", path, err)
	}
	return nil
}

// Close closes the replay, if there is one.
func (t *fileTimeline) Close() error {
	if t.replay == nil {
		return nil
	}
	return t.replay.Close()
}

func (t *fileTimeline) span() (first, last uint64) { return 0, uint64(len(t.entries) - 1) }

func (t *fileTimeline) at(key uint64) (m statePair, err error) {
	if key >= uint64(len(t.entries)) {
		return m, errorWithStatus(http.StatusGone, "there is no state %d: they run from 0 to %d", key, len(t.entries)-1)
	}
	i, other := int(key), int(key)-1
	if t.pair {
		other = 1 - i
	}
	for j := range t.loaded {
		if t.replay != nil && (j < i-2 || j > i+1) {
			delete(t.loaded, j)
		}
	}
	m.label, m.key, m.next = t.entries[i].label, key, min(key+1, uint64(len(t.entries)-1))
	if m.now, err = t.load(i); err == nil && other >= 0 {
		m.beforeName = t.entries[other].label
		m.before, err = t.load(other)
	}
	if m.before != nil {
		now, before := t.loaded[i], t.loaded[other]
		now.sameSchema = now.doc.Schema.Equal(before.doc.Schema)
		before.sameSchema = now.sameSchema
	}
	return m, err
}

func (t *fileTimeline) load(i int) (source, error) {
	if t.loaded[i] == nil {
		var doc *savefile.Document
		data, err := t.entries[i].keyframe.Save()
		if err == nil {
			doc, err = readDocument(bytes.NewReader(data))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.entries[i].label, err)
		}
		t.loaded[i] = newFileSource(doc)
	}
	return t.loaded[i], nil
}
