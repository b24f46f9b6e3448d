package rollback_test

import (
	"bytes"
	"errors"
	"io"
	"testing"
	"time"

	"github.com/biota/biota/replay"
	"github.com/biota/biota/rollback"
)

func newWriter(t *testing.T, dst io.Writer, players int) *replay.Writer[Pad] {
	w, err := replay.NewWriter(dst, arena, players, replay.KeyframeEvery(100))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	return w
}

func TestAnySessionsReplayEndsWhereTheMatchDid(t *testing.T) {
	p := newPlaytest(t, 3, far, rollback.Timeout(2*time.Second))
	var files [3]bytes.Buffer
	writers := []*replay.Writer[Pad]{newWriter(t, &files[0], 3), newWriter(t, &files[1], 3), newWriter(t, &files[2], 3)}
	steady := p.player(0, rollback.Record(writers[0]))
	sleeper := p.player(1, rollback.Record(writers[1]))
	p.begin().run(2 * time.Second)
	watcher := p.spectator("watcher", rollback.Record(writers[2]))
	sleeper.asleep = true
	p.run(9 * time.Second)
	sleeper.asleep = false
	p.until("it is back", longWait, steady.hasNotice(rollback.PlayerJoined))
	p.finish()
	if !sleeper.hasNotice(rollback.StateLoaded)() {
		t.Fatal("no replay has a jump")
	}

	for i, m := range []*machine{steady, sleeper, watcher} {
		if err := writers[i].Close(); err != nil || m.hasNotice(rollback.RecordFailed)() {
			t.Fatalf("%s: %v, %v", m.addr, err, m.notices)
		}
		file, err := replay.NewFile(bytes.NewReader(files[i].Bytes()), int64(files[i].Len()))
		if err != nil {
			t.Fatal(err)
		}
		w, _ := arena.NewWorld(3)
		player, err := replay.NewPlayer(file, arena, w)
		for err == nil && player.Position() < player.Len() {
			err = player.Step()
		}
		if err != nil || player.Len() != len(m.ticks) || w.Checksum() != m.World().Checksum() {
			t.Errorf("%s: the replay ends at tick %d, and the match at %d: %v", m.addr, w.Tick(), m.World().Tick(), err)
		}
	}
}

func TestPlayOutlastsARecordingThatFails(t *testing.T) {
	p := newPlaytest(t, 2, near)
	full := errors.New("the disk is full")
	reader, disk := io.Pipe()
	reader.CloseWithError(full)
	writer := newWriter(t, disk, 2)
	m := p.player(0, rollback.Record(writer))
	p.begin().run(time.Second)
	if writer.Flush() == nil { // it writes on a goroutine, which this waits for
		t.Fatal("the disk did not fail")
	}
	p.finish()
	if notices := m.noticesOf(rollback.RecordFailed); len(notices) != 1 || !errors.Is(notices[0].Err, full) {
		t.Errorf("told %v", m.notices)
	}
}
