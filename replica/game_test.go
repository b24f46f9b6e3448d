package replica

import (
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/sim"
)

// The tests' game. Each seat has an actor that walks and shoots, and things say who sees them.

type pad struct {
	Walk   int8
	Fire   bool
	Serial uint32
	Aim    biota.Ref[thing]
	Tool   biota.Def[tool]
}

// actor is a player or a bullet.
type actor struct {
	X      float64 `biota:"lerp=50,quantize=0.01"`
	Seat   int
	Life   int // ticks that a bullet has left; 0 for a player
	Hat    biota.Own[item]
	Bag    biota.Own[item] `biota:"private"`
	Flying int             `biota:"private"` // counts the player's bullets
	Cheat  string          `biota:"server"`
}

type item struct {
	Name  string
	Worth int `biota:"private"`
	Next  biota.Own[item]
}

type weather struct {
	Wind  int16
	Prize biota.Own[item]
	Plan  string `biota:"server"`
}

type tool struct{ Power int }

type cell struct {
	Kind uint8
	Ore  uint16 `biota:"server"`
	Mine bool   `biota:"private"`
}

type note struct {
	Text   string
	At     float32 `biota:"quantize=0.5"`
	Secret string  `biota:"server"`
	Own    string  `biota:"private"`
	About  biota.Ref[thing]
}

type chain struct {
	N    int32
	Note note
	Next *chain
}

// thing has every kind of field.
type thing struct {
	SeenBy, HeldBy uint64 `biota:"server"` // a bit for each seat
	Priority       int    `biota:"server"`

	Pos     struct{ X, Y float32 } `biota:"lerp,quantize=0.25"`
	Heading uint16                 `biota:"angle=360,quantize=10"`
	Depth   fixed.Num              `biota:"quantize=0.125"`
	Exact   float64                `biota:"lerp"`
	On      bool
	Small   int8
	Big     uint64
	Phase   complex64
	Name    string
	When    time.Time
	Tool    biota.Def[tool]
	Friend  biota.Ref[thing]
	Any     biota.ID
	Few     [3]int16
	Many    [40]uint8
	Bytes   []byte
	Path    []float64 `biota:"quantize=0.5"`
	Notes   []note
	ByName  map[string]note
	Chain   *chain
	Extra   any
	Items   []biota.Own[item]
	Stash   []biota.Own[item] `biota:"private"`
	Land    biota.Grid[uint16]
	Cells   biota.List[cell]
	Scores  biota.Map[int32, cell]
	Secret  string `biota:"server"`
	Own     string `biota:"private"`

	loads int `biota:"-"`
}

// hooks counts those that have run in a world that has it as a service.
type hooks struct{ created, destroyed int }

func (t *thing) OnLoad(*biota.World, biota.ID) { t.loads++ }

func (*thing) OnCreate(w *biota.World, _ biota.ID) {
	if h := biota.Service[*hooks](w); h != nil {
		h.created++
	}
}

func (*thing) OnDestroy(w *biota.World, _ biota.ID) {
	if h := biota.Service[*hooks](w); h != nil {
		h.destroyed++
	}
}

type shot struct{ Serial uint32 }

var (
	tools  = biota.NewCatalog[tool]("Tools")
	hammer = tools.Add("hammer", tool{3})
	schema = newSchema(tools)
)

func newSchema(tools *biota.Catalog[tool]) *biota.Schema { return newSchemaWith[note](tools) }

func newSchemaWith[Note any](tools *biota.Catalog[tool]) *biota.Schema {
	s := biota.NewSchema()
	biota.Register[actor](s, "Actor")
	biota.Register[item](s, "Item")
	biota.Register[thing](s, "Thing")
	biota.RegisterSingleton[weather](s, "Weather", biota.Default(weather{Plan: "a default"}))
	biota.RegisterValue[Note](s, "Note")
	biota.RegisterCatalog(s, tools)
	return s
}

const (
	stride      = 1.0 / 3 // no multiple of the step that X is quantized to
	bulletSpeed = 2
	bulletLife  = 20
)

func playerIn(w *biota.World, seat int) biota.Ref[actor] {
	for ref, a := range biota.All[actor](w).Read() {
		if a.Seat == seat && a.Life == 0 {
			return ref
		}
	}
	return biota.Ref[actor]{}
}

func bulletsOf(w *biota.World, seat int) (found []biota.Ref[actor]) {
	for ref, a := range biota.All[actor](w).Read() {
		if a.Seat == seat && a.Life > 0 {
			found = append(found, ref)
		}
	}
	return found
}

func play(w *biota.World, seat int, in pad) {
	player := playerIn(w, seat).Write(w)
	for _, ref := range bulletsOf(w, seat) {
		b := ref.Write(w)
		b.X += bulletSpeed
		if b.Life--; b.Life == 0 {
			ref.Destroy(w)
			player.Flying--
		}
	}
	if player.X += stride * float64(in.Walk); in.Fire {
		biota.Create(w, actor{X: player.X, Seat: seat, Life: bulletLife})
		player.Flying++
		biota.Emit(w, shot{in.Serial})
	}
}

func newGame() Game[pad] {
	return Game[pad]{
		Game: sim.Game[pad]{Name: "test", Version: 1, Schema: schema, Step: func(w *biota.World, inputs []sim.Input[pad]) {
			for seat, in := range inputs {
				if in.Present {
					play(w, seat, in.Value)
				}
			}
		}},
		Join: func(w *biota.World, seat int, user string) {
			hat, bag := biota.CreateOwned(w, item{Name: "hat", Worth: 1}), biota.CreateOwned(w, item{Name: "bag of " + user, Worth: 2})
			biota.Create(w, actor{Seat: seat, Hat: hat, Bag: bag, Cheat: "SECRET cheat"})
		},
		Leave: func(w *biota.World, seat int) {
			for ref, a := range biota.All[actor](w).Read() {
				if a.Seat == seat {
					ref.Destroy(w)
				}
			}
		},
		Visible: func(w *biota.World, seat int, v *View) {
			for ref, t := range biota.All[thing](w).Read() {
				if t.SeenBy>>seat&1 != 0 {
					v.Show(ref.ID(), t.Priority)
				}
				if t.HeldBy>>seat&1 != 0 {
					v.Control(ref.ID())
				}
			}
			for ref, a := range biota.All[actor](w).Read() {
				if a.Seat == seat {
					v.Control(ref.ID())
				} else if a.Seat/4 == seat/4 {
					v.Show(ref.ID(), 2)
				}
			}
		},
		Predict: play,
	}
}
