package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/online"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/inspect"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/replica/agones"
	"github.com/biota/biota/replica/host"
	"github.com/biota/biota/replica/metrics"
	"github.com/biota/biota/save"
	"github.com/biota/biota/transport/hub"
)

const (
	roomName = "burrow"
	// budget is the bytes a second to each client. The terrain round a new player takes a quarter of a second.
	budget = 128_000
	// agonesPort is the name of the UDP port in fleet.yaml.
	agonesPort = "game"
)

// server is all that a run has opened.
type server struct {
	options
	closers []func() error // in the order of opening

	sidecar *agones.Sidecar
	hub     *hub.Listener
	rooms   *host.Host
	room    *host.Room[rules.Input]

	pageListener, adminListener net.Listener

	// secret makes the tokens. Each run has a new one, so no token outlives the run that knows it is spent.
	secret replica.Secret
}

func (s *server) open(ctx context.Context) error {
	for _, step := range []func(context.Context) error{s.joinAgones, s.openPorts, s.buildSite, s.openRoom} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		if e := closer(); !errors.Is(e, net.ErrClosed) {
			err = errors.Join(err, e)
		}
	}
	return err
}

// joinAgones learns where players reach the UDP port. Off Agones it does nothing.
func (s *server) joinAgones(ctx context.Context) (err error) {
	if s.sidecar, err = agones.Start(agones.Config{Logger: slog.Default()}); err != nil {
		return err
	}
	s.closers = append(s.closers, s.sidecar.Shutdown)
	self, err := s.sidecar.GameServer(ctx)
	s.public = cmp.Or(s.public, self.PublicAddr(agonesPort))
	return err
}

func (s *server) openPorts(context.Context) (err error) {
	if s.pageListener, err = net.Listen("tcp", s.listen); err != nil {
		return fmt.Errorf("%w: give -listen another address", err)
	}
	s.closers = append(s.closers, s.pageListener.Close)
	if s.adminListener, err = net.Listen("tcp", s.admin); err != nil {
		return fmt.Errorf("%w: give -admin another address", err)
	}
	s.closers = append(s.closers, s.adminListener.Close)
	if s.hub, err = hub.Listen(hub.ListenConfig{Addr: s.listen, PublicAddr: s.public}); err != nil {
		return fmt.Errorf("-listen or -public: %w", err)
	}
	s.closers = append(s.closers, s.hub.Close)
	s.rooms = host.New(s.hub, host.Config{})
	return nil
}

func (s *server) buildSite(ctx context.Context) (err error) {
	if s.site != "" {
		return nil
	}
	if s.site, err = os.MkdirTemp("", "burrow-site"); err != nil {
		return err
	}
	s.closers = append(s.closers, func() error { return os.RemoveAll(s.site) })
	slog.Info("building the game for the browser")
	return site.Build(ctx, s.site)
}

func (s *server) openRoom(context.Context) error {
	w, err := biota.NewWorld(online.Game.Schema, biota.Seed(s.seed))
	if err != nil {
		return err
	}
	online.Game.Setup(w, 0) // a mole is made when its user first comes
	log, _, err := save.OpenLog(s.world, w, save.Compress())
	if err != nil {
		return fmt.Errorf("-world: %w", err)
	}
	rules.LeaveAll(w)
	s.secret = replica.NewSecret()
	game := online.Telling(func(seat int, m any) error { return s.room.Server().Send(seat, m) })
	s.room, err = host.Open(s.rooms, game, host.RoomConfig{Log: log, Server: replica.ServerConfig{
		Room: roomName, Secret: s.secret, World: w, Seats: s.seats, TickRate: rules.TickRate, Budget: budget,
	}})
	if err != nil {
		return errors.Join(err, log.Close())
	}
	return nil
}

// run plays until ctx ends, and then tells the clients and syncs the log.
func (s *server) run(ctx context.Context) error {
	poll, err := s.openInspector()
	if err != nil {
		return err
	}
	s.serve(s.pageListener, s.pageRoutes())
	s.serve(s.adminListener, s.adminRoutes())
	fmt.Printf("Play here:  http://%s/\n       or:  go run ./examples/burrow -server http://%[1]s -name ann\nMetrics:    http://%s/metrics\n",
		fromHere(s.pageListener.Addr().String()), fromHere(s.adminListener.Addr().String()))

	var bots sync.WaitGroup
	defer bots.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for i := range s.bots {
		bots.Go(func() { runBot(ctx, botName(i), s.secret, fromHere(s.hub.Addr())) })
	}
	s.sidecar.ReportHealth(s.rooms.Health)
	s.sidecar.ReportPlayers(s.rooms.Players)
	s.sidecar.Ready()
	return s.room.Run(ctx, poll)
}

// openInspector returns what to call between ticks, or nil without -inspect.
func (s *server) openInspector() (poll func() error, err error) {
	if s.inspect == "" {
		return nil, nil
	}
	server := s.room.Server()
	in := inspect.New(server.World(), inspect.Title("Burrow"), inspect.Seats(server.Users, server.SeenBy))
	s.closers = append(s.closers, in.Close)
	url, err := in.Listen(s.inspect)
	if err != nil {
		return nil, fmt.Errorf("-inspect: %w", err)
	}
	fmt.Println("Inspector: ", url)
	return func() error {
		in.Poll()
		return nil
	}, nil
}

func (s *server) pageRoutes() http.Handler {
	_, port, _ := net.SplitHostPort(cmp.Or(s.public, s.hub.Addr()))
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServer(http.Dir(s.site)))
	mux.Handle("GET "+online.PlayPath, s.hub)
	// Players may come by the page's address alone, and Agones must not then scale the server away.
	mux.Handle("POST "+online.TokenPath, &tokenDesk{secret: s.secret, port: port, now: time.Now, issued: sync.OnceFunc(s.sidecar.Allocate)})
	return mux
}

func (s *server) adminRoutes() http.Handler {
	prometheus.MustRegister(metrics.NewCollector(s.rooms))
	promauto.NewGaugeFunc(prometheus.GaugeOpts{Name: "burrow_browsers", Help: "Clients that have a WebSocket."},
		func() float64 { return float64(s.hub.Stats().WebSockets) })
	promauto.NewGaugeFunc(prometheus.GaugeOpts{Name: "burrow_browsers_on_webrtc", Help: "Those of them whose packets go over WebRTC."},
		func() float64 { return float64(s.hub.Stats().WebRTC) })
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.Handler())
	mux.Handle("GET /healthz", s.rooms.HealthHandler())
	return mux
}

func (s *server) serve(listener net.Listener, routes http.Handler) {
	web := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 16 << 10}
	s.closers = append(s.closers, web.Close)
	go func() {
		if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			slog.Error("HTTP has stopped", "address", listener.Addr(), "error", err)
		}
	}()
}

// fromHere returns the address at which this machine reaches a port of its own.
func fromHere(addr string) string {
	if host, port, _ := net.SplitHostPort(addr); net.ParseIP(host).IsUnspecified() {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return addr
}
