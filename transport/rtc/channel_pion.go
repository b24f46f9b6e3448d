//go:build !js

package rtc

import (
	"context"
	"io"
	"sync"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/interceptor"
	"github.com/pion/logging"
	"github.com/pion/webrtc/v4"

	"github.com/biota/biota/transport/rtc/internal/signal"
)

// maxBuffered is how many bytes a channel may hold. pion counts them until they are acknowledged.
const maxBuffered = 128 << 10

var pionAPI = sync.OnceValue(func() *webrtc.API {
	settings := webrtc.SettingEngine{LoggerFactory: &logging.DefaultLoggerFactory{Writer: io.Discard}}
	// A browser on the LAN can reach our addresses, so we need not resolve its hidden ones.
	settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	settings.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4, webrtc.NetworkTypeUDP6})
	// Probe for as long as the attempt lasts: a NAT lets nothing in until its side has sent.
	settings.SetICEMaxBindingRequests(uint16(connectTimeout / (200 * time.Millisecond)))

	// The handshakes' own timers start at a second and double, which takes long under loss.
	settings.SetDTLSRetransmissionInterval(200 * time.Millisecond)
	settings.SetDTLSInsecureSkipHelloVerify(true) // ICE has verified the address
	settings.SetSCTPRTOMax(time.Second)

	// SCTP takes each loss for congestion, and would hold packets back for seconds.
	// Sessions set their own pace.
	settings.SetSCTPMinCwnd(maxBuffered)
	settings.SetSCTPMaxReceiveBufferSize(maxUnread)
	settings.SetSCTPMaxMessageSize(signal.MaxMessage)

	// Empty, since the defaults are for audio and video.
	return webrtc.NewAPI(webrtc.WithSettingEngine(settings),
		webrtc.WithMediaEngine(&webrtc.MediaEngine{}), webrtc.WithInterceptorRegistry(&interceptor.Registry{}))
})

type pionChannel struct {
	conn *webrtc.PeerConnection
	data *webrtc.DataChannel
}

func newChannel(server iceServer, on channelEvents) (channel, error) {
	var config webrtc.Configuration
	if server.urls != nil {
		config.ICEServers = []webrtc.ICEServer{{URLs: server.urls, Username: server.username, Credential: server.password}}
	}
	conn, err := pionAPI().NewPeerConnection(config)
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
	data.OnMessage(func(m webrtc.DataChannelMessage) { on.message(m.Data) })
	data.OnClose(on.failed)
	conn.OnDataChannel(func(*webrtc.DataChannel) { on.failed() }) // each would cost memory
	conn.OnICECandidate(func(c *webrtc.ICECandidate) {
		if c != nil {
			on.candidate(c.ToJSON().Candidate)
		}
	})
	return &pionChannel{conn, data}, nil
}

func (c *pionChannel) offer(context.Context) (string, error) {
	return c.setLocal(c.conn.CreateOffer(nil))
}

func (c *pionChannel) answer(_ context.Context, offer string) (string, error) {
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

func (c *pionChannel) accept(_ context.Context, answer string) error {
	return c.conn.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.SDPTypeAnswer, SDP: answer})
}

func (c *pionChannel) addCandidate(_ context.Context, line string) error {
	return c.conn.AddICECandidate(webrtc.ICECandidateInit{Candidate: line})
}

func (c *pionChannel) send(message []byte) bool { return c.data.Send(message) == nil }

func (c *pionChannel) buffered() int { return int(c.data.BufferedAmount()) }

func (c *pionChannel) viaTURN(context.Context) bool {
	pair, _ := c.conn.SCTP().Transport().ICETransport().GetSelectedCandidatePair() // nil on an error
	return pair != nil && pair.Local.Typ == webrtc.ICECandidateTypeRelay
}

func (c *pionChannel) close() { _ = c.conn.Close() }
