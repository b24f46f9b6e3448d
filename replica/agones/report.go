package agones

import (
	"context"
	"log/slog"
	"time"
)

// ping sends health pings while the server is well.
func (s *Sidecar) ping(ctx context.Context) {
	health, pings := s.task("the server's health"), s.task("pinging Agones")
	for more := true; more; more = sleep(ctx, nil) {
		if check := s.health.Load(); check == nil || *check == nil || health.note(ctx, (*check)()) {
			pings.note(ctx, s.client.post(ctx, healthPath))
		}
	}
}

// report keeps the sidecar's state and counter as the game wants them, and reads the GameServer.
func (s *Sidecar) report(ctx context.Context) {
	reading, counting, stating := s.task("reading the GameServer"), s.task("setting Agones's counter "+s.config.Counter), s.task("setting the GameServer's state")
	reported := counter{Count: -1}
	for more := true; more; more = sleep(ctx, s.wake) {
		server, err := s.client.gameServer(ctx)
		if !reading.note(ctx, err) {
			continue
		}
		request := s.learn(server)
		// The counter goes first, so that a server is not allocated by an old one.
		if players := s.players.Load(); players != nil && *players != nil {
			var now counter
			now.Count, now.Capacity = (*players)()
			if now != reported && counting.note(ctx, s.client.setCounter(ctx, s.config.Counter, now)) {
				reported = now
			}
		}
		if request != nil && stating.note(ctx, s.client.post(ctx, request.path)) {
			s.mu.Lock()
			if s.wanted == request {
				s.wanted = nil
			}
			s.mu.Unlock()
		}
	}
}

// learn takes the newest GameServer, and returns the state to ask for, or nil.
func (s *Sidecar) learn(server GameServer) *stateRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	wasAllocated := s.known.isAllocated()
	s.known.set(server)
	switch {
	case s.wanted == nil:
	case s.wanted.tried && !wasAllocated && s.known.isAllocated():
		// The request arrived though its answer did not. Another Ready would take the server from its players.
		s.wanted = nil
	default:
		s.wanted.tried = true
	}
	return s.wanted
}

// sleep waits for the interval or for wake, and returns false once ctx has ended.
func sleep(ctx context.Context, wake <-chan struct{}) bool {
	select {
	case <-time.After(interval):
	case <-wake:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// task is something that is tried over and over. It logs only when the outcome changes.
type task struct {
	logger  *slog.Logger
	failing bool
}

func (s *Sidecar) task(name string) *task { return &task{logger: s.config.Logger.With("task", name)} }

// note reports whether err is nil.
func (t *task) note(ctx context.Context, err error) bool {
	switch {
	case ctx.Err() != nil:
	case err != nil && !t.failing:
		t.logger.Warn("agones: failing, and will be tried again", "error", err)
	case err == nil && t.failing:
		t.logger.Info("agones: working again")
	}
	t.failing = err != nil
	return err == nil
}
