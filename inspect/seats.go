package inspect

import (
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/biota/biota"
)

// Seats lets the page show a server's world as any one seat sees it, read-only. Give it the
// Users and SeenBy methods of a replica.Server, and poll the inspector between that server's Updates.
func Seats(users func() map[int]string, seenBy func(seat int) (*biota.World, error)) Option {
	if users == nil || seenBy == nil {
		panic("inspect: Seats was given nil: give it the server's Users and SeenBy")
	}
	return Option{func(in *Inspector) { in.seats = &seatViews{users: users, seenBy: seenBy} }}
}

// seatViews makes copies of what the seats of a server see. Only the game's goroutine uses it.
type seatViews struct {
	users  func() map[int]string
	seenBy func(seat int) (*biota.World, error)
	last   seatView // a page makes several requests in one tick
}

type seatView struct {
	seat     takenSeat
	tick     uint64 // the server's
	world    *biota.World
	timeline *worldTimeline
}

type takenSeat struct {
	Seat int    `json:"seat"`
	User string `json:"user"`
}

// taken lists the seats that have a client. It returns nil if s is nil.
func (s *seatViews) taken() []takenSeat {
	if s == nil {
		return nil
	}
	users, seats := s.users(), []takenSeat{}
	for _, seat := range slices.Sorted(maps.Keys(users)) {
		seats = append(seats, takenSeat{seat, users[seat]})
	}
	return seats
}

// view returns what a seat sees at the server's present tick.
func (s *seatViews) view(number int, tick uint64) (seatView, error) {
	user, taken := s.users()[number]
	if !taken {
		return seatView{}, errorWithStatus(http.StatusNotFound, "nobody is in seat %d", number)
	}
	if seat := (takenSeat{number, user}); s.last.world == nil || s.last.seat != seat || s.last.tick != tick {
		w, err := s.seenBy(number)
		if err != nil {
			return seatView{}, err
		}
		s.last = seatView{seat, tick, w, newWorldTimeline(w, nil)}
	}
	return s.last, nil
}

// askForSeat notes which seat's view the page wants, if any.
func (r *request) askForSeat(text string) error {
	if text == "" {
		return nil
	}
	seat, err := strconv.ParseUint(text, 10, 16)
	switch {
	case err != nil:
		return errorWithStatus(http.StatusBadRequest, "seat is %q: give a whole number from 0 to 65535", text)
	case r.seats == nil:
		return errorWithStatus(http.StatusNotFound, "this world has no seats: give its inspector inspect.Seats")
	}
	r.seat, r.readOnly = new(int(seat)), "it is a copy of a seat's view"
	return nil
}

// enterSeat makes the request look at its seat's view. All its visits see the copy that the first did.
func (r *request) enterSeat() error {
	if r.seat == nil || r.visited {
		return nil
	}
	view, err := r.seats.view(*r.seat, r.world.Tick())
	if err == nil {
		r.world, r.timeline = view.world, view.timeline
	}
	return err
}
