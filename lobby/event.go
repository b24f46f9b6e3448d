package lobby

import "slices"

// EventKind says what happened.
type EventKind uint8

// The kinds of event. A guest gets Joined for each member that it finds, itself included.
const (
	Joined       EventKind = iota + 1
	Left                   // by choice, by silence, or kicked
	Said                   // a line of chat, this member's own too
	MatchStarted           // or this member has come into a lobby whose match is running
	MatchEnded             // also before a MatchStarted that cuts a match short
)

// Event is something that happened in a lobby. Its text is safe to print.
type Event struct {
	Kind   EventKind
	Member int    // the ID of the member who joined, left or spoke
	Name   string // that member's
	Text   string // what was said
}

// String returns the event as a line for a chat window or a log.
func (e Event) String() string {
	switch e.Kind {
	case Joined:
		return "* " + e.Name + " joined"
	case Left:
		return "* " + e.Name + " left"
	case Said:
		return "<" + e.Name + "> " + e.Text
	case MatchStarted:
		return "* the match started"
	case MatchEnded:
		return "* the match ended"
	}
	return ""
}

// appendChanges adds the events that lead from one room to the next, with the lines
// that were said meanwhile: after their speakers joined, and before those left.
func appendChanges(events []Event, from, to *room, said []Event) []Event {
	appendMissing := func(kind EventKind, of, in *room) {
		for _, m := range of.members {
			if !slices.ContainsFunc(in.members, func(other entry) bool { return other.id == m.id }) {
				events = append(events, Event{Kind: kind, Member: m.id, Name: m.name})
			}
		}
	}
	appendMissing(Joined, to, from)
	events = append(events, said...)
	appendMissing(Left, from, to)
	if from.match.id != to.match.id {
		if from.match.running() {
			events = append(events, Event{Kind: MatchEnded})
		}
		if to.match.running() {
			events = append(events, Event{Kind: MatchStarted})
		}
	}
	return events
}
