package rollback_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

type Weapon struct{ Damage int32 }

type Swing = biota.Def[Weapon]

type Dummy struct {
	Damage int32
	Hits   map[Swing]int32
}

// fencing returns a game with a catalog of its own, as another process would have.
func fencing(swordDamage int32) (game sim.Game[Swing], swings []Swing) {
	weapons, schema := biota.NewCatalog[Weapon]("Weapons"), biota.NewSchema()
	biota.RegisterCatalog(schema, weapons)
	biota.RegisterSingleton[Dummy](schema, "Dummy", biota.Default(Dummy{Hits: map[Swing]int32{}}))
	return sim.Game[Swing]{Name: "fencing", Schema: schema, Step: func(w *biota.World, inputs []sim.Input[Swing]) {
		for _, in := range inputs {
			if d := biota.Singleton[Dummy](w).Write(w); !in.Value.IsNil() {
				d.Damage += in.Value.Get().Damage
				d.Hits[in.Value]++
			}
		}
	}}, []Swing{{}, weapons.Add("sword", Weapon{swordDamage}), weapons.Add("axe", Weapon{7})}
}

// fence plays for two seconds, and returns each peer's session, swings and error.
func fence(t *testing.T, swordDamage [2]int32) (sessions [2]*rollback.Session[Swing], swings [2][]Swing, errs [2]error) {
	network, key := simnet.New(1), rollback.NewKey("en garde")
	network.SetLink(simnet.Link{Delay: 60 * time.Millisecond})
	for p := range sessions {
		var game sim.Game[Swing]
		game, swings[p] = fencing(swordDamage[p])
		match := rollback.Match{Players: 2, Local: []int{p}, Transport: network.Join(address(p)), Peers: []transport.Addr{address(1 - p)}, Key: key}
		if sessions[p], errs[p] = rollback.New(game, match, rollback.StopAt(40)); errs[p] != nil {
			t.Fatal(errs[p])
		}
	}
	for frame := range 120 {
		network.Advance(time.Second / 60)
		for p, s := range sessions {
			now := time.Unix(0, 0).Add(time.Duration(frame) * time.Second / 60)
			errs[p] = cmp.Or(errs[p], s.Update(now, func(int) Swing { return swings[p][frame/4%3] }))
		}
	}
	return sessions, swings, errs
}

func TestDefInAnInputReachesEachPeerAsItsOwn(t *testing.T) {
	sessions, swings, errs := fence(t, [2]int32{5, 5})
	for p, s := range sessions {
		if errs[p] != nil || s.Confirmed() != 40 {
			t.Fatalf("peer %d confirmed %d: %v", p, s.Confirmed(), errs[p])
		}
		d := biota.Singleton[Dummy](s.World()).Read(s.World())
		if sword, axe := d.Hits[swings[p][1]], d.Hits[swings[p][2]]; sword == 0 || axe == 0 || d.Damage != 5*sword+7*axe {
			t.Errorf("peer %d has %+v", p, d)
		}
	}
	if sessions[0].Stats().Rollbacks+sessions[1].Stats().Rollbacks == 0 {
		t.Error("nobody rolled back")
	}
	if sessions[0].World().Checksum() != sessions[1].World().Checksum() {
		t.Error("the worlds differ")
	}
}

func TestPeersWithOtherDamageAreRefusedWithTheCatalogsName(t *testing.T) {
	_, _, errs := fence(t, [2]int32{5, 6})
	for _, err := range errs {
		wantError(t, err, rollback.ErrRefused, `catalog "Weapons"`, "same build")
	}
}

func TestInputNeedsTheWorldsCatalog(t *testing.T) {
	game, _ := fencing(5)
	_, foreign := fencing(5)
	alone := rollback.Match{Players: 1, Local: []int{0}}
	s, err := rollback.New(game, alone)
	if err != nil {
		t.Fatal(err)
	}
	game.Schema = biota.NewSchema()
	_, err = rollback.New(game, alone)
	wantError(t, err, nil, "the input", "RegisterCatalog")

	defer func() {
		if text := fmt.Sprint(recover()); !strings.Contains(text, "not the schema's catalog Weapons") {
			t.Errorf("the panic is %s", text)
		}
	}()
	for i := range int64(3) {
		_ = s.Update(time.Unix(0, i*int64(time.Second/30)), func(int) Swing { return foreign[1] })
	}
}
