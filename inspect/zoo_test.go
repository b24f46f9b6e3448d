package inspect

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/sim"
)

type Vec struct{ X, Y float32 }

type Body struct {
	Pos Vec
	Age int32
}

type Mood uint8

func (m Mood) String() string { return [...]string{"calm", "cross"}[m] }

type Brain interface{ think() }

type Wander struct{ Speed int }

type Chase struct{ Prey []biota.Ref[Beast] }

func (Wander) think() {}
func (*Chase) think() {}

// Beast has a field of every kind.
type Beast struct {
	Body
	Name   string
	Health int8
	Gold   uint64
	Mass   fixed.Num
	Tame   bool
	Mood   Mood
	Born   time.Time
	Phase  complex64
	Target biota.Ref[Beast]
	Kids   []biota.Own[Beast]
	Bag    map[string][2]int
	Grudge map[biota.Ref[Beast]]Vec
	Brain  Brain
	Next   *Vec
	Cache  func() `biota:"-"`
	secret int
}

type Level int32

type Loop struct{ Left, Right *Link }

type Link struct{ Left, Right *Link }

func zooSchema() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[Beast](s, "Beast")
	biota.Register[Loop](s, "Loop")
	biota.RegisterSingleton[Level](s, "Level")
	biota.RegisterValue[Wander](s, "Wander")
	biota.RegisterValue[Chase](s, "Chase")
	return s
}

// zoo is a game whose loop is the test's goroutine, with its inspector.
type zoo struct {
	client
	w       *biota.World
	history *sim.History
	paused  bool
}

func newZoo(t *testing.T, opts ...biota.Option) *zoo {
	t.Helper()
	w, err := biota.NewWorld(zooSchema(), opts...)
	if err != nil {
		t.Fatal(err)
	}
	z := &zoo{w: w, history: sim.NewHistory(w, 20)}
	in := New(w, History(z.history), Controls(&z.paused, func() error {
		z.tick(func() {})
		return nil
	}))
	z.client = client{t: t, in: in, frame: in.Poll}
	return z
}

func (z *zoo) tick(step func()) {
	z.history.Record()
	step()
	z.w.EndTick()
}

func (z *zoo) add(b Beast) biota.Ref[Beast] { return biota.Create(z.w, b) }

func (z *zoo) addOwned(name string) biota.Own[Beast] {
	return biota.CreateOwned(z.w, Beast{Name: name})
}

// churn is one tick of seeded changes of every sort.
func (z *zoo) churn() {
	w, dice := z.w, z.w.Rand()
	z.tick(func() {
		var all []biota.Ref[Beast]
		for range 4 {
			z.add(Beast{Name: fmt.Sprint("b", dice.IntN(100)), Brain: Wander{dice.IntN(9)}})
		}
		for ref := range biota.All[Beast](w).Read() {
			all = append(all, ref)
		}
		for range 12 {
			ref, other := all[dice.IntN(len(all))], all[dice.IntN(len(all))]
			b := ref.Write(w)
			if b == nil {
				continue
			}
			switch dice.IntN(8) {
			case 0:
				ref.Destroy(w)
			case 1, 2:
				b.Kids = append(b.Kids, other.Own())
				other.Disown(w)
			case 3:
				b.Target, b.Brain = other, &Chase{[]biota.Ref[Beast]{other}}
			case 4:
				b.Bag = map[string][2]int{"gems": {dice.IntN(5), 1}, "a]b": {}}
			case 5:
				b.Grudge, b.Next = map[biota.Ref[Beast]]Vec{other: {1, 2}}, &Vec{3, dice.Float32()}
			default:
				b.Pos.X, b.Mass = dice.Float32(), fixed.Num(dice.Int64())
			}
		}
	})
}

func name(id biota.ID) string { return "Beast" + id.String()[strings.Index(id.String(), "#"):] }

// client makes requests, and runs frames until each is answered.
type client struct {
	t     *testing.T
	in    *Inspector
	frame func()
}

func (c client) request(method, path string, form ...string) *http.Request {
	r := httptest.NewRequest(method, "http://localhost"+c.in.Path()+path, nil)
	query := r.URL.Query()
	for i := 0; i < len(form); i += 2 {
		query.Add(form[i], form[i+1])
	}
	r.RemoteAddr, r.URL.RawQuery = "127.0.0.1:1", query.Encode()
	return r
}

func (c client) send(r *http.Request) *httptest.ResponseRecorder {
	reply, done := httptest.NewRecorder(), make(chan struct{})
	go func() {
		defer close(done)
		c.in.ServeHTTP(reply, r)
	}()
	for {
		select {
		case <-done:
			return reply
		default:
			c.frame()
			runtime.Gosched()
		}
	}
}

func (c client) call(api string, form ...string) *httptest.ResponseRecorder {
	return c.send(c.request(routes[api].method, "api/"+api, form...))
}

func (c client) must(api string, form ...string) string {
	c.t.Helper()
	reply := c.call(api, form...)
	if reply.Code != http.StatusOK {
		c.t.Fatalf("%s %q: %d %s", api, form, reply.Code, reply.Body)
	}
	return reply.Body.String()
}

func (c client) refuses(status int, message, api string, form ...string) {
	c.t.Helper()
	if reply := c.call(api, form...); reply.Code != status || !strings.Contains(reply.Body.String(), message) {
		c.t.Errorf("%s %q gave %d %.200q, want %d and %q", api, form, reply.Code, reply.Body, status, message)
	}
}

func ask[T any](c client, api string, form ...string) (reply T) {
	c.t.Helper()
	if err := json.Unmarshal([]byte(c.must(api, form...)), &reply); err != nil {
		c.t.Fatal(err)
	}
	return reply
}

// everything returns the answer of each view, for each Beast on the first page.
func (c client) everything(form ...string) (answers []string) {
	c.t.Helper()
	with := func(more ...string) []string { return append(more, form...) }
	for _, row := range ask[tablePage](c, "table", with("type", "Beast")...).Rows {
		answers = append(answers, c.must("object", with("id", row.ID)...), c.must("relations", with("id", row.ID)...))
	}
	return append(answers, c.must("table", with("type", "Beast")...), c.must("table", with("type", "Beast", "q", "Kids>0", "sort", "Name")...),
		c.must("changes", form...), c.must("cycles", form...))
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
