package inspect

import (
	"fmt"
	"math"
	"slices"
	"time"
)

const plotPoints = 600

// plot is a figure's last samples, in the order of their ticks.
type plot struct {
	name, unit string
	sample     func() float64
	ticks      []uint64
	values     []float64
	next       uint64 // the tick after the last that was sampled, or 0
	fault      string // of the last call of sample
}

// record takes a sample if the tick is new. After a rewind it forgets the future.
func (p *plot) record(tick uint64) {
	if p.next == tick+1 {
		return
	}
	// It runs only while a page is open, and opening one must not end the game.
	defer func() {
		if cause := recover(); cause != nil {
			p.next, p.fault = 0, fmt.Sprint("its sample panicked: ", cause)
		}
	}()
	p.next, p.fault = tick+1, ""
	end, _ := slices.BinarySearch(p.ticks, tick)
	start, _ := slices.BinarySearch(p.ticks[:end], tick-min(tick, plotPoints-1))
	p.ticks, p.values = p.ticks[start:end], p.values[start:end]
	if v := p.sample(); !math.IsNaN(v) && !math.IsInf(v, 0) {
		p.ticks, p.values = append(p.ticks, tick), append(p.values, v)
	}
}

type chart struct {
	Name   string    `json:"name"`
	Unit   string    `json:"unit"`
	Ticks  []uint64  `json:"ticks,omitempty"`
	Values []float64 `json:"values,omitempty"`
	Fault  string    `json:"fault,omitempty"`
}

func (r *request) charts() (charts []chart, err error) {
	err = r.queue.do(r.ctx, func(time.Time) error {
		for _, p := range r.plots {
			charts = append(charts, chart{p.name, p.unit, slices.Clone(p.ticks), slices.Clone(p.values), p.fault})
		}
		return nil
	})
	return charts, err
}
