// Package channel is a WebRTC data channel that neither resends nor orders its messages,
// natively and in a browser, and a [Link] that knows whether they get through.
package channel

import (
	"context"
	"time"
)

const (
	// ConnectTimeout is how long a channel may take to come up.
	ConnectTimeout = 15 * time.Second

	// RecoverTimeout is how long a link that went down is given to come back.
	RecoverTimeout = 3 * time.Second

	// The pauses between attempts to connect double from MinPause to MaxPause.
	MinPause = 500 * time.Millisecond
	MaxPause = 30 * time.Second

	// CheckInterval is how often [Link.Check] is to be called.
	CheckInterval = 100 * time.Millisecond
)

// Channel is a WebRTC connection with one data channel, which both ends open as number 0.
// Natively it is pion's, and in a browser the browser's own. Only Send and Buffered are
// called from several goroutines, and they do not wait.
type Channel interface {
	// Offer, Answer and Accept exchange SDP. The first two start the search for candidates.
	Offer(ctx context.Context) (string, error)
	Answer(ctx context.Context, offer string) (string, error)
	Accept(ctx context.Context, answer string) error
	AddCandidate(ctx context.Context, line string) error

	// Send queues a copy of a message, and returns false if the channel is not open.
	Send(message []byte) bool
	Buffered() int // bytes queued

	// ViaTURN reports whether this end of the chosen path is on a TURN server.
	ViaTURN(ctx context.Context) bool
	Close()
}

// Events are called from any goroutine, and do not wait.
type Events struct {
	Message   func([]byte)      // does not keep the slice
	Candidate func(line string) // one of this end's has been found
	Failed    func()            // the channel will carry no more
}

// Config says how a channel finds its candidates.
type Config struct {
	URLs               []string // of a STUN and TURN server; none if there is no server
	Username, Password string

	// Loopback keeps a native channel on loopback, which it otherwise avoids.
	Loopback bool
}

// Maker is the type of [New], which tests replace.
type Maker func(Config, Events) (Channel, error)
