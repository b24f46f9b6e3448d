//go:build !js

package channel

import (
	"context"
	"io"
	"net"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/interceptor"
	"github.com/pion/logging"
	"github.com/pion/webrtc/v4"

	"github.com/biota/biota/transport/internal/signal"
)

// MaxBuffered is how many bytes a channel may hold. pion counts them until they are acknowledged.
const MaxBuffered = 128 << 10

// congestedAt is how many bytes show that pion holds packets back, which it is told not to below that.
const congestedAt = MaxBuffered

// maxUnread is how many bytes a channel holds of what it has received.
const maxUnread = 256 << 10

// pionSettings returns what the two ends of every channel have in common.
func pionSettings() webrtc.SettingEngine {
	settings := webrtc.SettingEngine{LoggerFactory: &logging.DefaultLoggerFactory{Writer: io.Discard}}
	// A browser on the LAN can reach our addresses, so we need not resolve its hidden ones.
	settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	settings.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4, webrtc.NetworkTypeUDP6})
	// Probe for as long as the attempt lasts: a NAT lets nothing in until its side has sent.
	settings.SetICEMaxBindingRequests(uint16(ConnectTimeout / (200 * time.Millisecond)))

	// The handshakes' own timers start at a second and double, which takes long under loss.
	settings.SetDTLSRetransmissionInterval(200 * time.Millisecond)
	settings.SetDTLSInsecureSkipHelloVerify(true) // ICE has verified the address
	settings.SetSCTPRTOMax(time.Second)

	// SCTP takes each loss for congestion, and would hold packets back for seconds.
	// Sessions set their own pace.
	settings.SetSCTPMinCwnd(MaxBuffered)
	settings.SetSCTPMaxReceiveBufferSize(maxUnread)
	settings.SetSCTPMaxMessageSize(signal.MaxMessage)
	return settings
}

type pionChannel struct {
	conn *webrtc.PeerConnection
	data *webrtc.DataChannel
}

// New returns a channel that has yet to offer or answer.
func New(server Config, on Events) (Channel, error) {
	var config webrtc.Configuration
	if server.URLs != nil {
		config.ICEServers = []webrtc.ICEServer{{URLs: server.URLs, Username: server.Username, Credential: server.Password}}
	}
	settings := pionSettings()
	if server.Loopback {
		settings.SetIncludeLoopbackCandidate(true)
		settings.SetIPFilter(net.IP.IsLoopback)
	}
	return newPion(settings, config, on)
}

func newPion(settings webrtc.SettingEngine, config webrtc.Configuration, on Events) (Channel, error) {
	// Empty, since the defaults are for audio and video.
	api := webrtc.NewAPI(webrtc.WithSettingEngine(settings),
		webrtc.WithMediaEngine(&webrtc.MediaEngine{}), webrtc.WithInterceptorRegistry(&interceptor.Registry{}))
	conn, err := api.NewPeerConnection(config)
	if err != nil {
		return nil, err
	}
	data, err := conn.CreateDataChannel("", &webrtc.DataChannelInit{
		Negotiated: new(true), ID: new(uint16(0)), Ordered: new(false), MaxRetransmits: new(uint16(0)),
	})
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	data.OnMessage(func(m webrtc.DataChannelMessage) { on.Message(m.Data) })
	data.OnClose(on.Failed)
	conn.OnDataChannel(func(*webrtc.DataChannel) { on.Failed() }) // each would cost memory
	conn.OnICECandidate(func(c *webrtc.ICECandidate) {
		if c != nil {
			on.Candidate(c.ToJSON().Candidate)
		}
	})
	return &pionChannel{conn, data}, nil
}

func (c *pionChannel) Offer(context.Context) (string, error) {
	return c.setLocal(c.conn.CreateOffer(nil))
}

func (c *pionChannel) Answer(_ context.Context, offer string) (string, error) {
	if err := c.conn.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeOffer, SDP: offer}); err != nil {
		return "", err
	}
	return c.setLocal(c.conn.CreateAnswer(nil))
}

func (c *pionChannel) setLocal(d webrtc.SessionDescription, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return d.SDP, c.conn.SetLocalDescription(d)
}

func (c *pionChannel) Accept(_ context.Context, answer string) error {
	return c.conn.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeAnswer, SDP: answer})
}

func (c *pionChannel) AddCandidate(_ context.Context, line string) error {
	return c.conn.AddICECandidate(webrtc.ICECandidateInit{Candidate: line})
}

func (c *pionChannel) Send(message []byte) bool { return c.data.Send(message) == nil }

func (c *pionChannel) Buffered() int { return int(c.data.BufferedAmount()) }

func (c *pionChannel) ViaTURN(context.Context) bool {
	pair, _ := c.conn.SCTP().Transport().ICETransport().GetSelectedCandidatePair() // nil on an error
	return pair != nil && pair.Local.Typ == webrtc.ICECandidateTypeRelay
}

func (c *pionChannel) Close() { _ = c.conn.Close() }
