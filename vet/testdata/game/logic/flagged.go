package logic

import (
	crand "crypto/rand"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"

	"example.com/physics"
	"game/ai"
	"game/model"
)

var Game = sim.Game[int]{Setup: timed(setup), Step: step}

func setup(w *biota.World, players int) {
	_ = rand.Int() // want `rand.Int draws random numbers.*use w.Rand\(\).*\[game logic: logic.setup\]`
}

func timed(f func(*biota.World, int)) func(*biota.World, int) {
	return func(w *biota.World, players int) {
		_ = time.Now() // want `time.Now reads the wall clock`
		f(w, players)
	}
}

type Mine struct{}

func (*Mine) OnCreate(w *biota.World, self biota.ID) {
	count++ // want `changes the global count.*logic.Mine.OnCreate`
}

func (*Mine) OnDestroy(w *biota.World, self biota.ID) {
	go println(self) // want `the go statement starts a goroutine`
}

func step(w *biota.World, inputs []sim.Input[int]) {
	mapOrder(nil)
	outside(w, nil)
	globals()
	fused(nil, 1, 2, 3)
	elsewhere(nil)
	indirect(w, nil)
	clean(w, nil)
}

func mapOrder(m map[int]int) (out []int) {
	for k := range m { // want `the loop over m follows map order.*slices.Sorted\(maps.Keys\(m\)\).*\[game logic: logic.step → logic.mapOrder\]`
		out = append(out, k)
	}
	for v := range maps.Values(m) { // want `maps.Values\(m\) follows map order`
		out[0] = v
	}
	var few []int
	for k := range m { // want `follows map order`
		if len(few) < 3 {
			few = append(few, k)
		}
	}
	slices.Sort(few)
	first(m)
	return slices.Collect(maps.Keys(m)) // want `follows map order`
}

func first[M ~map[int]int](m M) int {
	for k := range m { // want `follows map order`
		return k
	}
	return 0
}

func outside(w *biota.World, ch chan int) {
	_ = time.Since(time.Time{}) // want `time.Since reads the wall clock.*w.Tick\(\)`
	crand.Read(nil)             // want `rand.Read draws`
	_ = math.Sin(1)             // want `math.Sin gives different results on different machines: use package fixed`
	pow := math.Pow             // want `math.Pow`
	pow(1, 2)
	w.Rand().NormFloat64()      // want `NormFloat64 uses math.Exp`
	new(sync.WaitGroup).Go(nil) // want `starts a goroutine`
	select {                    // want `select depends on the timing`
	case <-ch:
	default:
	}
}

var (
	count int
	table [4]model.Critter
	cache = map[int]int{}
	hits  atomic.Int64
	rng   = rand.New(rand.NewPCG(1, 2))
)

func globals() {
	count++         // want `the assignment changes the global count.*keep it in the world`
	cache[1] = 2    // want `the global cache`
	clear(cache)    // want `clear changes the global cache`
	table[0].Kill() // want `Kill changes the global table`
	c := &table[1]
	c.HP = 1    // want `the global table`
	hits.Add(1) // want `hits.Add changes the global hits`
	rng.IntN(6) // want `the global rng.*use w.Rand\(\)`
	ai.Mood = 1 // want `the global ai.Mood`
}

type meters float32

func mul(a, b float64) float64 {
	return a * b // want `float64\(a \* b\)`
}

func fused(c *model.Critter, x, y, z float64) {
	_ = x*y + z            // want `may be fused, on some machines only: round the product by writing float64\(x \* y\)`
	_ = z - -(x * 0.1)     // want `float64\(x \* 0.1\)`
	c.Pos.X += c.Vel.X * z // want `float64\(c.Vel.X \* z\)`
	p := y * z             // want `float64\(y \* z\)`
	_ = p + x
	c.Vel.Y *= x - 1 // want `float64\(c.Vel.Y \* \(x - 1\)\)`
	c.Pos.Y += c.Vel.Y
	_ = mul(x, y) + z
	var m meters
	_ = m*m + 1                            // want `meters\(m \* m\)`
	c.Pos = c.Pos.Add(model.Vec{X: x * x}) // want `float64\(x \* x\)`
	c.Pos = c.Pos.Add(c.Vel.Scale(z))      // want `float64\(v.X \* k\) at model/model.go:14` `float64\(v.Y \* k\) at model/model.go:14`
}

func elsewhere(b ai.Brain) {
	ai.Roll()        // want `this leads to ai/dice/dice.go:5:26, where rand.IntN draws.*logic.elsewhere → ai.Roll → dice.Roll\]`
	b.Think()        // want `this leads to ai/ai.go:14:35, where time.Now reads the wall clock.*ai.Hasty.Think\]`
	physics.Solve(1) // want `this leads to example.com/physics/physics.go:9:2, where the assignment changes the global steps`
}

type sly struct{}

func (sly) Think() int {
	return rand.Int() // want `logic.elsewhere → logic.sly.Think`
}

var brains = []ai.Brain{sly{}}

var systems = []func(*biota.World){func(*biota.World) {
	_ = math.Cos(1) // want `math.Cos`
}}

func addSystem(f func(*biota.World)) { systems = append(systems, f) }

func init() { addSystem(late) }

func late(*biota.World) {
	_ = math.Tan(1) // want `math.Tan`
}

var now = time.Now // want `time.Now reads the wall clock.*logic.indirect\]`

type weapon struct{ fire func() }

var laser = weapon{fire: func() {
	_ = math.Exp(1) // want `math.Exp`
}}

var health = biota.FieldOf(func(c *model.Critter) *int { return &c.HP },
	func(*biota.World, biota.Ref[model.Critter], int, int) {
		count-- // want `the global count`
	})

type byLuck []int

func (s byLuck) Len() int      { return len(s) }
func (s byLuck) Swap(i, j int) { s[i], s[j] = s[j], s[i] }
func (s byLuck) Less(i, j int) bool {
	return rand.Float32() < 0.5 // want `rand.Float32`
}

func indirect(w *biota.World, gun *weapon) {
	for _, run := range systems {
		run(w)
	}
	gun.fire()
	now()
	for r := range map[biota.Ref[Mine]]bool{} { // want `slices.SortedFunc`
		r.Destroy(w)
	}
	model.Each(w, func(*model.Critter) {
		_ = math.Log(2) // want `math.Log`
	})
	health.Set(w, biota.Ref[model.Critter]{}, 1)
	sort.Sort(byLuck{})
}

func sortedTooLate(w *biota.World, _ []sim.Input[int]) {
	m := map[int]int{}
	var picked []int
	for k := range m { // want `follows map order`
		if w.Rand().IntN(2) == 0 {
			picked = append(picked, k)
		}
	}
	slices.Sort(picked)
	var made []biota.ID
	for k := range m { // want `follows map order`
		made = append(made, biota.Create(w, model.Critter{HP: k}).ID())
	}
	slices.Sort(made)
}
