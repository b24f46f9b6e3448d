//go:build !js

package host_test

import (
	"context"
	"errors"
	"log"
	"log/slog"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/biota/biota"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/replica/agones"
	"github.com/biota/biota/replica/host"
	"github.com/biota/biota/replica/metrics"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport/hub"
)

// A whole server: one room that is kept in a log, for native clients and browsers, with health,
// metrics and a clean stop. It runs on Agones and off it. To let other machines in, leave
// "localhost" out of its addresses.
func Example() {
	if err := serve(); err != nil {
		log.Fatal(err)
	}
}

func serve() (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	sidecar, err := agones.Start(agones.Config{Logger: slog.Default()})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sidecar.Shutdown()) }()
	pod, err := sidecar.GameServer(ctx)
	if err != nil {
		return err
	}

	listener, err := hub.Listen(hub.ListenConfig{Addr: "localhost:7777", PublicAddr: pod.PublicAddr("game")})
	if err != nil {
		return err
	}
	defer listener.Close()
	rooms := host.New(listener, host.Config{})

	game, secret := newGame(), replica.NewSecret()
	world, err := game.NewWorld(100)
	if err != nil {
		return err
	}
	file, _, err := save.OpenLog("meadow.biota", world)
	if err != nil {
		return err
	}
	defer file.Close()
	room, err := host.Open(rooms, game, host.RoomConfig{
		Server: replica.ServerConfig{Room: "meadow", Seats: 100, Secret: secret, World: world},
		Log:    file,
	})
	if err != nil {
		return err
	}

	public := http.NewServeMux()
	public.Handle("/play", listener)
	public.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		// A real game checks here who the user is.
		token, _ := replica.NewToken(secret, "meadow", r.FormValue("user"), time.Now().Add(time.Minute)).MarshalText()
		_, _ = w.Write(token)
	})
	prometheus.MustRegister(metrics.NewCollector(rooms))
	private := http.NewServeMux()
	private.Handle("/metrics", promhttp.Handler())
	private.Handle("/healthz", rooms.HealthHandler())
	for addr, mux := range map[string]*http.ServeMux{"localhost:8080": public, "localhost:8081": private} {
		go func() {
			server := &http.Server{Addr: addr, Handler: mux, ReadHeaderTimeout: 10 * time.Second}
			slog.Error("HTTP has stopped", "error", server.ListenAndServe())
			stop()
		}()
	}

	sidecar.ReportHealth(rooms.Health)
	sidecar.ReportPlayers(rooms.Players)
	sidecar.Ready()
	return room.Run(ctx, nil)
}

// Flock counts the sheep that the players have seen between them.
type Flock struct{ Sheep int }

func newGame() replica.Game[bool] {
	schema := biota.NewSchema()
	biota.RegisterSingleton[Flock](schema, "Flock")
	return replica.Game[bool]{Game: sim.Game[bool]{
		Name: "sheep", Version: 1, Schema: schema,
		Step: func(w *biota.World, inputs []sim.Input[bool]) {
			for _, in := range inputs {
				if in.Value {
					biota.Singleton[Flock](w).Write(w).Sheep++
				}
			}
		},
	}}
}
