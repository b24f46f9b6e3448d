package inspect

import (
	"time"

	"github.com/biota/biota/internal/plan"
)

// deadlineTimer says when a visit's time is up. It reads the clock less often while steps
// are quick, since that can cost more than a step does.
type deadlineTimer struct {
	deadline, last time.Time
	stride, left   int
}

func (p *deadlineTimer) expired() bool {
	if p.left--; p.left > 0 {
		return false
	}
	now := time.Now()
	if now.Sub(p.last) < pollBudget/64 {
		p.stride = min(2*p.stride, 128)
	} else {
		p.stride = 1
	}
	p.last, p.left = now, p.stride
	return !now.Before(p.deadline)
}

// scan calls visit for each object of the wanted types in ID order, until it
// returns false. It takes as many visits to the world as the game's time allows.
func (r *request) scan(want func(objectType) bool, visit func(s source, id plan.ID, worldOwned bool) bool) (err error) {
	number, slot := 1, uint32(0)
	for done := false; !done && err == nil; {
		err = r.visitWorld(func(m statePair, deadline time.Time) error {
			timer := deadlineTimer{deadline: deadline}
			for types := m.now.types(); number <= len(types); number, slot = number+1, 0 {
				if !want(types[number-1]) {
					continue
				}
				live, _ := m.now.live(number)
				for at := range live.from(slot) {
					id, worldOwned := idInSlot(m.now, number, at)
					if done = !visit(m.now, id, worldOwned); done || timer.expired() {
						slot = at + 1
						return nil
					}
				}
			}
			done = true
			return nil
		})
	}
	return err
}
