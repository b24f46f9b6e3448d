package rollback_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/rollback"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

// Each row, and each tick of the machine with seven players, takes a packet to itself.
func TestLargestInputsKeepUpOverALongUnevenPath(t *testing.T) {
	type noise [8]uint64
	game := sim.Game[noise]{Name: "noise", Schema: arena.Schema, Setup: incompressibleState(300 << 10),
		Step: func(w *biota.World, inputs []sim.Input[noise]) {
			for _, in := range inputs {
				biota.Singleton[Board](w).Write(w).History += in.Value[7]
			}
		}}
	for _, c := range []struct {
		rate, window int
		loss         float64
	}{{60, 12, 0.02}, {60, 16, 0.2}, {240, 48, 0.02}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			net, rng := simnet.New(1), rand.New(rand.NewPCG(1, 1))
			net.SetLink(simnet.Link{Delay: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: c.loss})
			var sessions []*rollback.Session[noise]
			play := func(seconds int, local ...int) {
				s, err := rollback.New(game, rollback.Match{
					Players: 8, Local: local, Key: testKey(), Transport: net.Join(address(len(sessions))), Peers: []transport.Addr{"p0"},
				}, rollback.TickRate(c.rate), rollback.Window(c.window))
				sessions = append(sessions, s)
				for frame := 0; frame < 60*seconds && err == nil; frame++ {
					net.Advance(time.Second / 60)
					for i := 0; i < len(sessions) && err == nil; i++ {
						err = sessions[i].Update(time.Unix(1, 0).Add(net.Now()), func(int) (n noise) {
							for i := range n {
								n[i] = rng.Uint64()
							}
							return n
						})
					}
				}
				if err != nil {
					t.Fatal(err)
				}
			}
			play(0, 0)
			play(2, 1, 2, 3, 4, 5, 6, 7)
			host := sessions[0]
			before := host.Confirmed()
			play(8)
			ran, lag := int(host.Confirmed()-before), int(host.Confirmed()-sessions[2].Confirmed())
			if ran < 8*c.rate*95/100 || lag > c.rate {
				t.Errorf("the match ran %d of %d ticks, and the spectator lags by %d", ran, 8*c.rate, lag)
			}
		})
	}
}
