package rollback

import (
	"fmt"
	"time"

	"github.com/biota/biota/internal/link"
	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/rollback/internal/inputs"
	"github.com/biota/biota/rollback/internal/timeline"
	"github.com/biota/biota/rollback/internal/transfer"
	"github.com/biota/biota/rollback/internal/wire"
	"github.com/biota/biota/transport"
)

// node is one peer of a match. It runs its parts in order and carries out what
// concerns several of them. overview.go describes the parts.
//
// The parts point to each other, so a node must not be copied.
type node struct {
	cfg       config
	game      gameAdapter
	net       network
	matchCopy matchCopy

	members        membership
	greeter        greeter
	shutdown       shutdown
	notifier       notifier
	follower       follower
	connector      connector
	runner         runner
	desyncDetector desyncDetector
	saves          saveServer
	inputs         inputExchange
	messenger      messenger
	sender         sender

	incoming wire.Status // scratch memory for receive
}

// init connects the parts of a waiting node.
func (n *node) init(c config, game gameAdapter, via transport.Transport, key seal.Key, self wire.Hello) {
	log := inputs.NewLog(c.players, c.inputSize, c.tickRate)
	n.cfg, n.game = c, game
	n.net = network{mesh: link.NewMesh(via, key, wire.Protocol, &n.greeter), timeout: c.timeout}
	n.matchCopy = matchCopy{world: c.world, log: log, timeline: timeline.New(timeline.Config{
		World: c.world, Log: log, Guess: game.guessInput, Step: game.step,
		ChecksumEvery: uint64(c.checksumEvery), MaxUnconfirmed: c.maxUnconfirmed(),
		CheckpointLife: min(256, c.ticks(4*time.Second)),
	})}

	cfg, net, ours, members := &n.cfg, &n.net, &n.matchCopy, &n.members
	n.members = membership{cfg: cfg, net: net, matchCopy: ours}
	n.greeter = greeter{cfg: cfg, net: net, members: members, self: self, onRefusal: func(r refusal) { n.failOn(n.connector.refused(r)) }}
	n.shutdown = shutdown{net: net, matchCopy: ours, members: members}
	n.notifier = notifier{cfg: cfg, matchCopy: ours, members: members}
	n.follower = follower{cfg: cfg, net: net, matchCopy: ours, members: members}
	n.connector = connector{cfg: cfg, net: net, members: members, greeter: &n.greeter, notifier: &n.notifier, follower: &n.follower}
	n.runner = runner{
		cfg: cfg, game: game, net: net, matchCopy: ours, members: members,
		shutdown: &n.shutdown, notifier: &n.notifier, speed: 1,
	}
	n.desyncDetector = desyncDetector{cfg: cfg, net: net, matchCopy: ours, members: members, shutdown: &n.shutdown, follower: &n.follower}
	n.saves = saveServer{net: net, matchCopy: ours, members: members, shutdown: &n.shutdown, notifier: &n.notifier, desyncDetector: &n.desyncDetector}
	n.inputs = inputExchange{cfg: cfg, game: game, net: net, matchCopy: ours, members: members, follower: &n.follower, batchBytes: maxBatchBytes}
	n.messenger = messenger{cfg: cfg, net: net, members: members}
	n.sender = sender{
		cfg: cfg, net: net, matchCopy: ours, members: members, shutdown: &n.shutdown,
		connector: &n.connector, follower: &n.follower, runner: &n.runner, desyncDetector: &n.desyncDetector, inputs: &n.inputs,
		saves: &n.saves, messenger: &n.messenger,
	}
}

// update does one frame's work. Any step may make the node leave, so the later
// ones check for that again.
func (n *node) update(wall time.Time) {
	defer n.failOnPanic()
	timeline := n.matchCopy.timeline
	clear(timeline.Events)
	timeline.Events = timeline.Events[:0]
	n.notifier.reset()
	n.messenger.reset()
	defer func() { n.notifier.observe(n.state()) }()
	if n.shutdown.ended() {
		return
	}
	elapsed := n.net.advanceClock(wall)

	if err := timeline.CheckTick(); err != nil && n.shutdown.running() {
		n.matchCopy.valid = false
		n.failOn(fmt.Errorf("rollback: %w", err))
	}
	n.net.mesh.Receive(n.net.now, n.receive)
	n.messenger.collect()
	progressed := false
	if n.shutdown.running() {
		n.connect()
		n.follow()
		n.vote()
		progressed = n.play(elapsed)
		n.game.recordKeyframe()
	}
	n.failOn(n.desyncDetector.check())
	n.finishLeaving()
	n.sender.send(progressed)
	n.saves.serve() // after the inputs, which must not queue behind chunks
	timeline.Trim(min(n.saves.oldestCheckpoint(), n.desyncDetector.oldestCheckpoint()))
}

// connect maintains the links, and starts the match or gives up on entering it.
func (n *node) connect() {
	n.connector.dial()
	n.connector.dropUnusedLinks()
	n.waitAgainIfStranded()
	if n.members.role == roleWaiting && !n.cfg.spectator() && n.shutdown.running() {
		first, ready, err := n.connector.firstView(n.matchCopy.world.Tick())
		if n.failOn(err); ready {
			n.enterMatch(first)
		}
	}
	n.failOn(n.connector.checkSeats())
	n.failOn(n.connector.checkTimeout())
}

// follow does a follower's work, unless it can now become a member.
func (n *node) follow() {
	n.follower.beginFrame()
	n.takeSeats()
	if n.members.role != roleFollower || !n.shutdown.running() {
		return
	}
	upstream := n.follower.chooseUpstream()
	if n.follower.watchedToTheEnd() && !n.messenger.expectsMore() {
		n.leave()
	}
	if upstream == nil || n.desyncDetector.foundDesync() {
		return
	}
	if save, done := n.follower.step(upstream); done {
		n.loadSave(upstream, save)
	}
	n.failOn(n.follower.checkRestarts())
}

// loadSave replaces the world with a downloaded one.
func (n *node) loadSave(from *peer, save transfer.Save) {
	if !n.members.tookPart && !n.cfg.spectator() {
		n.matchCopy.keepStart()
	}
	if err := n.matchCopy.load(save.Data); err != nil {
		n.failOn(fmt.Errorf("rollback: cannot load the state that %s sent: %w", from.Addr, err))
		return
	}
	n.game.recordJump()
	n.follower.worldLoaded()
	n.worldReplaced()
}

// worldReplaced has each part forget what it knew of the old world.
func (n *node) worldReplaced() {
	n.runner.worldLoaded()
	n.desyncDetector.worldLoaded()
	n.saves.worldLoaded()
	n.notifier.add(Notice{Kind: StateLoaded, Tick: n.matchCopy.world.Tick()})
}

// vote does a member's part in choosing the next view.
func (n *node) vote() {
	if n.members.isMember() && n.shutdown.running() && n.members.stepVote() {
		n.adoptView(n.members.vote.Value)
	}
}

// play runs the ticks that are due, and reports whether the peers should hear of it at once.
func (n *node) play(elapsed time.Duration) (progressed bool) {
	if !n.matchCopy.valid || n.desyncDetector.foundDesync() || !n.shutdown.running() {
		return false
	}
	progressed, err := n.runner.run(elapsed)
	n.failOn(err)
	return progressed
}
