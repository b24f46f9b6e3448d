package recipes

import (
	"bytes"
	"slices"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/save"
)

func (m *monster) Depth() (int, int32) { return 1, m.Health }
func (p *purse) Depth() (int, int32)   { return 0, p.Gold }

func newWorld(t *testing.T) *biota.World {
	s := biota.NewSchema()
	biota.Register[monster](s, "Monster")
	biota.Register[door](s, "Door")
	biota.Register[part](s, "Part")
	biota.Register[trader](s, "Trader")
	biota.Register[purse](s, "Purse")
	biota.Register[ball](s, "Ball")
	biota.RegisterSingleton[timers](s, "Timers")
	biota.RegisterSingleton[campaign](s, "Campaign")
	biota.RegisterCatalog(s, doorStates)
	w, err := biota.NewWorld(s, biota.Checked())
	equal(t, err, nil)
	return w
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func play(w *biota.World, ticks int, step func(*biota.World)) {
	for range ticks {
		step(w)
		w.EndTick()
	}
}

func vec(x, y int) fixed.Vec2 { return fixed.Vec2{X: fixed.FromInt(x), Y: fixed.FromInt(y)} }

func TestDrawOrderGoesByLayerThenYThenSlot(t *testing.T) {
	w := newWorld(t)
	low, first, second := biota.Create(w, monster{Health: 9}), biota.Create(w, monster{Health: 2}), biota.Create(w, monster{Health: 2})
	under := biota.Create(w, purse{50})
	var list drawList
	list.fill(w)
	if want := (drawList{under.Read(w), first.Read(w), second.Read(w), low.Read(w)}); !slices.Equal(list, want) {
		t.Fatalf("got %v, want %v", list, want)
	}
}

func TestAStatusLastsItsTicksAfterARollbackToo(t *testing.T) {
	w := newWorld(t)
	lit := biota.Create(w, monster{10, [statuses]int32{burning: 3}})
	cold := biota.Create(w, monster{10, [statuses]int32{frozen: 3}})
	w.Predict(func() { play(w, 5, burn) })
	play(w, 5, burn)
	equal(t, lit.Read(w).Health, 7)
	equal(t, cold.Read(w).Health, 10)
}

func TestTimersGoOffAtTheirTicksUnlessCancelled(t *testing.T) {
	w := newWorld(t)
	m := biota.Create(w, monster{})
	healLater(w, 3, healing{m, 100})
	healLater(w, 1, healing{m, 1})
	biota.Singleton[timers](w).Write(w).Due.Delete(healLater(w, 1, healing{m, 10}))
	for _, want := range []int32{0, 1, 1, 101, 101} {
		play(w, 1, runTimers)
		equal(t, m.Read(w).Health, want)
	}
}

func TestADoorOpensAndShutsASecondLater(t *testing.T) {
	w := newWorld(t)
	d := biota.Create(w, door{State: shut, Pressed: true})
	play(w, 1, runDoors)
	d.Write(w).Pressed = false
	play(w, 59, runDoors)
	equal(t, d.Read(w).State, open)
	play(w, 1, runDoors)
	equal(t, d.Read(w).State, shut)
}

func TestAChildFollowsItsNewParentAndDiesWithIt(t *testing.T) {
	w := newWorld(t)
	old, tank := biota.Create(w, part{}), biota.Create(w, part{Offset: vec(10, 0), Turn: fixed.Pi / 2})
	gun := biota.Create(w, part{Offset: vec(2, 0)})
	attach(w, gun, old)
	attach(w, gun, tank)
	at, turn := placeOf(w, gun.Read(w))
	equal(t, at.Sub(vec(10, 2)).Len() < fixed.One/1000 && turn == fixed.Pi/2, true)
	tank.Destroy(w)
	w.Sweep()
	equal(t, gun.Alive(w), false)
}

func TestALevelChangeKeepsTheHeroAndCanBeRolledBack(t *testing.T) {
	w := newWorld(t)
	hero, hat, old := biota.Create(w, part{}), biota.Create(w, part{}), biota.Create(w, monster{})
	attach(w, hat, hero)
	healLater(w, 9, healing{old, 1})
	biota.Singleton[campaign](w).Write(w).Hero = hero
	before := w.Checksum()
	w.Predict(func() {
		play(w, 1, nextLevel)
		equal(t, hat.Alive(w) && !old.Alive(w), true)
		equal(t, w.Len()+biota.Singleton[timers](w).Read(w).Due.Len(), 7)
	})
	equal(t, w.Checksum(), before)
}

func TestGoldMovesToAPurseOnce(t *testing.T) {
	type oldTrader struct{ Gold int32 }
	s := biota.NewSchema()
	biota.Register[oldTrader](s, "Trader")
	w, err := biota.NewWorld(s)
	equal(t, err, nil)
	biota.Create(w, oldTrader{42})
	for range 2 {
		var file bytes.Buffer
		equal(t, save.Write(&file, w), nil)
		w = newWorld(t)
		equal(t, load(&file, w), nil)
		w.Sweep()
		equal(t, w.Len(), 2)
		for _, trader := range biota.All[trader](w).Read() {
			equal(t, trader.Purse.Read(w).Gold-trader.OldGold, 42)
		}
	}
}

func TestBallsArePushedApart(t *testing.T) {
	w := newWorld(t)
	a, b, far := biota.Create(w, ball{vec(0, 0)}), biota.Create(w, ball{vec(1, 0)}), biota.Create(w, ball{vec(9, 0)})
	play(w, 1, pushApart)
	equal(t, b.Read(w).At.Sub(a.Read(w).At).Sub(vec(2, 0)).Len() < fixed.One/1000, true)
	equal(t, far.Read(w).At, vec(9, 0))
}
