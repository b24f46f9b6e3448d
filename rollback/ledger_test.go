package rollback_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"github.com/biota/biota/rollback"
)

// A playtest keeps a ledger of the inputs that were asked for and the messages that were
// sent, so that it can tell what must be confirmed and what must arrive.

// inputSource says where a player's input for a tick may have come from. One tick can
// have several, since inputs that were not confirmed are given again after a rejoin.
type inputSource uint8

const (
	asked    inputSource = 1 << iota // from the script
	repeated                         // it lies in the gap that a raised delay left
	zeroed                           // it lies before the first that was asked for in a seat
)

// source returns the ledger's entry for a player's tick.
func (p *playtest) source(player int, tick uint64) *inputSource {
	for uint64(len(p.sources[player])) <= tick {
		p.sources[player] = append(p.sources[player], 0)
	}
	return &p.sources[player][tick]
}

// machineLedger is one machine's part of the ledger.
type machineLedger struct {
	nextAsk uint64 // the tick after the last that it asked for; 0 before its first in a seat
	raised  int    // by how much its delay has gone up since then
	stint   int    // rises when it loses its seats
	seated  bool   // after its last Update

	sent     []sentMessage
	received map[*machine][]int // the numbers of each sender's messages
}

type sentMessage struct {
	data  []byte
	stint int
	owed  map[*machine]int // those that must get it unless they lose their place, with their stints
}

func (p *playtest) setDelay(m *machine, ticks int) {
	if err := m.SetDelay(ticks); err != nil {
		p.t.Fatal(err)
	}
	m.raised += max(0, ticks-m.delay)
	m.delay = ticks
}

// ask is every machine's input func. It checks that ticks are asked for once and in turn.
func (p *playtest) ask(m *machine, player int) Pad {
	tick := m.World().Tick() + uint64(m.delay)
	if player != slices.Min(m.local) || m.id != p.id || p.forged {
		return p.script(player, tick)
	}
	from, gap := m.nextAsk, repeated
	if from == 0 {
		from, gap = m.Confirmed(), zeroed
	} else if tick < from || tick > from+uint64(m.raised) {
		p.t.Fatalf("%s asks for tick %d after tick %d, with its delay raised by %d", m.addr, tick, from-1, m.raised)
	}
	for _, local := range m.local {
		for skipped := from; skipped < tick; skipped++ {
			*p.source(local, skipped) |= gap
		}
		*p.source(local, tick) |= asked
	}
	m.nextAsk, m.raised = tick+1, 0
	return p.script(player, tick)
}

// checkInputs checks every confirmed input against its source, and returns how many were repeated.
func (p *playtest) checkInputs() (repeats int) {
	p.t.Helper()
	for tick, inputs := range p.confirmed {
		for player, in := range inputs {
			source, want := *p.source(player, uint64(tick)), p.script(player, uint64(tick))
			switch {
			case !in.Present, source&asked != 0 && in.Value == want, source&zeroed != 0 && in.Value == Pad{}:
			case source&repeated != 0 && in.Value == p.confirmed[tick-1][player].Value:
				repeats++
			default:
				p.t.Fatalf("%v was confirmed for player %d at tick %d, with source %03b: the script has %v", in.Value, player, tick, source, want)
			}
		}
	}
	return repeats
}

func (m *machine) isMember() bool {
	_, _, isMember := m.Seats()
	return isMember
}

// send sends a message of at least 4 bytes that says whose it is. If both are members, a
// player is owed it. So is each of the others given.
func (p *playtest) send(m *machine, size int, alsoOwed ...*machine) error {
	data := binary.LittleEndian.AppendUint16(nil, uint16(slices.Index(p.machines, m)))
	data = binary.LittleEndian.AppendUint16(data, uint16(len(m.sent)))
	for len(data) < size {
		data = append(data, byte(len(data)*len(m.sent)>>2))
	}
	message := sentMessage{bytes.Clone(data), m.stint, map[*machine]int{}}
	if err := m.Send(data); err != nil {
		return err
	}
	clear(data) // it was copied
	for _, to := range p.machines {
		if to != m && (m.isMember() && to.isMember() && to.id == m.id || slices.Contains(alsoOwed, to)) {
			message.owed[to] = to.stint
		}
	}
	m.sent = append(m.sent, message)
	return nil
}

func (p *playtest) mustSend(m *machine, size int, alsoOwed ...*machine) {
	p.t.Helper()
	if err := p.send(m, size, alsoOwed...); err != nil {
		p.t.Fatal(err)
	}
}

// updateLedger follows each Update. It checks that each message is whole, new and in order.
func (p *playtest) updateLedger(m *machine) {
	if m.seated && !m.isMember() {
		m.nextAsk = 0
		m.stint++
	}
	m.seated = m.isMember()
	if p.lies {
		return
	}
	for _, got := range m.Messages() {
		from, number := p.machines[binary.LittleEndian.Uint16(got.Data)], int(binary.LittleEndian.Uint16(got.Data[2:]))
		if from == m || from.id != m.id || got.Player != slices.Min(from.local) || !bytes.Equal(got.Data, from.sent[number].data) {
			p.t.Fatalf("%s got %+v, which %s did not send it", m.addr, got, from.addr)
		}
		if before := m.received[from]; len(before) > 0 && before[len(before)-1] >= number {
			p.t.Fatalf("%s got message %d of %s after %v", m.addr, number, from.addr, before)
		}
		m.received[from] = append(m.received[from], number)
	}
}

// awaitMessages runs until every message has reached those who are owed it, and returns
// how many arrivals that was.
func (p *playtest) awaitMessages() (arrivals int) {
	p.t.Helper()
	for _, from := range p.live() {
		for number, message := range from.sent {
			for _, to := range p.live() {
				if stint, ok := message.owed[to]; !ok || stint != to.stint || message.stint != from.stint {
					continue
				}
				arrivals++
				if !p.wait(time.Minute, func() bool { return slices.Contains(to.received[from], number) }) {
					p.t.Fatalf("%s is %v, and message %d of %s never reached it: it got %v", to.addr, to.State(), number, from.addr, to.received[from])
				}
			}
		}
	}
	return arrivals
}

// everybodySends has each player's machine send to all who are there, and waits for that.
func (p *playtest) everybodySends(size int) (arrivals int) {
	p.t.Helper()
	for _, m := range p.live() {
		if len(m.local) > 0 {
			p.until("there is room for a message", time.Minute, func() bool { return p.send(m, size, p.live()...) == nil })
		}
	}
	return p.awaitMessages()
}

func (m *machine) running() bool { return !m.is(rollback.Leaving) && !m.is(rollback.Ended) }
