package machine

import (
	"os"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/sim"
)

func instants(w *biota.World, _ []sim.Input[int]) {
	start := time.Unix(int64(w.Tick()), 0)
	start.UTC().Hour()
	start.In(time.FixedZone("", 3600)).Day()
	start.Add(time.Hour).Sub(start)
	start.Before(gameTime(1))
	start.Unix()
	start = start.UTC()
	isNight(start)
	time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).Weekday()
	scratch := make([]int, 0, 4)
	_ = cap(scratch)
}

func title() string { return os.Getenv("USER") + time.Unix(0, 0).Format(time.Kitchen) }
