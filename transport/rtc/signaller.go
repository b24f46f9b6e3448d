package rtc

import (
	"cmp"
	"net"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/internal/channel"
	"github.com/biota/biota/transport/internal/frame"
	"github.com/biota/biota/transport/internal/signal"
	"github.com/biota/biota/transport/internal/wsaccess"
	"github.com/biota/biota/transport/ws"
)

// askInterval keeps TURN credentials, which last at least two minutes, fresh.
const askInterval = 30 * time.Second

// signaller sends signalling through the relay, and keeps the ICE server that the relay named.
//
// It asks for the server just before it signals. The relay handles a member's packets in
// order, so its answer arrives before any peer's reply, and nothing has to wait for it.
// A relay that does not know the question never answers, which means no server.
type signaller struct {
	relay *ws.Conn
	parts wsaccess.Parts
	key   func() seal.Key // slow the first time

	mu      sync.Mutex
	server  frame.ICE
	askedAt time.Time
	askedOn uint64 // which connection to the relay: credentials end with theirs
}

func newSignaller(relay *ws.Conn, parts wsaccess.Parts) *signaller {
	return &signaller{relay: relay, parts: parts, key: sync.OnceValue(func() seal.Key { return seal.Stretch(parts.Key) })}
}

func (s *signaller) cipher(peer transport.Addr) signal.Cipher {
	key := s.key()
	return signal.NewCipher(&key, s.parts.Room, s.relay.Addr(), peer)
}

// send reports whether the packet was queued.
func (s *signaller) send(to transport.Addr, packet []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if joins := s.relay.Stats().Joins; joins != s.askedOn || time.Since(s.askedAt) > askInterval {
		if !s.parts.AskRelay([]byte{frame.AskICE}) {
			return false
		}
		s.askedAt, s.askedOn = time.Now(), joins
	}
	return s.relay.Send(to, packet) == nil
}

// setServer takes the relay's answer.
func (s *signaller) setServer(answer []byte) {
	if server, ok := frame.DecodeICE(answer); ok {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.server = server
	}
}

// iceServer returns the relay's answer in the form that WebRTC takes.
func (s *signaller) iceServer() channel.Config {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server.Port == 0 {
		return channel.Config{}
	}
	relayURL, _ := url.Parse(s.parts.URL) // ws.Dial has checked it
	address := net.JoinHostPort(cmp.Or(s.server.Host, relayURL.Hostname()), strconv.Itoa(int(s.server.Port)))
	urls := []string{"stun:" + address}
	if s.server.Username != "" {
		urls = append(urls, "turn:"+address+"?transport=udp")
	}
	return channel.Config{URLs: urls, Username: s.server.Username, Password: s.server.Password}
}
