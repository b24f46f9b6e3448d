package logic

import (
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"

	"example.com/physics"
	"game/ai"
	"game/model"
)

var (
	once    sync.Once
	mu      sync.Mutex
	squares []int
	pool    sync.Pool
)

func clean(w *biota.World, m map[int]int) {
	for _, k := range slices.Sorted(maps.Keys(m)) {
		m[k]++
	}
	var keys []int
	for k, v := range m {
		if v > 0 {
			keys = append(keys, k)
		}
	}
	sort.Ints(keys)
	values := slices.Collect(maps.Values(m))
	slices.Sort(values)
	n := count + cache[1]
	for range m {
		n++
	}

	w.Rand().IntN(6)
	rand.New(rand.NewPCG(1, 2)).Float64()
	_ = time.Second.Seconds()
	_ = fixed.One.Sin()
	fmt.Println(physics.Exact(math.Floor(math.Sqrt(math.Pi))))
	ai.Logged()

	once.Do(func() { squares = []int{0, 1, 4} })
	mu.Lock()
	pool.Put(pool.Get())
	local := table[0]
	local.Kill()
	table[0].Dead()

	rounded(&local, 1, 2, 3, n)
	io.Writer(nil).Write(nil)
}

func rounded(c *model.Critter, x, y, z float64, n int) {
	_ = float64(x*y) + z
	_ = x*2 + y*0.5
	_ = x*y/z + 1
	_ = (x + y) * z
	_ = n*n + 1
	_ = x + 3*0.1
	_ = math.Sqrt(x*y) + math.FMA(x, y, z)
	p := x * y
	p = float64(p)
	_ = p + z
	c.Pos.X += c.Vel.X
	c.Vel.X *= z
	c.Pos = c.Pos.Add(c.Vel.Scaled(z))
}

// None of what follows is game logic, though it shares helpers and signatures with it.

var frameClock = time.Now

var layers = []func(*biota.World){Draw}

func Draw(w *biota.World) {
	count++
	ai.Uptime(frameClock())
	model.Each(w, func(c *model.Critter) { _ = math.Sin(c.Pos.X)*c.Pos.Y + 1 })
}

func (*Mine) OnLoad(w *biota.World, self biota.ID) { count++ }

// unused could be a Brain, but is never put in one.
type unused struct{}

func (unused) Think() int { return rand.Int() }

// Console is an io.Writer that the game never uses as one.
type Console struct{}

func (Console) Write([]byte) (int, error) { return rand.Int(), nil }
