package rollback_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

var far = simnet.Link{Delay: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1}

func TestChecksumEveryTickRaisesNoFalseAlarm(t *testing.T) {
	p := playing(t, 3, far, rollback.ChecksumEvery(1), rollback.Window(12))
	p.spectator("watcher")
	p.run(10 * time.Second)
	p.finish()
	if s := p.machines[0].Stats(); s.Rollbacks < 100 {
		t.Errorf("only %d rollbacks", s.Rollbacks)
	}
}

// desyncingAt200 is the arena with a step that goes wrong at tick 200.
func desyncingAt200() *sim.Game[Pad] {
	game := arena
	game.Step = func(w *biota.World, inputs []sim.Input[Pad]) {
		if arena.Step(w, inputs); w.Tick() == 200 {
			biota.Singleton[Board](w).Read(w).Ships[0].Write(w).X += 0.5
		}
	}
	return &game
}

// neverFiring players never fire, so their ships last.
func neverFiring(player int, tick uint64) Pad { return Pad{Move: changingInputs(1)(player, tick).Move} }

func desyncOf(t *testing.T, m *machine) *rollback.Desync {
	t.Helper()
	d, ok := errors.AsType[*rollback.Desync](m.err)
	if !ok {
		t.Fatalf("%s has the error %v", m.addr, m.err)
	}
	return d
}

func TestPlantedDesyncNamesItsField(t *testing.T) {
	for every, tick := range map[int]uint64{1: 201, 30: 210} {
		p := newPlaytest(t, 3, far, rollback.ChecksumEvery(every))
		p.mayFail, p.script = true, neverFiring
		odd := p.add(machineSpec{local: []int{1}, game: desyncingAt200()})
		p.begin().until("all have exited with a report", 15*time.Second, func() bool {
			for _, m := range p.machines {
				m.dead = m.err != nil
			}
			return len(p.live()) == 0
		})
		offline, _ := arena.NewWorld(3)
		for _, inputs := range p.confirmed[:tick] {
			arena.Advance(offline, inputs)
		}
		wrong := offline.Clone()
		biota.Singleton[Board](wrong).Read(wrong).Ships[0].Write(wrong).X += 0.5
		for _, m := range p.machines {
			ours, theirs := offline, wrong
			if m == odd {
				ours, theirs = wrong, offline
			}
			d, want := desyncOf(t, m), biota.Diff(ours, theirs)
			if d.Tick != tick || !slices.Equal(d.Differences, want) || len(want) != 1 || (m != odd) != (d.Peer == odd.addr) {
				t.Fatalf("%s reports %v; want tick %d and %v", m.addr, d, tick, want)
			}
			if text := d.Error(); !strings.Contains(text, "Ship") || !strings.Contains(text, "X: ours "+want[0].A+", theirs "+want[0].B) {
				t.Errorf("the text is %s", text)
			}
			wantSaves(t, d, ours, theirs)
		}
	}
}

func wantSaves(t *testing.T, d *rollback.Desync, worlds ...*biota.World) {
	t.Helper()
	paths := []string{filepath.Join(t.TempDir(), "ours.biota"), filepath.Join(t.TempDir(), "theirs.biota")}
	if err := d.WriteSaves(paths[0], paths[1]); err != nil {
		t.Fatal(err)
	}
	for i, want := range worlds {
		w, _ := arena.NewWorld(1)
		if _, err := save.ReadFile(paths[i], w); err != nil || w.Checksum() != want.Checksum() {
			t.Errorf("%s differs by %v: %v", paths[i], biota.Diff(w, want), err)
		}
	}
}

func TestDesyncAtTheLastTickIsReportedWhileLeaving(t *testing.T) {
	p := newPlaytest(t, 2, near, rollback.StopAt(210))
	p.mayFail, p.script = true, neverFiring
	p.add(machineSpec{local: []int{1}, game: desyncingAt200()})
	p.begin().until("all have ended", longWait, func() bool {
		for _, m := range p.machines {
			if m.Confirmed() == 210 {
				m.Leave()
			}
		}
		return p.all(func(m *machine) bool { return m.is(rollback.Ended) })
	})
	for _, m := range p.machines {
		if d := desyncOf(t, m); len(d.Differences) != 1 {
			t.Errorf("%s reports %v", m.addr, d)
		}
	}
}

func TestSpectatorsDesyncStopsOnlyTheSpectator(t *testing.T) {
	p := newPlaytest(t, 2, far)
	p.mayFail, p.script = true, neverFiring
	watcher := p.add(machineSpec{addr: "watcher", game: desyncingAt200()})
	p.begin().until("it has a report", 15*time.Second, func() bool { return watcher.err != nil })
	if d := desyncOf(t, watcher); d.Tick != 210 || len(d.Differences) != 1 {
		t.Errorf("it reports %v", d)
	}
	watcher.dead = true
	p.finish()
}

// alwaysDesyncing returns a game whose every step goes wrong.
func alwaysDesyncing(game sim.Game[Pad]) *sim.Game[Pad] {
	game.Step = func(w *biota.World, inputs []sim.Input[Pad]) {
		arena.Step(w, inputs)
		biota.Singleton[Board](w).Write(w).History++
	}
	return &game
}

func TestDesyncOfAPlayerWithoutASeatStopsOnlyThatPlayer(t *testing.T) {
	p := newPlaytest(t, 3, near, shortTimeout)
	p.mayFail, p.game.Setup = true, incompressibleState(400<<10) // so that it has ticks to catch up on
	p.begin().run(time.Second)
	p.machines[2].dead = true
	p.until("it is gone", longWait, p.machines[0].hasNotice(rollback.PlayerLeft))
	joiner := p.add(machineSpec{local: []int{2}, game: alwaysDesyncing(p.game)})
	p.until("it has ended", longWait, func() bool { return joiner.is(rollback.Ended) })
	if d := desyncOf(t, joiner); joiner.hasNotice(rollback.PlayerJoined)() {
		t.Fatalf("it was seated before it reported %v", d)
	}
	joiner.dead, p.mayFail = true, false
	p.run(2 * time.Second)
	p.finish()
}

func TestDesyncJustAfterTheStateIsLoadedNamesItsField(t *testing.T) {
	for _, size := range []int{0, 400 << 10} {
		p := newPlaytest(t, 2, near, rollback.ChecksumEvery(1))
		p.mayFail, p.game.Setup = true, incompressibleState(size)
		p.begin().run(time.Second)
		for _, addr := range []transport.Addr{"first", "second"} { // the second is sent the first's save
			p.add(machineSpec{addr: addr, game: alwaysDesyncing(p.game), peers: []transport.Addr{"p0"}})
			p.net.Cut(addr, "p1")
			p.run(700 * time.Millisecond)
		}
		for _, m := range p.machines[2:] {
			p.until("it has a report", 2*longWait, func() bool { return m.err != nil })
			d := desyncOf(t, m)
			if d.Tick != m.noticesOf(rollback.StateLoaded)[0].Tick+1 || !strings.Contains(d.Error(), "History: ours") {
				t.Errorf("with %d bytes, %s was told %v and reports %v", size, m.addr, m.notices, d)
			}
		}
	}
}

func TestDesyncIsReportedEvenIfThePeerVanishes(t *testing.T) {
	p := newPlaytest(t, 2, near, shortTimeout)
	p.mayFail, p.script, p.game.Setup = true, neverFiring, incompressibleState(400<<10)
	game := desyncingAt200()
	game.Setup = p.game.Setup
	odd, m := p.add(machineSpec{local: []int{1}, game: game}), p.player(0)
	p.begin().until("the checkpoint is confirmed", longWait, func() bool { return m.Confirmed() >= 210 })
	p.run(300 * time.Millisecond)
	odd.dead = true
	p.until("it has a report", longWait, func() bool { return m.err != nil })
	d, dir := desyncOf(t, m), t.TempDir()
	err := d.WriteSaves(filepath.Join(dir, "ours"), filepath.Join(dir, "theirs"))
	written, _ := filepath.Glob(filepath.Join(dir, "*"))
	if d.Tick != 210 || !strings.Contains(d.Error(), "p1 did not send its world") || err == nil || len(written) != 1 {
		t.Errorf("it reports %v, and wrote %v: %v", d, written, err)
	}
}

type loadCounter struct{ loads int }

type counted struct{ N int32 }

func (*counted) OnLoad(w *biota.World, _ biota.ID) { biota.Service[*loadCounter](w).loads++ }

func TestDesyncReportRunsNoOnLoad(t *testing.T) {
	p, counter := newPlaytest(t, 2, near), &loadCounter{}
	p.mayFail, p.game.Schema = true, arenaSchema()
	biota.RegisterSingleton[counted](p.game.Schema, "Counted")
	p.game.Setup = func(w *biota.World, _ int) { biota.SetService(w, counter) }
	m := p.add(machineSpec{local: []int{1}, game: alwaysDesyncing(p.game)})
	p.begin().until("it has a report", longWait, func() bool { return m.err != nil })
	if d := desyncOf(t, m); len(d.Differences) != 1 || counter.loads != 0 {
		t.Errorf("OnLoad ran %d times, and it reports %v", counter.loads, d)
	}
}
