package inspect

import (
	"net/http"
	"strconv"

	"github.com/biota/biota"
	"github.com/biota/biota/replica"
)

// Seats lets the page show a server's world as any one seat sees it, read-only. The inspector
// must be of that server's world, and be polled between its Updates.
func Seats[I comparable](server *replica.Server[I]) Option {
	if server == nil {
		panic("inspect: Seats was given a nil server: make one with replica.NewServer first")
	}
	return Option{func(in *Inspector) { in.seats = &seatViews{server: server} }}
}

// seatViews makes copies of what the seats of a server see. Only the game's goroutine uses it.
type seatViews struct {
	server interface {
		World() *biota.World
		Stats() replica.ServerStats
		SeenBy(seat int) (*biota.World, error)
	}
	last seatView // a page makes several requests in one tick
}

type seatView struct {
	seat     takenSeat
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
	seats := []takenSeat{}
	for _, c := range s.server.Stats().Clients {
		seats = append(seats, takenSeat{c.Seat, c.User})
	}
	return seats
}

func (s *seatViews) view(number int) (seatView, error) {
	for _, seat := range s.taken() {
		if seat.Seat != number {
			continue
		}
		if s.last.world == nil || s.last.seat != seat || s.last.world.Tick() != s.server.World().Tick() {
			w, err := s.server.SeenBy(number)
			if err != nil {
				return seatView{}, err
			}
			s.last = seatView{seat, w, newWorldTimeline(w, nil)}
		}
		return s.last, nil
	}
	return seatView{}, errorWithStatus(http.StatusNotFound, "nobody is in seat %d", number)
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
	view, err := r.seats.view(*r.seat)
	if err == nil {
		r.world, r.timeline = view.world, view.timeline
	}
	return err
}
