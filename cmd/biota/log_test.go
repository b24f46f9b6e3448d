package main

import (
	"errors"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/inspect"
	"github.com/biota/biota/save"
)

func TestCommandsReadALogAtItsLastCommitWhileItIsOpen(t *testing.T) {
	t.Chdir(t.TempDir())
	s := biota.NewSchema()
	biota.Register[saveShip](s, "Ship")
	w, err := biota.NewWorld(s)
	if err != nil {
		t.Fatal(err)
	}
	l, _, err := save.OpenLog("world.log", w)
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	ship, meta := biota.Create(w, saveShip{Name: "flag"}), save.Meta{Title: "At sea"}
	l.SetMeta(meta)
	for range 3 {
		ship.Write(w).Hull++
		w.EndTick()
		err = errors.Join(err, l.Commit(), l.Sync())
	}
	if err := errors.Join(err, save.WriteFile("last.biota", w, save.WithMeta(meta))); err != nil {
		t.Fatal(err)
	}
	saveRun(t, "show world.log", 0, "world.log: log, format 1", "3 commits", "tick 3, 1 object", "At sea")
	saveRun(t, "show world.log Ship", 0, "Hull: 3")
	saveRun(t, "verify world.log", 0, "ok: a log with 1 object at tick 3")
	saveRun(t, "diff world.log last.biota", 0)
	if saveRun(t, "convert world.log out.biota", 0); saveContents(t, "out.biota") != saveContents(t, "last.biota") {
		t.Error("the log does not convert to the save of its last commit")
	}

	file := saveContents(t, "world.log")
	saveText(t, "torn.log", file[:len(file)-1])
	saveRun(t, "verify torn.log", 0, "at tick 2", "torn bytes")
	saveRun(t, "show torn.log --json", 0, `"form"`, `"log"`, `"tornBytes"`)
	saveRun(t, "diff torn.log world.log", 1, "Hull: 2 -> 3")
	saveText(t, "cut.log", file[:70])
	saveRun(t, "verify cut.log", 1, "cut short")
	saveRun(t, "serve cut.log", 1, "cut short")
	served, err := inspect.Open([]string{"torn.log", "world.log"})
	if err != nil {
		t.Fatal(err)
	}
	served.Close()
}
