package replica

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/simnet"
)

func TestRoomsShareAPortOnTheirOwnGoroutinesAndFailAlone(t *testing.T) {
	network, secret := simnet.New(1), NewSecret()
	port := NewPort(network.Join("server"))
	var servers [3]*Server[pad]
	var clients [3]*Client[pad]
	for i := range servers {
		game, room := newGame(), fmt.Sprint("room", i)
		game.Step = func(w *biota.World, _ []sim.Input[pad]) {
			if biota.Singleton[weather](w).Write(w).Wind = int16(i); i == 2 && w.Tick() == 20 {
				panic("a bug")
			}
		}
		var err error
		servers[i], err = NewServer(game, ServerConfig{Seats: 1, Transport: port.Room(room), Secret: secret, Room: room})
		must(t, err)
		clients[i], err = NewClient(game, ClientConfig{Transport: network.Join(transport.Addr(room)), Server: "server", Token: NewToken(secret, room, "ann", epoch.Add(time.Hour))})
		must(t, err)
	}
	var serverErrs, clientErrs [3]error
	for range 60 {
		network.Advance(tickTime)
		var group sync.WaitGroup
		for i := range servers {
			group.Go(func() {
				now := epoch.Add(network.Now())
				serverErrs[i], clientErrs[i] = servers[i].Update(now), clients[i].Update(now, nil)
			})
		}
		group.Wait()
	}
	for i, c := range clients[:2] {
		must(t, serverErrs[i])
		must(t, clientErrs[i])
		equal(t, biota.Singleton[weather](c.World()).Read(c.World()).Wind, int16(i))
	}
	wantError(t, serverErrs[2], nil, "a bug")
	wantError(t, clientErrs[2], ErrClosed, "has failed")
}

func TestAPortBoundsEachRoomsQueueAndCountsWhatItDrops(t *testing.T) {
	network := simnet.New(1)
	port, sender := NewPort(network.Join("server")), network.Join("sender")
	flooded, quiet := port.Room("flooded"), port.Room("quiet")
	equal(t, port.Room("quiet"), quiet)
	send := func(room string, size int) {
		must(t, sender.Send("server", append(wire.AppendPrefix(nil, wire.TagOf(room), 1), make([]byte, size)...)))
	}
	for range 2000 {
		send("flooded", 1000)
	}
	send("nowhere", 1)
	must(t, sender.Send("server", []byte("short")))
	send("quiet", 1)
	from, packet, ok := quiet.Receive()
	equal(t, ok && from == "sender" && len(packet) == wire.PrefixSize+1, true)
	kept := uint64(0)
	for _, _, ok := flooded.Receive(); ok; _, _, ok = flooded.Receive() {
		kept++
	}
	equal(t, kept*1000 < maxRoomQueue, true)
	equal(t, port.Dropped(), Dropped{Malformed: 1, Foreign: 1, Excess: 2000 - kept})

	must(t, quiet.Close())
	wantError(t, quiet.Send("sender", nil), transport.ErrClosed, "")
	reopened := port.Room("quiet")
	must(t, quiet.Close())
	send("quiet", 1)
	_, _, old := quiet.Receive()
	_, _, fresh := reopened.Receive()
	equal(t, fresh && !old, true)
}

func TestOneServerTakesClientsFromSeveralTransports(t *testing.T) {
	r, second := newRig(t), simnet.New(2)
	r.wire.Transport = Combine(r.wire.Transport, second.Join("server"))
	ann, bob := r.join("ann"), r.dial(r.game, ClientConfig{Token: r.tokenFor("bob")})
	bob.wire.Transport = second.Join(ann.addr) // the same address, on another network
	r.waitFor("a seat", bob.isIn)
	r.settle(ann)
	r.settle(bob)
	for _, addr := range []transport.Addr{"client0", "2/client0", "-1/client0", "0"} {
		wantError(t, r.wire.Send(addr, nil), nil, "none of the combined transports")
	}
}
