package replay_test

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

type Spell struct{ Cost int32 }

type Cast struct {
	Spell biota.Def[Spell]
	Times int8
}

type Mage struct {
	Last  biota.Def[Spell]
	Spent int32
	Used  map[biota.Def[Spell]]int32
}

// magic takes entries as "name", and aliases as "old=name". Every spell has the same cost.
func magic(cost int32, names ...string) (sim.Game[Cast], func(string) biota.Def[Spell]) {
	spells, schema := biota.NewCatalog[Spell]("Spells"), biota.NewSchema()
	find := func(name string) biota.Def[Spell] {
		d, _ := spells.Find(name)
		return d
	}
	for _, name := range names {
		if old, now, isAlias := strings.Cut(name, "="); isAlias {
			spells.Alias(old, find(now))
		} else {
			spells.Add(name, Spell{cost})
		}
	}
	biota.RegisterCatalog(schema, spells)
	biota.RegisterSingleton[Mage](schema, "Mage", biota.Default(Mage{Used: map[biota.Def[Spell]]int32{}}))
	return sim.Game[Cast]{Name: "magic", Schema: schema, Step: func(w *biota.World, inputs []sim.Input[Cast]) {
		for _, in := range inputs {
			if m, spell := biota.Singleton[Mage](w).Write(w), in.Value.Spell; !spell.IsNil() && m.Used != nil {
				m.Last, m.Spent = spell, m.Spent+spell.Get().Cost
				m.Used[spell]++
			}
		}
	}}, find
}

var casts = slices.Repeat([]string{"", "fire", "fire", "ice", ""}, 4)

func magicReplay(t testing.TB) []byte {
	game, find := magic(1, "fire", "ice")
	var buf bytes.Buffer
	r := must(replay.NewRecorder(&buf, game, must(game.NewWorld(1)), 1, replay.ChecksumEvery(2), replay.KeyframeEvery(10)))
	for _, name := range casts {
		check(t, r.Advance([]sim.Input[Cast]{{Value: Cast{find(name), 1}, Present: true}}))
	}
	check(t, r.Close())
	return buf.Bytes()
}

// playMagic returns the first error, which is io.EOF if all goes well.
func playMagic(t *testing.T, game sim.Game[Cast], opts ...replay.PlayOption) error {
	p, err := replay.NewPlayer(must(open(magicReplay(t))), game, must(game.NewWorld(1)), opts...)
	for err == nil {
		err = p.Step()
	}
	return err
}

func TestDefsInInputsComeBackAsThePlayersOwn(t *testing.T) {
	game, find := magic(1, "ice", "fire", "flame=fire")
	wantError(t, playMagic(t, game), io.EOF)
	position := 0
	for inputs, err := range replay.Inputs(must(open(magicReplay(t))), game) {
		if check(t, err); inputs[0].Value != (Cast{find(casts[position]), 1}) {
			t.Errorf("the input at %d is %v", position, inputs[0])
		}
		position++
	}
	if position != len(casts) {
		t.Errorf("there were %d inputs", position)
	}
}

func TestOnlyAGameWithCatalogsWritesFormat2(t *testing.T) {
	plain, _ := record(t, 1, nil)
	for i, data := range [][]byte{plain, magicReplay(t)} {
		if got := must(open(data)).Format(); got != i+1 || le.Uint32(data[8:]) != uint32(i+1) {
			t.Errorf("the format is %d, want %d", got, i+1)
		}
		data[8] ^= 3 // the other format's number
		le.PutUint32(data[12:], crc32.Checksum(data[:12], crc32.MakeTable(crc32.Castagnoli)))
		_, err := open(data)
		wantError(t, err, replay.ErrDamaged, "header")
	}
}

func TestOtherCatalogsAreRefusedByName(t *testing.T) {
	dearer, _ := magic(2, "fire", "ice")
	longer, _ := magic(1, "fire", "hail", "ice")
	extra, _ := magic(1, "fire", "ice")
	biota.RegisterCatalog(extra.Schema, biota.NewCatalog[int]("Tunes"))
	wantError(t, playMagic(t, dearer), replay.ErrOtherGame, `contents in the catalog "Spells"`, "AnyVersion")
	wantError(t, playMagic(t, longer), replay.ErrOtherGame, `contents in the catalog "Spells"`)
	wantError(t, playMagic(t, extra), replay.ErrOtherGame, `no catalog "Tunes"`)

	var buf bytes.Buffer
	check(t, must(replay.NewRecorder(&buf, extra, must(extra.NewWorld(1)), 1)).Close())
	game, _ := magic(1, "fire", "ice")
	_, err := replay.NewPlayer(must(open(buf.Bytes())), game, must(game.NewWorld(1)))
	wantError(t, err, replay.ErrOtherGame, `a catalog "Tunes" that this game lacks`)
}

func TestAnyVersionPlaysWithOtherCatalogs(t *testing.T) {
	longer, _ := magic(1, "fire", "hail", "ice")
	renamed, _ := magic(1, "flame", "ice", "fire=flame")
	wantError(t, playMagic(t, longer, replay.AnyVersion()), io.EOF)
	wantError(t, playMagic(t, renamed, replay.AnyVersion()), io.EOF)

	dearer, _ := magic(2, "fire", "ice", "flame=fire")
	if d, ok := errors.AsType[*replay.Divergence](playMagic(t, dearer, replay.AnyVersion())); !ok || d.Bad.Position != 2 || d.Differences[0].Path != "Mage.Spent" {
		t.Errorf("the divergence is %v", d)
	}
	shorter, _ := magic(1, "fire")
	err := playMagic(t, shorter, replay.AnyVersion(), replay.Loading(save.AllowUnknown()))
	wantError(t, err, replay.ErrOtherGame, "position 4", "Cast.Spell", "catalog Spells", "Alias")
}

func TestKeyframeThatLosesANameIsNotDamage(t *testing.T) {
	shorter, _ := magic(1, "fire")
	p := must(replay.NewPlayer(must(open(magicReplay(t))), shorter, must(shorter.NewWorld(1)), replay.AnyVersion(), replay.Loading(save.AllowUnknown())))
	check(t, p.Seek(10))
	if m := biota.Singleton[Mage](p.World()).Read(p.World()); !m.Last.IsNil() || m.Spent != 6 {
		t.Errorf("the mage is %+v", m)
	}
}

func TestRecorderRefusesDefsThatItCouldNotPlay(t *testing.T) {
	game, _ := magic(1, "fire")
	other, find := magic(2, "fire")
	r := must(replay.NewRecorder(io.Discard, game, must(game.NewWorld(1)), 1))
	defer r.Close()
	wantError(t, r.Advance([]sim.Input[Cast]{{Value: Cast{Spell: find("fire")}}}), nil, "Cast.Spell", "not the schema's catalog")

	_, err := replay.NewRecorder(io.Discard, game, must(other.NewWorld(1)), 1)
	wantError(t, err, nil, "does not have the schema")

	game.Schema = biota.NewSchema()
	_, err = replay.NewWriter(io.Discard, game, 1)
	wantError(t, err, nil, "Cast.Spell", "RegisterCatalog")
}
