//go:build !js

package main

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/replica/host"
	"github.com/biota/biota/save"
	"github.com/biota/biota/transport/simnet"
)

func TestARestartWithFewerSeatsLeavesNoMoleStanding(t *testing.T) {
	path := filepath.Join(t.TempDir(), "world")
	crashed, err := biota.NewWorld(rules.Game.Schema)
	if err != nil {
		t.Fatal(err)
	}
	rules.Arrive(crashed, 0, "ann")
	rules.Arrive(crashed, 7, "bob")
	log, _, err := save.OpenLog(path, crashed)
	if err == nil {
		err = log.Close()
	}
	if err != nil {
		t.Fatal(err)
	}

	s := &server{options: options{world: path, seats: 2}, rooms: host.New(simnet.New(1).Join("server"), host.Config{})}
	if err := s.openRoom(t.Context()); err != nil {
		t.Fatal(err)
	}
	w := s.room.Server().World()
	for _, p := range rules.Playing(w) {
		t.Errorf("%s is still in seat %d", p.Name, p.Seat)
	}
	if n := biota.All[rules.Player](w).Len(); n != 2 {
		t.Errorf("%d moles are kept, want 2", n)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if err := s.room.Run(stopped, nil); err != nil {
		t.Error(err)
	}
}
