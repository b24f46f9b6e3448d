//go:build linux

package hub

import (
	"encoding/binary"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota/internal/netns"
	tt "github.com/biota/biota/transport/internal/transporttest"
)

const playerEnv = "BIOTA_PLAYER" // the folder that holds the builds of testdata/player

// buildPlayer returns what a sandbox needs in its environment.
func buildPlayer(t testing.TB) string {
	netns.Need(t, "ip", "nft", "chromium")
	return playerEnv + "=" + netns.BuildPlayer(t)
}

// report is a packet of testdata/player.
type report struct {
	path         string // as the player sees it
	serverPath   Path
	sent, echoes int
	delay        time.Duration // on the way to the server
	echoDelay    time.Duration // of the slowest echo since its last packet
}

// echoServer answers each player's packets, and keeps them by the player's name.
type echoServer struct {
	*Listener
	t       testing.TB
	reports map[string][]report
}

func serveEchoes(t testing.TB, config ListenConfig) *echoServer {
	s := &echoServer{must(Listen(config)), t, map[string][]report{}}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir(os.Getenv(playerEnv))))
	mux.Handle("/play", s.Listener)
	tcp := must(net.Listen("tcp", ":80"))
	go func() { _ = http.Serve(tcp, mux) }() // until the sandbox ends
	return s
}

func (s *echoServer) poll() {
	for from, packet, ok := s.Receive(); ok; from, packet, ok = s.Receive() {
		var name string
		r := report{serverPath: s.Path(from)}
		if _, err := fmt.Sscan(string(packet[min(8, len(packet)):]), &name, &r.path, &r.sent, &r.echoes, &r.echoDelay); err != nil {
			s.t.Fatalf("%q: %v", packet, err)
		}
		r.delay = time.Since(time.Unix(0, int64(binary.LittleEndian.Uint64(packet))))
		s.reports[name] = append(s.reports[name], r)
		binary.LittleEndian.PutUint64(packet, uint64(time.Now().UnixNano()))
		_ = s.Send(from, packet) // which shows as a loss
	}
}

// playsOn waits until both ends agree on a player's path, and it has had 30 echoes in a row on it.
func (s *echoServer) playsOn(name string, path Path) {
	s.t.Helper()
	delete(s.reports, name)
	tt.Eventually(s.t, fmt.Sprint(name, " plays on ", path), func() bool {
		s.poll()
		r := s.reports[name]
		if slices.ContainsFunc(r, func(r report) bool { return r.path != path.String() || r.serverPath != path }) {
			delete(s.reports, name)
			return false
		}
		return len(r) > 0 && r[len(r)-1].echoes >= r[0].echoes+30
	})
}

// The clients' routers give each destination another port, which between peers would need TURN.
// The server's port is mapped, as Kubernetes does it.
func TestAllKindsOfClientPlayAtOnceFromBehindNATs(t *testing.T) {
	if os.Getenv("BIOTA_NAT") == "" {
		t.Skip("set BIOTA_NAT=1: it needs Chromium and takes about 20 seconds")
	}
	if !netns.InSandbox() {
		netns.RunInSandbox(t, buildPlayer(t))
		return
	}
	netns.NewInternet(t, netns.RandomNAT, 0)
	netns.Shell(t, `nft 'add table ip server
		add chain ip server mapped { type nat hook prerouting priority -100; }
		add rule ip server mapped udp dport 7777 dnat to `+netns.ServerIP+`:7000
		add chain ip server firewall { type filter hook input priority 0; }'`)
	s := serveEchoes(t, ListenConfig{Addr: ":7000", PublicAddr: ":7777"})
	player := filepath.Join(os.Getenv(playerEnv), "player")
	netns.OpenPage(t, "a", "browser", netns.ServerName, "100")
	netns.StartOn(t, "b", nil, player, netns.ServerIP, "udp", "udp", "100")
	netns.StartOn(t, "b", nil, player, netns.ServerIP, "pion", netns.ServerIP, "100")
	s.playsOn("udp", UDP)
	s.playsOn("pion", WebRTC)
	s.playsOn("browser", WebRTC)

	netns.Shell(t, "nft add rule ip server firewall meta l4proto udp drop")
	s.playsOn("browser", WebSocket)
	s.playsOn("pion", WebSocket)
	tt.Eventually(t, "a channel is closed, so that its client must offer again", func() bool {
		s.poll()
		s.mu.RLock()
		defer s.mu.RUnlock()
		for _, g := range s.guests {
			if g.link.Load() == nil {
				return true
			}
		}
		return false
	})
	netns.Shell(t, "nft flush chain ip server firewall")
	s.playsOn("browser", WebRTC)
	s.playsOn("pion", WebRTC)
	s.playsOn("udp", UDP)
	if got := s.Stats(); got.WebSockets != 2 || got.WebRTC != 2 || got.Refused != 0 {
		t.Errorf("stats: %+v", got)
	}
}

func TestNativeWebRTCCarriesEverySizeOverIPv4AndIPv6(t *testing.T) {
	if !netns.InSandbox() {
		netns.RunInSandbox(t)
		return
	}
	netns.FurnishSandbox(t)
	hosts := []string{"127.0.0.1"}
	if _, err := os.Stat("/proc/net/if_inet6"); err == nil { // a kernel may lack IPv6
		netns.Shell(t, "ip link add name lan type veth peer name other; ip addr add 2001:db8::7/64 dev lan nodad; ip link set lan up; ip link set other up")
		hosts = append(hosts, "[2001:db8::7]")
	}
	for _, host := range hosts {
		tcp := must(net.Listen("tcp", host+":80"))
		l := must(Listen(ListenConfig{Addr: ":0"}))
		go func() { _ = http.Serve(tcp, l) }() // until the sandbox ends
		c := must(Dial(DialConfig{URL: "ws://" + host}))
		addr := introduce(t, l, c)
		tt.Eventually(t, "the path is WebRTC", func() bool {
			c.Receive()
			return c.Path() == WebRTC && l.Path(addr) == WebRTC
		})
		exchange(t, l, c, addr)
		tt.Send(t, l, addr, "goodbye")
		l.Close()
		tt.Expect(t, c, Server, "goodbye")
		c.Close()
	}
}
