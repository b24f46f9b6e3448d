package member

import (
	"math/rand/v2"
	"testing"
)

// voter is a member under an adversary, who decides what it believes is up and
// which of the others' votes it has seen.
type voter struct {
	vote     Vote
	complete uint64
	left     bool
	history  []Vote
	seen     [MaxPlayers]int // indexes into the others' histories
	up       Set
}

func TestNoScheduleChoosesTwoViewsOrStartsOnePastAMembersInputs(t *testing.T) {
	decided, contested := 0, 0
	for seed := range uint64(1500) {
		rng := rand.New(rand.NewPCG(seed, 0))
		n := 3 + rng.IntN(3)
		view := View{Epoch: 1}
		voters := make([]voter, n)
		for p := range voters {
			view.Admit(uint64(p+1), One(p), 0)
			voters[p] = voter{history: []Vote{{}}, up: Set(rng.Uint32())}
		}
		var chosen View
		proposed := map[View]bool{}
		for range 300 {
			p := rng.IntN(n)
			v := &voters[p]
			if v.left = v.left || rng.IntN(200) == 0; v.left {
				continue
			}
			if v.complete += rng.Uint64N(3); rng.IntN(6) == 0 {
				v.up = Set(rng.Uint32())
			}
			seen := Observation{View: &view, Self: One(p), Complete: v.complete, EarliestJoin: v.complete + 60}
			for q := range voters {
				o := &voters[q]
				if q == p {
					continue
				}
				if v.up.Has(q) && rng.IntN(3) == 0 {
					v.seen[q] += rng.IntN(len(o.history) - v.seen[q])
				}
				departed := o.left && !o.vote.Cast() && rng.IntN(2) == 0
				seen.Others = append(seen.Others, OtherMember{
					Players: One(q), Up: v.up.Has(q) && !departed, Departed: departed, Reachable: ^Set(0), Vote: &o.history[v.seen[q]],
				})
			}
			done := v.vote.Step(&seen)
			if v.vote != v.history[len(v.history)-1] {
				v.history = append(v.history, v.vote)
			}
			if v.vote.Accepted != 0 {
				proposed[v.vote.Value] = true
			}
			if !done {
				continue
			}
			if chosen.Epoch != 0 && chosen != v.vote.Value {
				t.Fatalf("seed %d chose both %+v and %+v", seed, chosen, v.vote.Value)
			}
			chosen = v.vote.Value
			for q := range chosen.Taken().All() {
				if kept := voters[q].vote; !kept.Cast() || kept.Complete < chosen.FirstTick {
					t.Fatalf("seed %d started the view at %d and kept player %d, whose vote is %+v", seed, chosen.FirstTick, q, kept)
				}
			}
		}
		if chosen.Epoch != 0 {
			decided++
		}
		if len(proposed) > 1 {
			contested++
		}
	}
	if decided < 750 || contested < 30 {
		t.Errorf("only %d runs decided, and %d had rival views", decided, contested)
	}
}
