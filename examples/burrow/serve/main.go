// Serve runs Burrow online. It serves the page, hands out tokens and runs the world, which it
// keeps in a log. It draws nothing, and so needs no display.
package main

import (
	"context"
	_ "embed" // for the page
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/biota/biota/play"
	"github.com/biota/biota/play/web"
)

//go:embed index.html
var page []byte

var site = web.Site{Package: "github.com/biota/biota/examples/burrow", Page: page}

// options are the flags.
type options struct {
	listen, public, admin, inspect string
	world, site, out               string
	seed                           uint64
	seats, bots                    int
}

func main() {
	var o options
	flag.StringVar(&o.listen, "listen", "127.0.0.1:8080", "take players at `ADDR`, over TCP and UDP; :8080 lets other machines in")
	flag.StringVar(&o.public, "public", "", "the `HOST:PORT` at which players reach the UDP port, if that is mapped to another")
	flag.StringVar(&o.admin, "admin", "127.0.0.1:9090", "serve /metrics and /healthz at `ADDR`")
	flag.StringVar(&o.inspect, "inspect", "", "serve the inspector at `ADDR`, such as :7777, and print its URL")
	flag.StringVar(&o.world, "world", "burrow.world", "keep the world in `FILE`, and go on from there if that exists")
	flag.Uint64Var(&o.seed, "seed", 1, "make a new world from the seed `N`")
	flag.IntVar(&o.seats, "seats", 100, "let in `N` players at once, bots included")
	flag.IntVar(&o.bots, "bots", 0, "add `N` bots, which connect as clients")
	flag.StringVar(&o.site, "site", "", "serve the page from `FOLDER`, which -out wrote, and do not build it")
	flag.StringVar(&o.out, "out", "", "write the page to `FOLDER`, and exit")
	flag.Parse()
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil)))
	os.Exit(play.ExitCode("serve", run(o), os.Stderr))
}

func run(o options) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("%q is not a flag: -h lists them", flag.Arg(0))
	case o.seats < 1 || o.bots < 0 || o.bots > o.seats:
		return fmt.Errorf("-seats is %d and -bots %d: give at least one seat, and no more bots than seats", o.seats, o.bots)
	case o.out != "":
		return site.Build(ctx, o.out)
	case o.site != "":
		if _, err := os.Stat(o.site + "/game.wasm"); err != nil {
			return fmt.Errorf("-site: %w: write the folder with -out", err)
		}
	}
	s := &server{options: o}
	defer func() { err = errors.Join(err, s.close()) }()
	if err := s.open(ctx); err != nil {
		return err
	}
	return s.run(ctx)
}
