package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/biota/biota/replica"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/save"
)

// RoomConfig sets up a room.
type RoomConfig struct {
	// Server is as for [replica.NewServer], with no Transport: the host gives that.
	Server replica.ServerConfig

	// Log keeps Server.World, which it must have been opened on. It may be nil. Once Open has
	// succeeded the room commits, syncs and closes it.
	Log *save.Log

	// SaveInterval is the time from one commit to the next, and so about what a crash loses; 1 s if zero.
	SaveInterval time.Duration
}

// Room is one server of a host.
type Room[I comparable] struct {
	host   *Host
	name   string
	status *roomStatus
	server *replica.Server[I]
	conn   *replica.RoomConn
	logger *slog.Logger
	config RoomConfig

	started  atomic.Bool
	reported replica.ServerStats // what the host has been told
}

// Open makes a room, whose name no other of the host may have. Call its Run once and soon: until
// that returns it holds the name, and counts in the host's health.
func Open[I comparable](h *Host, game replica.Game[I], config RoomConfig) (*Room[I], error) {
	server := &config.Server
	switch {
	case server.Transport != nil:
		return nil, errors.New("host: the room's config has a Transport: leave it out, since the room uses the host's")
	case config.Log != nil && server.World == nil:
		return nil, errors.New("host: the room's config has a Log and no World: give it the world that the log was opened on")
	case config.SaveInterval < 0:
		return nil, fmt.Errorf("host: the room's config has a SaveInterval of %v: give a positive one, or 0 for 1 s", config.SaveInterval)
	}
	status, err := h.reserve(server.Room, server.Seats)
	if err != nil {
		return nil, err
	}
	conn := h.port.Room(server.Room)
	server.Transport, server.Logger = conn, cmp.Or(server.Logger, h.config.Logger)
	config.SaveInterval = cmp.Or(config.SaveInterval, time.Second)
	r := &Room[I]{
		host: h, name: server.Room, status: status, conn: conn,
		logger: server.Logger.With("room", server.Room), config: config,
	}
	if r.server, err = replica.NewServer(game, *server); err != nil {
		r.release(false)
		return nil, err
	}
	return r, nil
}

func (r *Room[I]) release(failed bool) {
	_ = r.conn.Close() // its error is always nil
	r.host.release(r.name, failed)
}

// Server returns the room's server. While Run runs, use it only in the function given to that.
func (r *Room[I]) Server() *replica.Server[I] { return r.server }

// Run plays the room on the caller's goroutine until ctx ends. It then tells the clients, calls
// Leave for their seats, and commits, syncs and closes the log. Close the transport after that.
//
// afterUpdate, if not nil, is called after each Update, as to answer messages or to poll an inspector.
// To end the room from there, cancel ctx or return an error, which Run returns after the same clean stop.
//
// A panic in the game or in afterUpdate ends this room alone, and is returned with its stack. The
// world may then be half changed, so the log is closed at its last commit. A disk that fails is
// logged and tried again, and is an error only if the last save fails too.
func (r *Room[I]) Run(ctx context.Context, afterUpdate func() error) (err error) {
	if r.started.Swap(true) {
		return fmt.Errorf("host: the room %q has been run already: open another", r.name)
	}
	defer func() { r.release(err != nil) }()
	r.logger.Info("the room has started", "seats", r.config.Server.Seats, "tick", r.server.World().Tick())
	saver := startSaver(r.config.Log, r.server.World(), r.logger, r.host.countSaveError)
	whole, err := r.play(ctx, afterUpdate, saver)
	if closeErr := r.server.Close(); closeErr != nil {
		whole, err = false, errors.Join(err, closeErr)
	}
	r.report(time.Now())
	if err = errors.Join(err, saver.close(whole)); err != nil {
		return fmt.Errorf("host: room %q: %w", r.name, err)
	}
	return nil
}

// play is the room's loop. whole is false if it ended in the middle of a change to the world.
func (r *Room[I]) play(ctx context.Context, afterUpdate func() error, saver *saver) (whole bool, err error) {
	defer catchPanic(&err, r.logger)
	now := time.Now()
	ticks := schedule{second: now, rate: time.Duration(cmp.Or(r.config.Server.TickRate, wire.DefaultTickRate))}
	timer := time.NewTimer(0)
	defer timer.Stop()
	for savedAt, sampledAt := now, now; ctx.Err() == nil; now = time.Now() {
		if err := r.server.Update(now); errors.Is(err, replica.ErrClosed) {
			break // afterUpdate has closed the server
		} else if err != nil {
			return false, err
		}
		if afterUpdate != nil {
			if err := afterUpdate(); err != nil {
				return true, err
			}
		}
		if now.Sub(savedAt) >= r.config.SaveInterval {
			savedAt = now
			saver.commit()
		}
		due := ticks.after(now)
		r.report(due)
		r.host.countUpdate(time.Since(now))
		if now.Sub(sampledAt) >= time.Second {
			sampledAt = now
			r.host.countRoundTrips(r.reported.Clients)
		}
		timer.Reset(time.Until(due))
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
	}
	return true, nil
}

// catchPanic, if deferred, logs a panic and turns it into an error.
func catchPanic(err *error, logger *slog.Logger) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("the room has ended in a panic: %v\n\n%s", cause, debug.Stack())
		logger.Error("the room has failed", "error", *err)
	}
}

// report tells the host what has happened since the last report.
func (r *Room[I]) report(due time.Time) {
	stats, h := r.server.Stats(), r.host
	h.mu.Lock()
	defer h.mu.Unlock()
	h.totals.add(&stats, &r.reported)
	r.reported, r.status.due, r.status.players = stats, due, len(stats.Clients)
}
