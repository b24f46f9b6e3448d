package web

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/biota/biota/play/internal/exit"
	"github.com/biota/biota/transport/relay"
)

// Main is a whole program. It builds the site and serves it with a relay, on 127.0.0.1:8080 or
// at the flag -listen, until it is interrupted. With -out FOLDER it writes the site there instead.
func Main(s Site) {
	addr := flag.String("listen", "127.0.0.1:8080", "serve at `ADDR`")
	out := flag.String("out", "", "write the site to `FOLDER` for another server, and exit")
	flag.Parse()
	os.Exit(exit.Code("serve", s.run(*addr, *out), os.Stderr))
}

func (s Site) run(addr, out string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if out != "" {
		return s.Build(ctx, out)
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%w: give -listen another address", err)
	}
	defer listener.Close()
	dir, err := os.MkdirTemp("", "biota-site")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	fmt.Fprintln(os.Stderr, "Building for the browser…")
	if err := s.Build(ctx, dir); err != nil {
		return err
	}
	rooms, err := relay.New(relay.Config{})
	if err != nil {
		return err
	}
	if s.Links == nil {
		s.Links = func(addr string) string {
			return fmt.Sprintf("Play here:    http://%s/\nHost a match: http://%[1]s/?host\n", addr)
		}
	}
	fmt.Print(s.Links(listener.Addr().String()))

	server := &http.Server{Handler: Handler(dir, rooms), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	goodbye, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	return rooms.Shutdown(goodbye)
}
