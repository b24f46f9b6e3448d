package metrics

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/biota/biota"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/replica/host"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/simnet"
)

// scraper returns a function that gives the value of each series.
func scraper(t *testing.T, h *host.Host) func() map[string]float64 {
	registry := prometheus.NewPedanticRegistry()
	registry.MustRegister(NewCollector(h))
	return func() map[string]float64 {
		w := httptest.NewRecorder()
		promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/", nil))
		if w.Code != http.StatusOK {
			t.Fatal(w.Body)
		}
		series := map[string]float64{}
		for line := range strings.Lines(w.Body.String()) {
			if f := strings.Fields(line); f[0] != "#" {
				series[f[0]], _ = strconv.ParseFloat(f[1], 64)
			}
		}
		return series
	}
}

func TestScrapesFollowTickingRoomsWithAFixedSetOfSeries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := simnet.New(1)
		h := host.New(network.Join("server"), host.Config{Logger: slog.New(slog.DiscardHandler)})
		_ = network.Join("stranger").Send("server", []byte("?"))
		network.Advance(time.Second)
		scrape := scraper(t, h)
		before := scrape()

		game := replica.Game[bool]{Game: sim.Game[bool]{Name: "idle", Schema: biota.NewSchema(), Step: func(*biota.World, []sim.Input[bool]) {}}}
		ctx, stop := context.WithCancel(t.Context())
		for i := range 5 {
			room, err := host.Open(h, game, host.RoomConfig{Server: replica.ServerConfig{Room: fmt.Sprint(i), Seats: 8, Secret: replica.NewSecret(), TickRate: 10}})
			if err != nil {
				t.Fatal(err)
			}
			go func() {
				_ = room.Run(ctx, func() error { time.Sleep(3 * time.Millisecond); return nil })
			}()
		}
		for range 10 { // at the same moments as the ticks
			time.Sleep(100 * time.Millisecond)
			scrape()
		}
		time.Sleep(50 * time.Millisecond)
		expect := func(want map[string]float64) {
			t.Helper()
			got := scrape()
			for name, value := range want {
				if n, ok := got[name]; !ok || n != value || len(got) != len(before) {
					t.Errorf("%s is %v, want %v; there are %d series, and were %d", name, n, value, len(got), len(before))
				}
			}
		}
		expect(map[string]float64{
			"biota_rooms": 5, "biota_seats": 40, "biota_ticks_total": 50, `biota_dropped_packets_total{cause="malformed"}`: 1,
			`biota_update_seconds_bucket{le="0.002"}`: 0, `biota_update_seconds_bucket{le="0.004"}`: 55, "biota_update_seconds_sum": 0.165,
		})
		stop()
		synctest.Wait()
		expect(map[string]float64{"biota_rooms": 0, "biota_seats": 0, "biota_ticks_total": 50})
	})
}

func TestTheGuideNamesEveryMetric(t *testing.T) {
	guide, err := os.ReadFile("../../docs/hosting.md")
	if err != nil {
		t.Fatal(err)
	}
	for series := range scraper(t, host.New(simnet.New(1).Join("server"), host.Config{}))() {
		name, _, _ := strings.Cut(strings.TrimPrefix(series, "biota_"), "{")
		for _, suffix := range []string{"_bucket", "_sum", "_count"} {
			name = strings.TrimSuffix(name, suffix)
		}
		if !strings.Contains(string(guide), "`"+name+"`") {
			t.Errorf("docs/hosting.md lacks %s", name)
		}
	}
}
