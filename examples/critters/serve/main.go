// Serve builds Critters for the browser and serves it, with a relay for its matches.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/biota/biota/examples/internal/online/site"
	"github.com/biota/biota/examples/internal/play"
	"github.com/biota/biota/transport/relay"
)

const game = "github.com/biota/biota/examples/critters"

func main() {
	addr := flag.String("listen", "127.0.0.1:8080", "serve at `ADDR`")
	out := flag.String("out", "", "write the site to `FOLDER` for another server, and exit")
	flag.Parse()
	os.Exit(play.ExitCode("serve", run(*addr, *out), os.Stderr))
}

func run(addr, out string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if out != "" {
		return site.Build(ctx, game, out)
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%w: give -listen another address", err)
	}
	defer listener.Close()
	dir, err := os.MkdirTemp("", "critters")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	fmt.Fprintln(os.Stderr, "Building for the browser…")
	if err := site.Build(ctx, game, dir); err != nil {
		return err
	}
	rooms, err := relay.New(relay.Config{})
	if err != nil {
		return err
	}
	fmt.Printf(`Alone:     http://%[1]s/
Player 1:  http://%[1]s/?room=den&player=0#key=%[2]s
Player 2:  http://%[1]s/?room=den&player=1#key=%[2]s
      or:  go run ./examples/critters -relay ws://%[1]s/relay -room den -player 1 -key %[2]s
Give each player a window of their own: a browser stops a hidden tab.
`, listener.Addr(), rand.Text())

	server := &http.Server{Handler: site.Handler(dir, rooms), ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	goodbye, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	return rooms.Shutdown(goodbye)
}
