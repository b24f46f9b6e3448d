package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/biota/biota/internal/atomicfile"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/replay"
)

// replay calls use with in as a replay. If that succeeds and the replay is cut
// short, it returns that as the error.
func (in *input) replay(use func(*replay.File) error) error {
	file, done, err := in.seekable()
	if err != nil {
		return err
	}
	defer done()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	f, err := replay.NewFile(file, size)
	if err == nil {
		err = cmp.Or(use(f), f.Cut())
	}
	if inner := errors.Unwrap(err); inner != nil && err.Error() == "replay: "+inner.Error() {
		err = inner // the file's name will stand there
	}
	if errors.Is(err, replay.ErrDamaged) || errors.Is(err, replay.ErrCut) {
		return savefile.Mark(errFinding, err)
	}
	return err
}

// seekable opens in again. It copies a pipe to disk, since a replay may be long.
func (in *input) seekable() (file *os.File, done func(), err error) {
	defer in.progress.stop()
	if in.progress.total >= 0 {
		file, err = atomicfile.Open(in.name)
		return file, func() { file.Close() }, err
	}
	if file, err = os.CreateTemp("", "biota-*.replay"); err != nil {
		return nil, nil, fmt.Errorf("keeping a copy to seek in: %w: give the replay by its path", err)
	}
	done = func() {
		file.Close()
		os.Remove(file.Name())
	}
	if _, err := io.Copy(file, in); err != nil {
		done()
		return nil, nil, err
	}
	return file, done, nil
}

// keyframe reads and checks the save in k.
func (in *input) keyframe(k replay.Keyframe) (*savefile.Document, error) {
	if int64(k.Size) > in.flags.maxBytes {
		return nil, fmt.Errorf("the keyframe at position %d has %d bytes, and the limit is %d: raise --max-bytes", k.Position, k.Size, in.flags.maxBytes)
	}
	data, err := k.Save()
	if err != nil {
		return nil, err
	}
	src := bytes.NewReader(data)
	doc, err := savefile.Read(src, savefile.NewBudget(in.flags.maxBytes))
	if err == nil {
		err = savefile.ExpectEnd(src)
	}
	switch {
	case errors.Is(err, savefile.ErrForeign):
		err = fmt.Errorf("%w: %w", replay.ErrDamaged, err)
	case errors.Is(err, savefile.ErrTooLarge):
		err = fmt.Errorf("%w (--max-bytes)", err)
	case err == nil && doc.Tick != k.Tick:
		err = fmt.Errorf("%w: it holds tick %d in place of %d", replay.ErrDamaged, doc.Tick, k.Tick)
	}
	if err != nil {
		return nil, fmt.Errorf("the keyframe at position %d: %w", k.Position, err)
	}
	return doc, nil
}

// replayOverview is what show says of a replay.
type replayOverview struct {
	Form          string             `json:"form"`
	Format        int                `json:"format"`
	Bytes         int64              `json:"bytes"`
	KeyframeBytes int64              `json:"keyframeBytes"`
	Cut           bool               `json:"cut"`
	Game          string             `json:"game"`
	Version       int                `json:"version"`
	Players       int                `json:"players"`
	TickRate      int                `json:"tickRate"`
	Ticks         int                `json:"ticks"`
	FirstTick     uint64             `json:"firstTick"`
	LastTick      uint64             `json:"lastTick"`
	Keyframes     []keyframeOverview `json:"keyframes"`
	Catalogs      []catalogOverview  `json:"catalogs,omitempty"`
}

type catalogOverview struct {
	Name string `json:"name"`
	Hash string `json:"hash"`
}

type keyframeOverview struct {
	Position int    `json:"position"`
	Tick     uint64 `json:"tick"`
	Kind     string `json:"kind"`
	Checksum string `json:"checksum"`
	Bytes    int    `json:"bytes"`
}

func replayOverviewOf(f *replay.File) (replayOverview, error) {
	i := f.Info()
	o := replayOverview{
		Form: "replay", Format: f.Format(), Bytes: i.Bytes, KeyframeBytes: i.KeyframeBytes, Cut: f.Cut() != nil,
		Game: i.Game, Version: i.Version, Players: i.Players, TickRate: i.TickRate, Ticks: i.Ticks, FirstTick: i.FirstTick, LastTick: i.LastTick,
	}
	for name, hash := range f.Catalogs() {
		o.Catalogs = append(o.Catalogs, catalogOverview{name, fmt.Sprintf("%016x", hash)})
	}
	for k, err := range f.Keyframes() {
		if err != nil {
			return o, err
		}
		kind := "regular"
		if o.Keyframes == nil {
			kind = "start"
		} else if k.Jump {
			kind = "jump"
		}
		o.Keyframes = append(o.Keyframes, keyframeOverview{k.Position, k.Tick, kind, fmt.Sprintf("%016x", k.Checksum), k.Size})
	}
	return o, nil
}

func showReplay(out *output, in *input, object string) error {
	if object != "" {
		return fmt.Errorf("a replay holds many states: choose one with \"biota extract\", and show %s in that save", object)
	}
	return in.replay(func(f *replay.File) error {
		o, err := replayOverviewOf(f)
		if err != nil {
			return err
		}
		if out.json {
			return out.result(o)
		}
		timeAt := func(position int) string {
			return (time.Duration(position) * time.Second / time.Duration(o.TickRate)).Round(100 * time.Millisecond).String()
		}
		out.line("%s: replay, format %d, %d bytes (%d in keyframes)", in.name, o.Format, o.Bytes, o.KeyframeBytes)
		out.line("game %q, version %d, %s", o.Game, o.Version, plural(o.Players, "player"))
		out.line("%s (%s at %d a second), from tick %d to tick %d", plural(o.Ticks, "tick"), timeAt(o.Ticks), o.TickRate, o.FirstTick, o.LastTick)
		for _, c := range o.Catalogs {
			out.line("catalog %q, hash %s", c.Name, c.Hash)
		}
		rows := [][]string{{}, {"KEYFRAME", "POSITION", "TIME", "TICK", "KIND", "CHECKSUM", "BYTES"}}
		for n, k := range o.Keyframes {
			rows = append(rows, []string{
				strconv.Itoa(n), strconv.Itoa(k.Position), timeAt(k.Position), strconv.FormatUint(k.Tick, 10), k.Kind, k.Checksum, strconv.Itoa(k.Bytes),
			})
		}
		out.table(rows)
		return nil
	})
}

func verifyReplay(in *input) (summary string, err error) {
	err = in.replay(func(f *replay.File) error {
		for k, err := range f.Keyframes() {
			if err == nil {
				_, err = in.keyframe(k)
			}
			if err != nil {
				return err
			}
		}
		i := f.Info()
		summary = fmt.Sprintf("a replay of %q with %s and %s", i.Game, plural(i.Ticks, "tick"), plural(i.Keyframes, "keyframe"))
		return f.Verify()
	})
	if err != nil {
		return "", err
	}
	return summary, nil
}
