//go:build linux

package hub

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota/internal/netns"
)

// BenchmarkBrowserDelay measures the time from Send to Receive between Chromium and a server, over
// WebRTC, with a round trip of 100 ms and 5% of IP packets lost each way. The page sends 60 packets
// a second, and the server echoes them. The page polls once a frame, which adds up to 17 ms
// on the way down. Each size takes about 20 seconds.
func BenchmarkBrowserDelay(b *testing.B) {
	for _, size := range []int{100, 400, 1100} {
		b.Run(fmt.Sprint(size, "B"), func(b *testing.B) {
			if netns.InSandbox() {
				measureDelay(b, size)
			} else {
				netns.Measure(b, buildPlayer(b))
			}
		})
	}
}

func measureDelay(b *testing.B, size int) {
	internet := netns.NewInternet(b, "", 0)
	s := serveEchoes(b, ListenConfig{Addr: ":7777"})
	netns.OpenPage(b, "a", "browser", netns.ServerIP, fmt.Sprint(size))
	s.playsOn("browser", WebRTC)
	internet.FarServer.Store(true) // only now, since a page takes long to load under loss
	internet.SetLoss(0.05)
	clear(s.reports)
	for end := time.Now().Add(15 * time.Second); time.Now().Before(end); time.Sleep(200 * time.Microsecond) {
		s.poll()
	}
	reports := s.reports["browser"]
	slices.SortFunc(reports, func(a, b report) int { return a.sent - b.sent })
	first, last := reports[0], reports[len(reports)-1]
	var up, down []time.Duration
	for _, r := range reports {
		up, down = append(up, r.delay), append(down, r.echoDelay)
	}
	slices.Sort(up)
	slices.Sort(down)
	fmt.Println("\nmetric up-p50-ms", up[len(up)/2].Milliseconds())
	fmt.Println("metric up-p99-ms", up[len(up)*99/100].Milliseconds())
	fmt.Println("metric up-lost-%", 100-100*float64(len(reports))/float64(last.sent-first.sent+1))
	fmt.Println("metric down-p99-ms", down[len(down)*99/100].Milliseconds())
}
