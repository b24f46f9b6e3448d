package lobby

import (
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/packet"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/sim"
	"github.com/biota/biota/transport"
)

// node is what the host and a guest both have, without the game's types.
type node struct {
	net     network
	invite  Invite
	build   build
	formats formats
	timeout time.Duration

	profile profile  // what this member wants
	unsent  []string // its lines of chat
	chat    *rate.Limiter

	room     room           // the latest that this member knows
	self     int            // its ID there, or 0 before it is in
	hostAddr transport.Addr // where a guest reaches the host

	events  []Event // of the last Update
	pending []Event // for the next
	ended   bool
	err     error // why it ended, unless by Leave
}

// newLobby checks what Host and Join have in common. They add the role and its network.
func newLobby[S, C, I comparable](game sim.Game[I], config *Config[S, C]) (*Lobby[S, C], error) {
	if err := config.complete(); err != nil {
		return nil, err
	}
	if len(game.Name) > maxGameName {
		return nil, fmt.Errorf("the game's Name has %d bytes: keep it to %d", len(game.Name), maxGameName)
	}
	world, err := biota.NewWorld(game.Schema)
	if err != nil {
		return nil, err
	}
	input, err := plan.CodecFor[I]()
	if err != nil {
		return nil, err
	}
	l, schema := new(Lobby[S, C]), bridge.Store(world).Schema()
	if l.settings, err = newCodec[S]("Config.Settings", schema, maxSettings); err != nil {
		return nil, err
	}
	if l.choice, err = newCodec[C]("Config.Choice", schema, maxChoice); err != nil {
		return nil, err
	}
	l.node = node{
		invite: config.Invite, timeout: config.Timeout, chat: rate.NewLimiter(1, chatBurst), formats: formats{l.settings, l.choice},
		profile: profile{name: clean(config.Name, MaxName), spectate: config.Spectate, readyIn: notReady},
		build: build{
			name: game.Name, version: int64(game.Version), schema: schema.Fingerprint, catalogs: packet.Catalogs(schema.CatalogHashes),
			input: input.Type().Shape(), settings: l.settings.Type().Shape(), choice: l.choice.Type().Shape(),
		},
	}
	l.invite.Addrs = slices.Clone(l.invite.Addrs)
	l.profile.choice, err = l.choice.encode(config.Choice)
	return l, err
}

// show makes a room the present one, and notes what has changed.
func (n *node) show(r *room, said []Event) {
	n.pending = appendChanges(n.pending, &n.room, r, said)
	n.room, n.invite.pass = *r, r.pass
}

// end ends the lobby for this member, unless it has ended already. err is nil for Leave.
func (n *node) end(err error) {
	if n.ended {
		return
	}
	n.ended, n.err = true, err
	for _, l := range n.net.mesh.Links {
		if l.Peer.goodbye == 0 {
			n.net.sayGoodbye(l, goodbyeLeft)
		}
	}
}
