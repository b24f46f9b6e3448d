package savefile

import (
	"maps"
	"slices"

	"github.com/biota/biota/internal/plan"
)

// Head is the part of a save that comes before its objects.
type Head struct {
	Meta       map[string]string // the game's own; a value may hold any bytes
	Compressed bool
	Schema     *Schema
	Tick       uint64
	Rand       *[2]uint64 // the PCG's high and low words; nil to start from the world's seed
	Slots      [][]Run    // for each of Schema.Objects
}

// State is a slot's generation and flags, as a file stores them.
type State uint32

// The flags of a State. With neither, the object lives while an Own leads to it.
const (
	Held State = 1 << iota // the world owns the object
	Dead                   // the slot is empty

	maxState = plan.MaxGen<<2 | Dead
)

// MakeState joins a generation and flags.
func MakeState(gen uint32, flags State) State { return State(gen)<<2 | flags }

// Gen is the generation of the last object to use the slot, or 0 if none has.
func (s State) Gen() uint32 { return uint32(s >> 2) }

// Live reports whether the slot holds an object.
func (s State) Live() bool { return s&Dead == 0 }

// Run is N adjacent slots in one state.
type Run struct {
	State State
	N     uint32
}

// SingletonRun is the only slot of every singleton.
var SingletonRun = Run{MakeState(1, Held), 1}

// AppendRun adds n slots to runs, and extends the last run if it has the same state.
func AppendRun(runs []Run, state State, n uint32) []Run {
	if last := len(runs) - 1; last >= 0 && runs[last].State == state {
		runs[last].N += n
		return runs
	}
	return append(runs, Run{state, n})
}

// CountSlots returns how many slots runs cover.
func CountSlots(runs []Run) (n int) {
	for _, r := range runs {
		n += int(r.N)
	}
	return n
}

func appendMeta(b []byte, meta map[string]string) []byte {
	b = AppendCount(b, len(meta))
	if len(meta) == 0 {
		return b
	}
	for _, key := range slices.Sorted(maps.Keys(meta)) {
		b = AppendText(AppendText(b, key), meta[key])
	}
	return b
}

func parseMeta(chunk []byte, budget *Budget) (meta map[string]string, err error) {
	c := cursor{data: chunk, what: "metadata", budget: budget}
	previous := ""
	for i := range c.count(96) {
		key := c.text()
		if i == 0 {
			meta = map[string]string{}
		} else if key <= previous {
			c.fail("is out of order")
		}
		meta[key], previous = c.text(), key
	}
	return meta, c.end()
}

func (h *Head) append(b []byte) []byte {
	b = le.AppendUint64(AppendText(b, h.Schema.encoded), h.Tick)
	if h.Rand == nil {
		b = append(b, 0)
	} else {
		b = le.AppendUint64(le.AppendUint64(append(b, 1), h.Rand[0]), h.Rand[1])
	}
	for _, runs := range h.Slots {
		b = AppendCount(b, len(runs))
		for _, r := range runs {
			if r.N == 1 {
				b = AppendCount(b, int(r.State)<<1)
			} else {
				b = AppendCount(AppendCount(b, int(r.State)<<1|1), int(r.N))
			}
		}
	}
	return b
}

func (h *Head) parse(chunk []byte, known *Schema, budget *Budget) (rest []byte, err error) {
	c := cursor{data: chunk, what: "head", budget: budget}
	code := c.take(c.count(0))
	if c.err != nil {
		return nil, c.err
	}
	if h.Schema = known; known == nil || string(code) != string(known.encoded) {
		if h.Schema, err = parseSchema(code, budget); err != nil {
			return nil, err
		}
	}
	h.Tick = c.uint64()
	if c.uvarint(1) == 1 {
		h.Rand = &[2]uint64{c.uint64(), c.uint64()}
	}
	h.Slots = make([][]Run, len(h.Schema.Objects))
	for i, d := range h.Schema.Objects {
		h.Slots[i] = c.runs(d)
	}
	return c.data, c.err
}

func (c *cursor) runs(d *Decl) []Run {
	runs := make([]Run, c.count(8))
	room := plan.MaxSlots
	for i := range runs {
		word, n := c.uvarint(int(maxState)<<1|1), 1
		if word&1 != 0 {
			n = c.uvarint(plan.MaxSlots)
		}
		state := State(word >> 1)
		if room -= n; room < 0 || n == 0 || state&(Dead|Held) == Dead|Held || state.Live() && state.Gen() == 0 {
			c.fail("gives %s impossible slots", d.Name)
			return nil
		}
		runs[i] = Run{state, uint32(n)}
	}
	if d.Role == plan.Singleton && (len(runs) != 1 || runs[0] != SingletonRun) {
		c.fail("does not give the singleton %s its one object", d.Name)
	}
	return runs
}
