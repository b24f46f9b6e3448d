package lobby

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/biota/biota/sim"
)

// Lobby is one machine's part in a lobby. One goroutine at a time uses it and the
// sessions of its matches.
type Lobby[S, C comparable] struct {
	node
	settings codec[S]
	choice   codec[C]
	host     *host  // nil for a guest
	guest    *guest // nil for the host
	match    Match[S, C]
}

// Member is somebody in a lobby.
type Member[C comparable] struct {
	ID     int    // never 0, and never used again in this lobby
	Name   string // safe to print, and unlike any other member's
	Seat   int    // the player's number in a match, or -1 for a spectator
	Choice C      // as the member sent it: check it as you would an input
	Ready  bool
	Away   bool // silent for some seconds; a match starts without it
	Host   bool
	Local  bool // at this machine
}

// State is how far a lobby has come.
type State uint8

// The states of a lobby. It goes back and forth between Gathering and Playing.
const (
	Connecting State = iota // a guest that is not in yet
	Gathering               // before a match, or between two
	Playing                 // [Lobby.Match] has a match
	Ended                   // after [Lobby.Leave] or an error
)

// String returns the state's name in lower case.
func (s State) String() string {
	if s > Ended {
		return fmt.Sprintf("State(%d)", uint8(s))
	}
	return [...]string{"connecting", "gathering", "playing", "ended"}[s]
}

// Host opens a lobby for a game, with this machine as its first member.
func Host[S, C, I comparable](game sim.Game[I], config Config[S, C]) (*Lobby[S, C], error) {
	if config.Players < 1 || config.Players > maxPlayers {
		return nil, fmt.Errorf("lobby: Config.Players is %d: give 1 to %d", config.Players, maxPlayers)
	}
	l, err := newLobby(game, &config)
	if err != nil {
		return nil, fmt.Errorf("lobby: %w", err)
	}
	settings, err := l.settings.encode(config.Settings)
	if err != nil {
		return nil, fmt.Errorf("lobby: %w", err)
	}
	l.host = newHost(&l.node, config.Transport, config.Players, settings, config.NoLatecomers)
	return l, nil
}

// Join returns a guest that has sent nothing yet. [Lobby.Update] takes it into the
// lobby of config.Invite, and into that lobby's match if one is running.
func Join[S, C, I comparable](game sim.Game[I], config Config[S, C]) (*Lobby[S, C], error) {
	l, err := newLobby(game, &config)
	if err != nil {
		return nil, fmt.Errorf("lobby: %w", err)
	}
	l.guest = newGuest(&l.node, config.Transport, config.ConnectTimeout)
	return l, nil
}

// Update receives and sends what is due. Call it in every frame, in every state.
//
// An error ends the lobby for this member, and each later call returns it again. It
// wraps [ErrStale], [ErrFull], [ErrStarted], [ErrVersion], [ErrKicked], [ErrReplaced],
// [ErrHostLeft] or [ErrHostSilent]; the host gets none. A running match needs no lobby, and
// can go on if [Lobby.Match] still returns it.
func (l *Lobby[S, C]) Update(now time.Time) error {
	l.net.advanceClock(now)
	if l.host != nil {
		l.host.update()
	} else {
		l.guest.update()
	}
	l.events, l.pending = l.pending, nil
	return l.err
}

// Events returns what the last Update found to have happened, in order. That includes
// the effects of this member's own calls before it.
func (l *Lobby[S, C]) Events() []Event { return l.events }

// State returns how far the lobby has come.
func (l *Lobby[S, C]) State() State {
	switch {
	case l.ended:
		return Ended
	case l.self == 0:
		return Connecting
	case l.room.match.running():
		return Playing
	}
	return Gathering
}

// Invite returns the invite to pass on. It changes when the host kicks a member.
func (l *Lobby[S, C]) Invite() Invite {
	invite := l.invite
	invite.Addrs = slices.Clone(invite.Addrs)
	return invite
}

// Players returns the number of seats, or 0 while connecting.
func (l *Lobby[S, C]) Players() int { return l.room.players }

// Settings returns the host's settings for the next match.
func (l *Lobby[S, C]) Settings() S { return l.settings.value(l.room.settings) }

// Members returns a new list of the members in the order in which they came, so the
// host is first. It is empty while connecting.
func (l *Lobby[S, C]) Members() []Member[C] {
	members := make([]Member[C], len(l.room.members))
	for i, m := range l.room.members {
		if m.id == l.self { // ahead of the host's answer, so that a click shows at once
			m.choice, m.ready = l.profile.choice, l.profile.readyIn == l.room.round
		}
		members[i] = Member[C]{
			ID: m.id, Name: m.name, Seat: m.seat, Choice: l.choice.value(m.choice),
			Ready: m.ready, Away: m.away, Host: i == 0, Local: m.id == l.self,
		}
	}
	return members
}

// Self returns this machine's member. While connecting, it has ID 0 and no seat.
func (l *Lobby[S, C]) Self() Member[C] {
	for _, m := range l.Members() {
		if m.Local {
			return m
		}
	}
	return Member[C]{
		Name: l.profile.name, Seat: noSeat, Choice: l.choice.value(l.profile.choice),
		Ready: l.profile.readyIn == l.room.round, Local: true,
	}
}

// SetName asks for another name. Control characters are dropped, it is cut to
// [MaxName], and a number is added if it is taken. It can change about once a second.
func (l *Lobby[S, C]) SetName(name string) { l.profile.name = clean(name, MaxName) }

// SetChoice changes this member's choice for the next match. Its only error is for a Def
// from a catalog that is not the game's.
func (l *Lobby[S, C]) SetChoice(choice C) error {
	encoded, err := l.choice.encode(choice)
	if err != nil {
		return fmt.Errorf("lobby: %w", err)
	}
	l.profile.choice = encoded
	return nil
}

// SetReady says whether this member is ready for the next match. All flags are cleared
// when the settings change and when a match starts, so a member that is always ready
// calls it in every frame.
func (l *Lobby[S, C]) SetReady(ready bool) {
	l.profile.readyIn = notReady
	if ready {
		l.profile.readyIn = l.room.round
	}
}

// Say sends a line of chat to all members, without its control characters. An empty line
// is ignored. It returns [ErrTooLong] beyond [MaxChat] characters, and [ErrTooFast]
// beyond one line a second after a burst of five.
func (l *Lobby[S, C]) Say(text string) error {
	text = clean(text, MaxChat+2) // a cut may end in a space, which is dropped
	switch {
	case l.ended:
		return errEnded
	case text == "":
		return nil
	case utf8.RuneCountInString(text) > MaxChat:
		return fmt.Errorf("%w: keep it to %d characters", ErrTooLong, MaxChat)
	case len(l.unsent) >= maxLines || !l.net.allow(l.chat):
		return fmt.Errorf("%w: wait a moment, and send it again", ErrTooFast)
	}
	l.unsent = append(l.unsent, text)
	return nil
}

// SetSettings changes the settings for the next match. It returns [ErrNotHost] for a guest,
// and an error for a Def from a catalog that is not the game's.
func (l *Lobby[S, C]) SetSettings(settings S) error {
	return l.asHost(func() error {
		encoded, err := l.settings.encode(settings)
		if err != nil {
			return fmt.Errorf("lobby: %w", err)
		}
		l.host.setSettings(encoded)
		return nil
	})
}

// Kick removes the guest with this ID, who gets [ErrKicked] and the key of no later
// match. So that it cannot come back under another name, [Lobby.Invite] changes, and
// the old invite lets nobody in. It returns [ErrNotHost] for a guest.
func (l *Lobby[S, C]) Kick(id int) error {
	return l.asHost(func() error { return l.host.kick(id) })
}

// Start begins a match with the players who are there, ready or not, and leaves the
// other seats vacant. It ends a match that is running. Everybody gets the seed, such
// as rand.Uint64 gives, in their [Match]. It returns [ErrNotHost] for a guest, and
// an error if no player is there.
//
// If a player goes before the sessions have found each other, the lobby starts the match
// again without them, with the same seed and settings and a new ID.
func (l *Lobby[S, C]) Start(seed uint64) error {
	return l.asHost(func() error { return l.host.start(seed) })
}

// EndMatch calls everybody back from the match, if one is running. It returns [ErrNotHost]
// for a guest.
func (l *Lobby[S, C]) EndMatch() error {
	return l.asHost(func() error {
		l.host.endMatch()
		return nil
	})
}

// asHost makes a change that only the host may make, and shows it here at once.
func (l *Lobby[S, C]) asHost(change func() error) error {
	switch {
	case l.host == nil:
		return ErrNotHost
	case l.ended:
		return errEnded
	}
	l.host.publish()
	defer l.host.publish()
	return change()
}

// Leave says goodbye at once, and the host's closes the lobby. Later Updates repeat the
// goodbye to whoever missed it. Chat that is still on its way is lost. A running match can go on.
func (l *Lobby[S, C]) Leave() { l.end(nil) }
