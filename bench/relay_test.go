//go:build unix

package bench

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/relay"
	"github.com/biota/biota/transport/udp"
	"github.com/biota/biota/transport/ws"
)

const (
	relayPlayers = 400 // two to a room
	relayRate    = 60  // packets a second from each
	relayPacket  = 100 // bytes
	relayWarmUp  = time.Second
	relaySpan    = 5 * time.Second
	relayEnv     = "BIOTA_BENCH_RELAY"
)

// BenchmarkRelay sends the traffic of 200 two-player matches directly over
// UDP, then through a relay, and reports the one-way delay from Send to
// Receive. The relay has a process of its own, so its memory and processor
// time are its alone. Polling limits the resolution to about 0.2 ms, and on few
// cores the players compete with the relay, which shows in the tail. Each round
// takes about 12 seconds.
func BenchmarkRelay(b *testing.B) {
	var direct, relayed []time.Duration
	var cost relayUsage
	rounds := 0.0
	for b.Loop() {
		direct = append(direct, relayDirect(b)...)
		delays, used := relayThrough(b)
		relayed = append(relayed, delays...)
		cost.live, cost.perRoom, cost.cores = cost.live+used.live, cost.perRoom+used.perRoom, cost.cores+used.cores
		cost.mapped = max(cost.mapped, used.mapped)
		rounds++
	}
	slices.Sort(direct)
	slices.Sort(relayed)
	for _, p := range []int{50, 99} {
		d, r := direct[len(direct)*p/100], relayed[len(relayed)*p/100]
		b.ReportMetric(d.Seconds()*1e3, fmt.Sprintf("direct-p%d-ms", p))
		b.ReportMetric(r.Seconds()*1e3, fmt.Sprintf("relayed-p%d-ms", p))
		b.ReportMetric((r-d).Seconds()*1e3, fmt.Sprintf("added-p%d-ms", p))
	}
	sent := rounds * relayPlayers * relayRate * relaySpan.Seconds()
	b.ReportMetric(sent-float64(len(direct)), "direct-lost")
	b.ReportMetric(sent-float64(len(relayed)), "relayed-lost")
	b.ReportMetric(cost.live/rounds/1e6, "relay-live-MB")
	b.ReportMetric(cost.mapped/1e6, "relay-mapped-MB")
	b.ReportMetric(cost.perRoom/rounds/1e3, "relay-kB/room")
	b.ReportMetric(cost.cores/rounds, "relay-cores")
	b.ReportMetric(0, "ns/op")
}

type relayUsage struct {
	live    float64 // bytes of heap and stacks in use after a collection
	perRoom float64 // the part of live that each room adds
	mapped  float64 // bytes that the runtime has ever taken from the system
	cores   float64
}

type relayPlayer interface {
	transport.Transport
	Addr() transport.Addr
}

func relayDirect(b *testing.B) []time.Duration {
	var players []relayPlayer
	for range relayPlayers {
		conn, err := udp.Listen("127.0.0.1:0")
		if err != nil {
			b.Fatal(err)
		}
		defer conn.Close()
		players = append(players, conn)
	}
	return relayPlay(b, players)
}

func relayThrough(b *testing.B) ([]time.Duration, relayUsage) {
	ctx, cancel := context.WithTimeout(b.Context(), time.Minute)
	defer cancel()
	url, sample, stop := relayStart(ctx, b)
	defer stop()
	idle, _, _ := sample()

	var players []relayPlayer
	for i := range relayPlayers {
		conn, err := ws.Dial(ws.Config{URL: url, Room: fmt.Sprint(i / 2), Name: transport.Addr(fmt.Sprint(i % 2))})
		if err != nil {
			b.Fatal(err)
		}
		defer conn.Close()
		if err := conn.Wait(ctx); err != nil {
			b.Fatal(err)
		}
		players = append(players, conn)
	}
	_, _, before := sample()
	began := time.Now()
	delays := relayPlay(b, players)
	elapsed := time.Since(began)
	live, mapped, after := sample()
	return delays, relayUsage{live, (live - idle) / (relayPlayers / 2), mapped, (after - before) / elapsed.Seconds()}
}

// relayPlay spreads the players' frames evenly over time, as independent
// machines' would be, and returns the delay of each packet after the warm-up.
func relayPlay(b *testing.B, players []relayPlayer) []time.Duration {
	const (
		perSecond = relayPlayers * relayRate
		skipped   = perSecond * int(relayWarmUp/time.Second)
		measured  = perSecond * int(relaySpan/time.Second)
	)
	delays := make([]time.Duration, 0, measured)
	packet := make([]byte, relayPacket)
	began := time.Now()
	for next := 0; len(delays) < measured && time.Since(began) < relayWarmUp+relaySpan+2*time.Second; {
		for ; next < skipped+measured && float64(next) <= time.Since(began).Seconds()*perSecond; next++ {
			binary.LittleEndian.PutUint64(packet, uint64(time.Since(began)))
			binary.LittleEndian.PutUint32(packet[8:], uint32(next))
			i := next % relayPlayers
			if err := players[i].Send(players[i^1].Addr(), packet); err != nil {
				b.Fatal(err)
			}
		}
		// Polling without a pause would take a core from what is being measured.
		// time.Sleep would last 1 ms in an idle process, and so slow the baseline most.
		_, _ = unix.Select(0, nil, nil, nil, &unix.Timeval{Usec: 100}) // an early wake does no harm
		for _, player := range players {
			for _, p, ok := player.Receive(); ok; _, p, ok = player.Receive() {
				if int(binary.LittleEndian.Uint32(p[8:])) >= skipped {
					delays = append(delays, time.Since(began)-time.Duration(binary.LittleEndian.Uint64(p)))
				}
			}
		}
	}
	if len(delays) == 0 {
		b.Fatal("no packet arrived")
	}
	return delays
}

// relayStart runs this test binary again, as a relay.
func relayStart(ctx context.Context, b *testing.B) (url string, sample func() (live, mapped, cpu float64), stop func()) {
	self, err := os.Executable()
	if err != nil {
		b.Fatal(err)
	}
	cmd := exec.CommandContext(ctx, self)
	cmd.Env, cmd.Stderr = append(os.Environ(), relayEnv+"=1"), os.Stderr
	var in io.WriteCloser
	var out io.Reader
	if in, err = cmd.StdinPipe(); err == nil {
		out, err = cmd.StdoutPipe()
	}
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = fmt.Fscanln(out, &url)
	}
	if err != nil {
		b.Fatal(err)
	}
	sample = func() (live, mapped, cpu float64) {
		fmt.Fprintln(in)
		if _, err := fmt.Fscanln(out, &live, &mapped, &cpu); err != nil {
			b.Fatal(err)
		}
		return live, mapped, cpu
	}
	return url, sample, func() {
		in.Close()
		if err := cmd.Wait(); err != nil {
			b.Error(err)
		}
	}
}

// The relay's process answers each line of input with its usage, and ends with the input.
func init() {
	if os.Getenv(relayEnv) == "" {
		return
	}
	r, err := relay.New(relay.Config{})
	if err != nil {
		log.Fatal(err)
	}
	l, url, err := relay.Listen("127.0.0.1:0", "", "")
	if err != nil {
		log.Fatal(err)
	}
	go func() { log.Fatal(r.Serve(context.Background(), l)) }()
	fmt.Println(url)
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			log.Fatal(err)
		}
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		fmt.Println(m.HeapInuse+m.StackInuse, m.Sys, time.Duration(usage.Utime.Nano()+usage.Stime.Nano()).Seconds())
	}
	os.Exit(0)
}
