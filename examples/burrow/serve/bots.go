package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/burrow/online"
	"github.com/biota/biota/examples/burrow/rules"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/remote"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/transport/hub"
)

// botName returns a name that the token desk gives to nobody.
func botName(i int) string { return fmt.Sprintf("[bot %d]", i+1) }

// runBot plays as a client over UDP until ctx ends. It knows only what the server shows its seat.
func runBot(ctx context.Context, name string, secret replica.Secret, addr string) {
	dial := func(context.Context) (remote.Connection, error) {
		conn, err := hub.Dial(hub.DialConfig{UDP: addr})
		return remote.Connection{Conn: conn, Server: hub.Server, Token: replica.NewToken(secret, roomName, name, time.Now().Add(tokenLife))}, err
	}
	if err := playAsClient(ctx, dial, rules.Companion); err != nil {
		slog.Warn("a bot has stopped", "user", name, "error", err)
	}
}

func playAsClient(ctx context.Context, dial remote.DialFunc, bot func(w *biota.World, seat int) rules.Input) error {
	w, err := biota.NewWorld(online.Game.Schema)
	if err != nil {
		return err
	}
	driver, err := remote.New(online.Game, w, play.Options{Headless: true, Stderr: io.Discard}, dial)
	if err != nil {
		return err
	}
	frames := time.NewTicker(time.Second / rules.TickRate)
	defer frames.Stop()
	for ; err == nil && ctx.Err() == nil; <-frames.C {
		err = driver.Update(time.Now(), func(seat int) rules.Input { return bot(w, seat) }, func() {})
	}
	return errors.Join(err, driver.Close())
}
