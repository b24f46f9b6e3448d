package rollback_test

import (
	"slices"
	"testing"
	"time"

	"github.com/biota/biota/sim"
)

func TestRaisingTheDelayRepeatsAnInputAndLoweringItLosesNone(t *testing.T) {
	p := playing(t, 2, near)
	m, count := p.machines[0], int8(0)
	p.script = func(player int, _ uint64) Pad {
		if player == 0 {
			count++
		}
		return Pad{Move: count}
	}
	for _, delay := range []int{2, 7, 0, 32, 1} {
		p.setDelay(m, delay)
		for before := count; count < before+10; {
			p.step()
		}
	}
	p.finish()
	times := make([]int, count+1)
	var moves []int8
	for _, inputs := range p.confirmed[slices.IndexFunc(p.confirmed, func(in []sim.Input[Pad]) bool { return in[0].Value.Move == 5 }):] {
		moves = append(moves, inputs[0].Value.Move)
		times[inputs[0].Value.Move]++
	}
	repeats := slices.DeleteFunc(times[5:], func(n int) bool { return n == 1 })
	if !slices.IsSorted(moves) || !slices.Equal(repeats, []int{1 + 5, 1 + 32}) {
		t.Errorf("the confirmed inputs are %v", moves)
	}
}

func TestEnoughDelayEndsTheRollbacks(t *testing.T) {
	p := playing(t, 2, oneWay(80*time.Millisecond))
	p.run(2 * time.Second)
	for _, m := range p.machines {
		p.setDelay(m, 8)
	}
	p.run(time.Second)
	before := p.machines[0].Stats().Rollbacks
	if p.run(2 * time.Second); before == 0 || p.machines[0].Stats().Rollbacks != before {
		t.Errorf("rollbacks went from %d to %d", before, p.machines[0].Stats().Rollbacks)
	}
	p.finish()
	if repeats := p.checkInputs(); repeats != 2*6 {
		t.Errorf("%d inputs were repeated", repeats)
	}
}

func TestSetDelayRefusesWhatIsOutOfRange(t *testing.T) {
	p := playing(t, 1, near)
	for _, ticks := range []int{-1, 33} {
		wantError(t, p.machines[0].SetDelay(ticks), nil, "give 0 to 32")
	}
	p.finish()
	p.checkInputs()
}
