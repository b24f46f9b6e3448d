package replica

import (
	"errors"
	"fmt"
	"time"
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/replica/internal/inputs"
	"github.com/biota/biota/replica/internal/mirror"
	"github.com/biota/biota/replica/internal/object"
	"github.com/biota/biota/replica/internal/wire"
	"github.com/biota/biota/transport"
)

// maxReceivedMemory is what the messages of one Update may take. The rest wait for the next.
const maxReceivedMemory = 4 * maxMessageMemory

// client is a Client without the type of its inputs.
type client struct {
	world     *biota.World
	maxMemory int64
	time      stopwatch
	err       error // why it has ended, or nil

	uplink     uplink         // the way to the server
	mirror     *mirror.Mirror // what has come from there
	pacer      *inputs.Pacer  // when inputs are due; nil until it is in
	prediction prediction     // keeps the world ahead of the mirror
	drawClock  drawClock      // keeps drawing behind it
	blender    plan.Blender
	changes    changeList

	codec    messageCodec
	handles  plan.HandleWalker // checks those in messages
	received []Message

	state    wire.State // scratch memory
	reported uint64     // the frame of the newest report
}

func (c *client) init(config ClientConfig, params wire.Params, inputSize int, predict func(input []byte)) {
	w := bridge.Store(config.World)
	*c = client{world: config.World, maxMemory: config.MaxMemory, mirror: mirror.New(w, config.MaxMemory), codec: newMessageCodec(w.Schema())}
	c.handles.Visit = object.NewHandleCheck(w.Schema()).Visit
	c.uplink.init(config, params)
	c.changes.listen(w) // before the prediction's listener changes any generation
	c.prediction.init(w, c.mirror, inputSize, predict)
}

func (c *client) isIn() bool { return c.pacer != nil }

func (c *client) update(now time.Time, input func() []byte) error {
	clear(c.received)
	c.received, c.prediction.events, c.changes.list = c.received[:0], nil, c.changes.list[:0]
	if c.err != nil {
		return c.err
	}
	elapsed, newest := c.time.advance(now), c.mirror.Newest
	c.uplink.socket.receive(maxReceived, c.take)
	c.takeMessages()
	if c.err == nil {
		c.err = c.uplink.checkSilence(c.time.now)
	}
	if c.err != nil {
		return c.stop()
	}
	if c.mirror.Newest > newest {
		c.drawClock.observe(c.time.now, c.mirror.Newest, c.uplink.tickRate)
	}
	c.mirror.Drawn = c.drawClock.advance(c.time.now)
	c.mirror.DropStill()
	if !c.isIn() && c.mirror.Bundle.Frame != 0 {
		c.pacer, elapsed = inputs.NewPacer(c.uplink.tickRate), time.Microsecond
	}

	c.changes.begin()
	defer c.changes.end()
	c.world.Sweep() // a snapshot refuses what the program has destroyed since the last Update
	if err := c.prediction.catchUp(c.time.now); err != nil {
		c.fail(err)
		return c.stop()
	}
	due := 0
	if c.isIn() {
		due = c.pacer.Advance(elapsed)
	}
	for range due {
		c.prediction.add(input(), wire.Window(c.uplink.tickRate))
	}
	if c.err == nil { // input may have called Leave
		c.uplink.send(c.time.now, &c.prediction.log, due > 0)
	}
	return nil
}

// take handles one packet. It does not ask where that came from, which a transport may name in
// another way than the config does: its seal tells.
func (c *client) take(_ transport.Addr, packet []byte) error {
	if c.err != nil {
		return nil
	}
	u, s := &c.uplink, &c.state
	if isHello(packet) {
		refusal, err := u.takeAnswer(c.time.now, packet)
		c.err = refusal
		c.mirror.Start(u.tickRate)
		return err
	}
	number, err := u.open(c.time.now, packet, s)
	if err == nil {
		err = u.messages.Receive(s.Messages)
	}
	if err == nil && s.Goodbye.Ending != 0 {
		c.err = goodbyeError(s.Goodbye)
		return nil
	}
	if err == nil {
		err = c.mirror.Receive(s)
	}
	if err != nil {
		if errors.Is(err, plan.ErrBudget) {
			c.fail(err)
		}
		return err
	}
	u.acknowledge(c.time.now, number)
	if r := &s.Report; r.Present && s.Frame > c.reported {
		c.reported, u.roundTrip = s.Frame, time.Duration(r.RoundTrip)*time.Millisecond
		c.prediction.log.Acknowledge(r.Received)
		if c.isIn() {
			c.pacer.Report(r.Received, int(r.Spare))
		}
	}
	return nil
}

func (c *client) takeMessages() {
	for spent := int64(0); spent < maxReceivedMemory; {
		data, ok := c.uplink.messages.Next()
		if !ok {
			return
		}
		m, memory, err := c.codec.decode(data)
		spent += memory
		if err != nil || c.handles.Walk(anyType, unsafe.Pointer(&m)) != nil {
			c.uplink.socket.traffic.Dropped.Malformed++
		} else {
			c.received = append(c.received, Message{c.uplink.seat, m})
		}
	}
}

// fail ends the client for a fault of this end.
func (c *client) fail(err error) {
	if errors.Is(err, plan.ErrBudget) {
		err = fmt.Errorf("what the server sends needs more than %d bytes of memory: raise the config's MaxMemory, or show this client less", c.maxMemory)
	}
	c.leave(fmt.Errorf("replica: %w", err))
}

func (c *client) leave(err error) {
	if c.err == nil {
		c.err = err
		c.uplink.sendGoodbye(c.time.now)
		_ = c.stop()
	}
}

// stop lets go of the world, which stays as it is, and returns why.
func (c *client) stop() error {
	w := bridge.Store(c.world)
	for t := range w.Tables {
		t.StopListening(&c.changes)
		t.StopListening(c.prediction.floor)
	}
	c.prediction.release()
	return c.err
}
