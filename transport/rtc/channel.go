package rtc

import "context"

// channel is a WebRTC connection with one data channel, which both ends open as number 0.
// Natively it is pion's, and in a browser the browser's own. Only send and buffered are
// called from several goroutines, and they do not wait.
type channel interface {
	// offer, answer and accept exchange SDP. The first two start the search for candidates.
	offer(ctx context.Context) (string, error)
	answer(ctx context.Context, offer string) (string, error)
	accept(ctx context.Context, answer string) error
	addCandidate(ctx context.Context, line string) error

	// send queues a copy of a message, and returns false if the channel is not open.
	send(message []byte) bool
	buffered() int // bytes queued

	// viaTURN reports whether this end of the chosen path is on a TURN server.
	viaTURN(ctx context.Context) bool
	close()
}

// channelEvents are called from any goroutine, and do not wait.
type channelEvents struct {
	message   func([]byte)      // does not keep the slice
	candidate func(line string) // one of this end's has been found
	failed    func()            // the channel will carry no more
}

type channelMaker func(iceServer, channelEvents) (channel, error)
