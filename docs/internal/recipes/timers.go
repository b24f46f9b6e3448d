package recipes

import "github.com/biota/biota"

// alarm is a timer's key. Keys sort field by field, so the earliest comes first, and
// timers for one tick go off in the order in which they were set.
type alarm struct{ Tick, Serial uint64 }

type healing struct {
	Target biota.Ref[monster]
	Amount int32
}

// timers is a singleton.
type timers struct {
	Due    biota.Map[alarm, healing]
	Serial uint64
}

// healLater sets a timer. To cancel it, delete the key that it returns.
func healLater(w *biota.World, ticks uint64, h healing) alarm {
	t := biota.Singleton[timers](w).Write(w)
	t.Serial++
	key := alarm{w.Tick() + ticks, t.Serial}
	t.Due.Set(key, h)
	return key
}

func runTimers(w *biota.World) {
	all := biota.Singleton[timers](w)
	for {
		key, h, ok := all.Read(w).Due.Min()
		if !ok || key.Tick > w.Tick() {
			return
		}
		all.Write(w).Due.Delete(key)
		if m := h.Target.Write(w); m != nil {
			m.Health += h.Amount
		}
	}
}
