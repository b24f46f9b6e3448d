//go:build linux

package rtc

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota/internal/netns"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/udp"
	"github.com/biota/biota/transport/ws"
)

const (
	probeEnv  = "BIOTA_PROBE" // the host that this process is, and the size of its packets
	probeSpan = 15 * time.Second
	probeRate = 60
)

func TestMain(m *testing.M) {
	if host, size, ok := strings.Cut(os.Getenv(probeEnv), " "); ok {
		probe(host, must(strconv.Atoi(size)))
	}
	m.Run()
}

// BenchmarkDelay measures the time from Send to Receive over UDP, WebRTC and the relay, with a
// round trip of 100 ms and 5% of IP packets lost each way. The relay is halfway, its best case.
// Two hosts send 60 packets a second over all three at once. Each size takes about 20 seconds.
func BenchmarkDelay(b *testing.B) {
	for _, size := range []int{100, 1100} {
		b.Run(fmt.Sprint(size, "B"), func(b *testing.B) {
			if netns.InSandbox() {
				measureDelay(b, size)
				return
			}
			netns.Measure(b)
		})
	}
}

// delays has, for each transport, the delay in milliseconds of each packet that arrived.
type delays map[string][]float64

func measureDelay(b *testing.B, size int) {
	netns.NewInternet(b, "", 0.05)
	results, mux := make(chan delays, 2), http.NewServeMux()
	mux.HandleFunc("/report", func(_ http.ResponseWriter, req *http.Request) {
		var d delays
		if json.NewDecoder(req.Body).Decode(&d) == nil {
			results <- d
		}
	})
	serve(b, mux, false)
	for _, host := range []string{"a", "b"} {
		netns.StartOn(b, host, []string{fmt.Sprint(probeEnv, "=", host, " ", size)}, must(os.Executable()))
	}
	all := delays{}
	for range 2 {
		select {
		case d := <-results:
			for name, more := range d {
				all[name] = append(all[name], more...)
			}
		case <-time.After(2 * time.Minute):
			b.Fatal("a host did not report")
		}
	}
	p99 := map[string]float64{}
	for name, d := range all {
		slices.Sort(d)
		p99[name] = d[len(d)*99/100]
		fmt.Printf("\nmetric %s-p99-ms %f\n", name, p99[name])
		fmt.Printf("metric %s-lost-%% %f\n", name, 100-100*float64(len(d))/(2*probeRate*probeSpan.Seconds()))
	}
	fmt.Println("metric rtc/udp", p99["rtc"]/p99["udp"])
}

// probe is one host of BenchmarkDelay. It does not return. Both hosts read the same clock.
func probe(host string, size int) {
	other := transport.Addr(map[string]string{"a": "b", "b": "a"}[host])
	dial := func(room string) *ws.Conn {
		return must(ws.Dial(ws.Config{URL: relayURL, Room: room, Name: transport.Addr(host), Key: "key"}))
	}
	plain, relayed, direct := must(udp.Listen(":7000")), dial("ws"), must(Wrap(dial("rtc"), Config{}))
	routes := map[string]struct {
		transport.Transport
		to transport.Addr
	}{"udp": {plain, transport.Addr(netns.SiteIPs[string(other)] + ":7000")}, "relay": {relayed, other}, "rtc": {direct, other}}

	got, heardRelay := delays{}, false
	// send sends packets with the time in them, or with 0, and polls in between.
	send := func(span time.Duration, timed bool) {
		packet, start := make([]byte, size), time.Now()
		for n := range time.Duration(span.Seconds() * probeRate) {
			for _, r := range routes {
				if timed {
					binary.LittleEndian.PutUint64(packet, uint64(time.Now().UnixNano()))
				}
				_ = r.Send(r.to, packet) // which shows as a loss
			}
			for due := start.Add((n + 1) * time.Second / probeRate); time.Now().Before(due); time.Sleep(200 * time.Microsecond) {
				for name, r := range routes {
					for _, p, ok := r.Receive(); ok; _, p, ok = r.Receive() {
						heardRelay = heardRelay || name == "relay"
						if sent := int64(binary.LittleEndian.Uint64(p)); sent != 0 {
							got[name] = append(got[name], time.Since(time.Unix(0, sent)).Seconds()*1e3)
						}
					}
				}
			}
		}
	}
	for direct.Path(other) != Direct || !heardRelay {
		send(100*time.Millisecond, false)
	}
	send(time.Second, false)
	send(probeSpan, true)
	send(2*time.Second, false) // for the last of the other's to arrive
	must(http.Post("http://"+netns.ServerIP+"/report", "application/json", strings.NewReader(string(must(json.Marshal(got)))))).Body.Close()
	for {
		send(time.Second, false)
	}
}
