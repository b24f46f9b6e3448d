package inspect

// One Grid, List or Map may hold millions of elements, which is too many to walk inside
// a Poll. But a copy of one shares its blocks, costs almost nothing, and can be read on
// any goroutine while the game goes on writing. So work on an object with large
// containers is postponed: the visit only copies the object, and the request's own
// goroutine does the work afterwards.
//
// The invariant: on the game's goroutine, a large container is read only by its length,
// an index or a key. Whatever may walk one goes through [request.examine].

import (
	"net/http"
	"unsafe"

	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/view"
)

// maxSmall is how many elements an object's containers may hold between them, and still
// be walked in place.
const maxSmall = 256

// isLarge reports whether v lies in a world, and has too much in containers to walk there.
func isLarge(v view.Value) bool {
	if v == nil {
		return false
	}
	m, ok := v.(*resolved).declared.(*plan.View)
	if !ok || !v.(*resolved).live.containers {
		return false
	}
	elements := 0
	// A pointer cycle only cuts the count short.
	_ = m.Schema.Visit(m.Type, m.At, func(t *plan.Type, p unsafe.Pointer, _ *plan.Path) bool {
		if t.Kind.IsContainer() {
			elements += plan.Container{Type: t, At: p}.Len()
			return false
		}
		return elements <= maxSmall && t.Deep
	})
	return elements > maxSmall
}

// detach returns a copy of a live value, which the game cannot change. It fails for a
// value with a pointer cycle.
func detach(v view.Value, r *reader) (copied view.Value, ok bool) {
	if v == nil {
		return nil, true
	}
	m := *v.(*resolved).declared.(*plan.View)
	at, copier := m.Type.New(), plan.Copier{Schema: m.Schema}
	if copier.Copy(m.Type, at, m.At) != nil {
		return nil, false
	}
	m.At = at
	return resolve(&m, r), true
}

// postponed is what a visit has left for the request's goroutine.
type postponed struct {
	work      []func()
	followUps []func(statePair)
}

// examine calls work with an object and its earlier self, either of which may be nil. If
// they are large it gives it copies, after this visit and before visitWorld returns, so
// work must not use a source. followUp may be nil. It runs after work, in a visit.
func (r *request) examine(m statePair, now, before view.Value, work func(now, before view.Value), followUp func(statePair)) {
	if isLarge(now) || isLarge(before) {
		if r.reader == nil {
			r.reader = newReader(r.timeline.(*worldTimeline).world.Schema())
		}
		copyOfNow, okNow := detach(now, r.reader)
		copyOfBefore, okBefore := detach(before, r.reader)
		if okNow && okBefore {
			r.later.work = append(r.later.work, func() { work(copyOfNow, copyOfBefore) })
			if followUp != nil {
				r.later.followUps = append(r.later.followUps, followUp)
			}
			return
		}
	}
	if work(now, before); followUp != nil {
		followUp(m)
	}
}

// runPostponed does what the last visit left.
func (r *request) runPostponed() (err error) {
	defer recoverAsError(&err)
	todo := r.later
	r.later = postponed{}
	for _, work := range todo.work {
		if err := r.ctx.Err(); err != nil {
			return err
		}
		work()
	}
	return r.visitEach(len(todo.followUps), func(m statePair, i int) { todo.followUps[i](m) })
}

// recoverAsError sends a panic to the browser, so that it does not end the game.
func recoverAsError(err *error) {
	if cause := recover(); cause != nil {
		*err = errorWithStatus(http.StatusInternalServerError, "the world cannot be read: %v", cause)
	}
}
