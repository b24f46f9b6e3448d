//go:build linux

package netns

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/netip"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// ServerIP is the address of the sandbox's own namespace on an [Internet].
const ServerIP = "198.51.100.1"

// Rules for the routers of an [Internet].
const (
	OrdinaryNAT = "masquerade"
	RandomNAT   = "masquerade fully-random" // another port for each destination
)

// SiteIPs has the public address of each site.
var SiteIPs = map[string]string{"server": ServerIP, "a": "203.0.113.1", "b": "203.0.113.2"}

// Internet joins the sites by a TUN device each, and delays and loses IP packets between them,
// below every protocol. It needs no netem, which many kernels lack. A round trip between a
// and b takes 100 ms, and the server is halfway.
type Internet struct {
	Cut       atomic.Bool // between a and b
	FarServer atomic.Bool // the server is as far from a host as the other host is
	loss      atomic.Pointer[float64]
}

// SetLoss changes what [NewInternet] was given.
func (n *Internet) SetLoss(loss float64) { n.loss.Store(&loss) }

// NewInternet builds hosts a and b. With a rule for nftables, each is behind a router that
// applies it. loss is the share of packets lost on the way from one host to the other.
func NewInternet(t testing.TB, nat string, loss float64) *Internet {
	FurnishSandbox(t)
	devices := map[string]*os.File{}
	for site := range SiteIPs {
		devices[site] = openTUN(t, "wan-"+site)
	}
	Shell(t, "ip addr add "+ServerIP+" dev wan-server; ip link set wan-server up; ip route add default dev wan-server")
	for i, host := range []string{"a", "b"} {
		script := hostScript
		if nat != "" {
			script = natScript
		}
		Shell(t, fmt.Sprintf("host=%s public=%s lan=10.0.%d rule='%s'\n%s", host, SiteIPs[host], i, nat, script))
	}
	n := &Internet{}
	n.SetLoss(loss)
	for site := range SiteIPs {
		go n.forward(site, devices)
	}
	return n
}

const hostScript = `
ip netns add $host
ip link set wan-$host netns $host
ip -n $host -b - <<END
link set lo up
addr add $public dev wan-$host
link set wan-$host up
route add default dev wan-$host
END`

// A router must drop what comes to it unasked. Otherwise it would remember the peer's early
// probe as a connection to itself, and give its host's probe another port.
const natScript = `
ip netns add $host
ip netns add router-$host
ip link set wan-$host netns router-$host
ip -n router-$host -b - <<END
addr add $public dev wan-$host
link set wan-$host up
route add default dev wan-$host
link add name lan type veth peer name eth0 netns $host
addr add $lan.1/24 dev lan
link set lan up
END
ip -n $host -b - <<END
link set lo up
addr add $lan.2/24 dev eth0
link set eth0 up
route add default via $lan.1
END
ip netns exec router-$host sh -ec 'echo 1 >/proc/sys/net/ipv4/ip_forward; nft -f -' <<END
table ip router {
	chain out { type nat hook postrouting priority 100; oifname "wan-$host" $rule; }
	chain in { type filter hook input priority 0; iifname "wan-$host" ct state new drop; }
}
END`

func openTUN(t testing.TB, name string) *os.File {
	fd, err := unix.Open("/dev/net/tun", unix.O_RDWR|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		lacks(t, "/dev/net/tun", err)
	}
	request, _ := unix.NewIfreq(name) // the name is short
	request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
	if err := unix.IoctlIfreq(fd, unix.TUNSETIFF, request); err != nil {
		lacks(t, "a TUN device", err)
	}
	return os.NewFile(uintptr(fd), name)
}

type inFlight struct {
	due    time.Time
	packet []byte
}

// forward carries what a site sends, until the sandbox ends.
func (n *Internet) forward(from string, devices map[string]*os.File) {
	const hop = 25 * time.Millisecond // between a host and the server
	type route struct {
		hops  int
		queue chan inFlight
	}
	routes := map[netip.Addr]route{}
	for to, device := range devices {
		r := route{2, make(chan inFlight, 4096)}
		if from == "server" || to == "server" {
			r.hops = 1
		}
		routes[netip.MustParseAddr(SiteIPs[to])] = r
		go func() {
			for p := range r.queue {
				time.Sleep(time.Until(p.due))
				_, _ = device.Write(p.packet) // which is a loss
			}
		}()
	}
	random := rand.New(rand.NewPCG(1, uint64(from[0])))
	for {
		packet := make([]byte, 1500)
		size, err := devices[from].Read(packet)
		if err != nil {
			panic(err)
		}
		r, ok := routes[netip.AddrFrom4([4]byte(packet[16:20]))]
		cut := r.hops == 2 && n.Cut.Load()
		if n.FarServer.Load() {
			r.hops = 2
		}
		if ok && packet[0]>>4 == 4 && !cut && random.Float64() < math.Pow(1-*n.loss.Load(), float64(r.hops)/2) {
			select {
			case r.queue <- inFlight{time.Now().Add(time.Duration(r.hops) * hop), packet[:size]}:
			default:
			}
		}
	}
}
