package bench

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
)

// exactUnit and roundedUnit are one kind of object. The second has the precision of 16-bit
// numbers: 65,536 steps across a world of 1,000, and in a full turn.
type (
	exactUnit struct {
		X, Y   float32 `biota:"lerp"`
		Angle  float32 `biota:"angle"`
		Health uint8
		Name   string
	}
	roundedUnit struct {
		X, Y   float32 `biota:"lerp,quantize=0.0152587890625"`
		Angle  float32 `biota:"angle,quantize=0.00009587379924285257"`
		Health uint8
		Name   string
	}
)

func randomUnit(i int, rng *rand.Rand) exactUnit {
	return exactUnit{1000 * rng.Float32(), 1000 * rng.Float32(), 2 * math.Pi * rng.Float32(), 100, fmt.Sprint("unit ", i)}
}

const roomTick = time.Second/30 + 1

// wanderer walks 3 to 15 units a second, on a curve that changes now and then.
type wanderer struct{ speed, turn float64 }

func (m *wanderer) move(u *exactUnit, rng *rand.Rand) {
	if m.speed == 0 || rng.IntN(60) == 0 {
		m.speed, m.turn = 0.1+0.4*rng.Float64(), 0.1*rng.Float64()-0.05
	}
	angle := math.Mod(float64(u.Angle)+m.turn+2*math.Pi, 2*math.Pi)
	sin, cos := math.Sincos(angle)
	u.X, u.Y, u.Angle = u.X+float32(m.speed*cos), u.Y+float32(m.speed*sin), float32(angle)
}

// mailbox is a transport whose packets arrive some ticks later, and which costs next to nothing,
// as if the kernel's work were another core's.
type mailbox struct {
	addr  transport.Addr
	all   map[transport.Addr]*mailbox
	ticks [3]mail // the first is being read, and the last filled
	next  int
}

type mail struct {
	data    []byte
	letters []letter
}

type letter struct {
	from       transport.Addr
	start, end int
}

func (m *mailbox) Send(to transport.Addr, packet []byte) error {
	box := &m.all[to].ticks[len(m.ticks)-1]
	box.letters = append(box.letters, letter{m.addr, len(box.data), len(box.data) + len(packet)})
	box.data = append(box.data, packet...)
	return nil
}

func (m *mailbox) Receive() (transport.Addr, []byte, bool) {
	box := &m.ticks[0]
	if m.next == len(box.letters) {
		return "", nil, false
	}
	l := box.letters[m.next]
	m.next++
	return l.from, box.data[l.start:l.end], true
}

func (m *mailbox) advance() {
	m.ticks, m.next = [3]mail{m.ticks[1], m.ticks[2], {m.ticks[0].data[:0], m.ticks[0].letters[:0]}}, 0
}

// roomShape says who sees what. Of every ten objects that somebody sees, one moves.
type roomShape struct {
	rounded          bool
	objects, clients int
	seen             int  // by each client, or 0 for all
	shared           int  // how many objects the views are taken from
	drifting         bool // each view loses an object and gains one in every tick
}

// benchRoom is a server and its clients, with a round trip of four ticks, or 133 ms.
type benchRoom struct {
	server  *replica.Server[netPad]
	clients []*replica.Client[netPad]
	boxes   map[transport.Addr]*mailbox
	move    func()
	now     time.Time

	serverTime, clientTime time.Duration
	bytes                  float64 // to a client in a tick, as last measured
}

func (r *benchRoom) join(addr transport.Addr) *mailbox {
	r.boxes[addr] = &mailbox{addr: addr, all: r.boxes}
	return r.boxes[addr]
}

func unitGame(rounded bool) replica.Game[netPad] {
	schema := biota.NewSchema()
	if rounded {
		biota.Register[roundedUnit](schema, "Unit")
	} else {
		biota.Register[exactUnit](schema, "Unit")
	}
	return replica.Game[netPad]{Game: sim.Game[netPad]{Name: "units", Schema: schema, Step: func(*biota.World, []sim.Input[netPad]) {}}}
}

// fill creates the objects, and returns those that the views are taken from. They are spread over the world.
func (r *benchRoom) fill(w *biota.World, shape roomShape) (ids []biota.ID) {
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range shape.objects {
		u := randomUnit(i, rng)
		var id biota.ID
		if shape.rounded {
			id = biota.Create(w, roundedUnit(u)).ID()
		} else {
			id = biota.Create(w, u).ID()
		}
		if i%(shape.objects/shape.shared) == 0 {
			ids = append(ids, id)
		}
	}
	// The moves are worked out beforehand, so that only writing them is timed.
	movers, courses, units := rng.Perm(len(ids))[:len(ids)/10], make([]wanderer, len(ids)/10), make([]exactUnit, len(ids)/10)
	write := func(id biota.ID) *exactUnit {
		if shape.rounded {
			ref, _ := biota.RefOf[roundedUnit](w, id)
			return (*exactUnit)(ref.Write(w))
		}
		ref, _ := biota.RefOf[exactUnit](w, id)
		return ref.Write(w)
	}
	for i, at := range movers {
		units[i] = *write(ids[at])
	}
	r.move = func() {
		for i := range units {
			courses[i].move(&units[i], rng)
		}
		start := time.Now()
		for i, at := range movers {
			u := write(ids[at])
			u.X, u.Y, u.Angle = units[i].X, units[i].Y, units[i].Angle
		}
		r.serverTime += time.Since(start)
	}
	return ids
}

func startRoom(b *testing.B, shape roomShape) *benchRoom {
	r := &benchRoom{boxes: map[transport.Addr]*mailbox{}, now: time.Unix(0, 0)}
	game, secret := unitGame(shape.rounded), replica.NewSecret()
	var ids []biota.ID
	game.Setup = func(w *biota.World, _ int) {
		ids = r.fill(w, shape)
		ids = append(ids, ids[:shape.seen]...) // so that a view drifts off the end and on at the start
	}
	if shape.seen > 0 {
		game.Visible = func(w *biota.World, seat int, v *replica.View) {
			first := seat * 7919
			if shape.drifting {
				first += int(w.Tick())
			}
			for _, id := range ids[first%(len(ids)-shape.seen):][:shape.seen] {
				v.Show(id, 1)
			}
		}
	}
	var err error
	r.server, err = replica.NewServer(game, replica.ServerConfig{Seats: max(shape.clients, 1), Transport: r.join("server"), Secret: secret})
	for i := 0; i < shape.clients && err == nil; i++ {
		var c *replica.Client[netPad]
		token := replica.NewToken(secret, "", fmt.Sprint(i), r.now.Add(time.Hour))
		c, err = replica.NewClient(game, replica.ClientConfig{Transport: r.join(transport.Addr(fmt.Sprint(i))), Server: "server", Token: token})
		r.clients = append(r.clients, c)
	}
	if err != nil {
		b.Fatal(err)
	}
	for range 60 {
		r.tick(b)
	}
	r.serverTime, r.clientTime = 0, 0
	return r
}

func (r *benchRoom) tick(b *testing.B) {
	r.now = r.now.Add(roomTick)
	r.move()
	start := time.Now()
	err := r.server.Update(r.now)
	served := time.Now()
	for i := 0; i < len(r.clients) && err == nil; i++ {
		err = r.clients[i].Update(r.now, func() netPad { return netPad{X: int8(r.now.Unix())} })
	}
	r.serverTime, r.clientTime = r.serverTime+served.Sub(start), r.clientTime+time.Since(served)
	if err != nil {
		b.Fatal(err)
	}
	for _, box := range r.boxes {
		box.advance()
	}
}

// measure runs the benchmark's ticks, and returns the time of one on the server and on a client, in
// nanoseconds. It fails unless every client has been kept up to date.
func (r *benchRoom) measure(b *testing.B, objects int) (server, client float64) {
	before := r.server.Stats()
	for b.Loop() {
		r.tick(b)
	}
	stats := r.server.Stats()
	for i, c := range r.clients {
		if c.World().Len() != objects || stats.Clients[i].Waiting > 0 || stats.Ticks-before.Ticks != uint64(b.N) {
			b.Fatalf("a client has %d objects, and the server counts %+v", c.World().Len(), stats.Clients[i])
		}
	}
	r.bytes = float64(stats.BytesSent-before.BytesSent) / float64(b.N*len(r.clients))
	return float64(r.serverTime) / float64(b.N), float64(r.clientTime) / float64(b.N*len(r.clients))
}

func thousandUnits(rounded bool) roomShape {
	return roomShape{rounded: rounded, objects: 1000, shared: 1000, clients: 1}
}

// besideColyseus reports one figure of a tick for one client who sees 1,000 objects, of which 100 move.
func besideColyseus(b *testing.B, unit string, figure func(tickCost) float64) {
	for _, precision := range []string{"16bit", "exact"} {
		rounded := precision == "16bit"
		b.Run(precision+"/biota", func(b *testing.B) {
			r := startRoom(b, thousandUnits(rounded))
			server, client := r.measure(b, 1000)
			b.ReportMetric(figure(tickCost{Bytes: r.bytes, Encode: server, Decode: client}), unit)
		})
		b.Run(precision+"/colyseus", func(b *testing.B) { b.ReportMetric(figure(onColyseus(b, rounded)), unit) })
	}
}

// The bytes of that tick, as whole sealed packets.
func BenchmarkMemoryReplicaTick(b *testing.B) {
	besideColyseus(b, "B/object", func(c tickCost) float64 { return c.Bytes })
}

// The server's time for it: the writes, the acknowledgement, and finding, encoding and sealing the changes.
func BenchmarkReplicaEncode(b *testing.B) {
	besideColyseus(b, "ns/op", func(c tickCost) float64 { return c.Encode })
}

// The client's: opening, decoding and applying, and its answer.
func BenchmarkReplicaDecode(b *testing.B) {
	besideColyseus(b, "ns/op", func(c tickCost) float64 { return c.Decode })
}

// The server's tick for 100 clients who see 200 objects each, in a world of 100,000 and in one of 10,000.
func BenchmarkReplicaWorld(b *testing.B) {
	for _, c := range []struct {
		name    string
		objects int
	}{{"biota", 100_000}, {"baseline", 10_000}} {
		b.Run(c.name, func(b *testing.B) {
			server, _ := startRoom(b, roomShape{rounded: true, objects: c.objects, shared: 10_000, clients: 100, seen: 200}).measure(b, 200)
			b.ReportMetric(server, "ns/op")
		})
	}
}

// The server's tick for 1,000 such clients, and how many would fit one core at 30 Hz, without the kernel's work.
func BenchmarkReplicaCore(b *testing.B) {
	for _, views := range []string{"still", "drifting"} {
		b.Run(views+"/biota", func(b *testing.B) {
			shape := roomShape{rounded: true, objects: 100_000, shared: 50_000, clients: 1000, seen: 200, drifting: views == "drifting"}
			server, _ := startRoom(b, shape).measure(b, 200)
			b.ReportMetric(server, "ns/op")
			b.ReportMetric(1000*float64(roomTick)/server, "clients/core")
		})
	}
}

func heapInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// The server's memory for each of 100 such clients, and for a room with no client and no object.
func BenchmarkMemoryReplica(b *testing.B) {
	serverMemory := func(b *testing.B, clients int) float64 {
		before := heapInUse()
		r := startRoom(b, roomShape{rounded: true, objects: 10_000, shared: 10_000, clients: clients, seen: 200})
		r.clients = nil
		for _, box := range r.boxes {
			box.ticks = [3]mail{}
		}
		defer runtime.KeepAlive(r)
		return heapInUse() - before
	}
	b.Run("client/biota", func(b *testing.B) {
		var bytes float64
		for b.Loop() {
			bytes = (serverMemory(b, 100) - serverMemory(b, 0)) / 100
		}
		b.ReportMetric(bytes, "B/object")
	})
	b.Run("room/biota", func(b *testing.B) {
		game, config := unitGame(true), replica.ServerConfig{Seats: 100, Transport: new(mailbox), Secret: replica.NewSecret()}
		var bytes float64
		for b.Loop() {
			before, rooms := heapInUse(), make([]*replica.Server[netPad], 100)
			for i := range rooms {
				var err error
				if rooms[i], err = replica.NewServer(game, config); err != nil {
					b.Fatal(err)
				}
			}
			bytes = (heapInUse() - before) / 100
			runtime.KeepAlive(rooms)
		}
		b.ReportMetric(bytes, "B/object")
	})
}
