package save_test

import (
	"bytes"
	"fmt"
	"net"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

type (
	mood   uint8  // has UnmarshalText
	facing int8   // has only String, which panics past its list
	parity uint8  // has one name for many values
	metal  string // checks its text
	axis   int8   // has negative values, and names that differ only by a sign

	Talents struct {
		Luck, Wit int32
		Rank      int32
	}
	Kit struct {
		Talents
		Rope int32 `json:"rope_m"`
		Seat int32
	}
	Mount struct{ Pace, Seat int32 }

	sentry struct {
		Kit
		*Mount
		Rank   int32
		Type   string
		Mood   mood
		Facing facing
		Parity parity
		Axis   axis
		Metal  metal
		Rest   time.Duration
		Post   Vec
		Beat   struct{ From, To Vec }
		Home   net.IP
		Health int32 `json:"hp,omitempty"`
		Left   int32 `json:"Right"`
		Right  int32
		Moods  map[mood]time.Duration
		Notes  map[string]string
	}

	garrison struct {
		Direct  sentry
		List    []sentry
		Row     [1]*sentry
		ByName  map[string]sentry
		Visitor any
	}
)

func (m *mood) UnmarshalText(text []byte) error {
	if string(text) == "furious" {
		panic("too cross")
	}
	i := slices.Index([]string{"calm", "cross"}, string(text))
	if i < 0 {
		return fmt.Errorf("no mood is called %s", text)
	}
	*m = mood(i)
	return nil
}

func (f facing) String() string { return [...]string{"North", "SouthEast"}[f] }
func (a axis) String() string   { return [...]string{"-X", "none", "X", "Y"}[a+1] }
func (p parity) String() string { return [...]string{"even", "odd"}[p%2] }

func (m *metal) UnmarshalText(text []byte) error {
	if string(text) != "iron" {
		return fmt.Errorf("give iron")
	}
	*m = metal(text)
	return nil
}

func garrisonSchema() *biota.Schema {
	s := biota.NewSchema()
	biota.Register[garrison](s, "Garrison")
	biota.RegisterValue[sentry](s, "Sentry", biota.Dropped("Kit.Talents.Charm"), biota.Default(sentry{Kit: Kit{Talents: Talents{Wit: 9}}}))
	return s
}

func TestDesignersFormsLoadAtAnyDepth(t *testing.T) {
	for fields, set := range map[string]func(*sentry){
		`"Mood": "cross"`:                           func(s *sentry) { s.Mood = 1 },
		`"Mood": "7", "Rest": "20"`:                 func(s *sentry) { s.Mood, s.Rest = 7, 20 },
		`"Facing": "SouthEast"`:                     func(s *sentry) { s.Facing = 1 },
		`"Facing": "south_east"`:                    func(s *sentry) { s.Facing = 1 },
		`"Axis": "-X"`:                              func(s *sentry) { s.Axis = -1 },
		`"Axis": "x"`:                               func(s *sentry) { s.Axis = 1 },
		`"right": 1`:                                func(s *sentry) { s.Right = 1 },
		`"Rest": "1m 30 s"`:                         func(s *sentry) { s.Rest = 90 * time.Second },
		`"Metal": "iron"`:                           func(s *sentry) { s.Metal = "iron" },
		`"Rest": "1.5s"`:                            func(s *sentry) { s.Rest = 1500 * time.Millisecond },
		`"Home": "192.0.2.1"`:                       func(s *sentry) { s.Home = net.IPv4(192, 0, 2, 1) },
		`"Post": [1, 2]`:                            func(s *sentry) { s.Post = Vec{1, 2} },
		`"Beat": [[1, 2], {"y": 4}]`:                func(s *sentry) { s.Beat.From, s.Beat.To.Y = Vec{1, 2}, 4 },
		`"HP": 7`:                                   func(s *sentry) { s.Health = 7 },
		`"Right": 1`:                                func(s *sentry) { s.Right = 1 },
		`"luck": 3, "rope_m": 2, "Charm": 1`:        func(s *sentry) { s.Luck, s.Rope = 3, 2 },
		`"Rank": 1, "Talents": {"Rank": 2}`:         func(s *sentry) { s.Rank, s.Talents.Rank = 1, 2 },
		`"Pace": 4`:                                 func(s *sentry) { s.Mount = &Mount{Pace: 4} },
		`"_type": "tall"`:                           func(s *sentry) { s.Type = "tall" },
		`"//": "a", "Type": "tall", "//": ["b"]`:    func(s *sentry) { s.Type = "tall" },
		`"Moods": {"// why": "a", "cross": "1 ms"}`: func(s *sentry) { s.Moods = map[mood]time.Duration{1: time.Millisecond} },
		`"Notes": {"//": "data"}`:                   func(s *sentry) { s.Notes = map[string]string{"//": "data"} },
	} {
		w, _ := load(t, garrisonSchema(), fmt.Appendf(nil, `{"$schema": "level.schema.json", "//": "a level", "objects": [{"//": "the north gate"},
			{"type": "Garrison", "//": "", "value": {"Direct": {%s}, "List": [{%[1]s}], "Row": [{%[1]s}], "ByName": {"a": {%[1]s}},
			"Visitor": {"//": "", "type": "Sentry", "value": {%[1]s}}}}]}`, fields))
		var s sentry
		s.Wit = 9
		set(&s)
		if got := only[garrison](t, w); !reflect.DeepEqual(got, garrison{s, []sentry{s}, [1]*sentry{&s}, map[string]sentry{"a": s}, s}) {
			t.Errorf("%s gave %+v", fields, got)
		}
	}
}

func TestWrongOrAmbiguousFormNamesItsLineAndTheFix(t *testing.T) {
	s := garrisonSchema()
	biota.Register[Bullet](s, "Bullet")
	for fields, want := range map[string]string{
		`"Mood": ^"gl\u001bad"`:       `.Mood is "gl\u001bad": no mood is called gl\u001bad`,
		`"Mood": ^"furious"`:          `.Mood is "furious": reading it made the game's code panic: too cross`,
		`"Facing": ^"up"`:             `.Facing is "up": give a number, or one of North, SouthEast`,
		`"Parity": ^"odd"`:            `.Parity is "odd": that could mean 1 or 3: write the number`,
		`"Metal": ^"irn"`:             `.Metal is "irn": give iron`,
		`"Rest": ^"1,5s"`:             `.Rest is "1,5s": give a duration such as "1.5s"`,
		`"Post": ^[1]`:                `.Post has 1 items: give 2, for X, Y, or name the fields`,
		`^"Seat": 1`:                  ` has "Seat", which could mean Kit.Seat or Mount.Seat: write it inside the one that you mean`,
		`"Axis": ^"-Y"`:               `.Axis is "-Y": give a number, or one of none, -X, X, Y`,
		`"Axis": ^"Y-"`:               `.Axis is "Y-": give a number, or one of`,
		`"Rest": ^"1 30s"`:            `.Rest is "1 30s": give a duration such as "1.5s"`,
		`"hp": 1, ^"Health": 2`:       ` has the duplicate key "Health"`,
		`"Luck": 1, ^"luck": 2`:       ` has the duplicate key "luck"`,
		`"Kit": {}, ^"Rope": 2`:       ` has "Rope", a field of Kit, which is also given whole at line 3`,
		`"Luck": ^"x", "Mount": null`: `.Kit.Talents.Luck is "x", where a whole number belongs`,
	} {
		file, place := mistake(`{"type": "Garrison", "value": {"List": [{` + fields + `}]}}`)
		wantError(t, loadError(t, s, file), save.ErrInvalid, place+"Garrison.List[0]"+want)
	}
}

func TestEditorsKeyBesideTheUsersIsUnknownAndNotADuplicate(t *testing.T) {
	for _, pair := range []string{`"__type": "Grid", "type": "%s"`, `"type": "%s", "__type": "Grid"`} {
		file := fmt.Appendf(nil, `{"objects": [{`+pair+`, "value": {"Direct": {`+pair+`}}}]}`, "Garrison", "tall")
		w, report := load(t, garrisonSchema(), file, save.AllowUnknown())
		if got := only[garrison](t, w).Direct.Type; got != "tall" || !slices.Equal(report.Dropped, []string{"Sentry.__type", "__type"}) {
			t.Errorf("got %q, having dropped %q", got, report.Dropped)
		}
		wantError(t, loadError(t, garrisonSchema(), file), save.ErrInvalid, `"__type" beside "type": remove it, or load with save.AllowUnknown`)
	}
}

func TestEditedSaveTakesTheFormsAndKeepsItsOwnStrings(t *testing.T) {
	w := newWorld(t, garrisonSchema())
	biota.Create(w, garrison{Direct: sentry{Metal: "tin", Rest: 77, Left: 1, Right: 2}})
	file := bytes.Replace(write(t, w, save.JSON()), []byte(`"Rest": 77`), []byte(`"Rest": "2m"`), 1)
	w, _ = load(t, garrisonSchema(), file)
	if got := only[garrison](t, w).Direct; !reflect.DeepEqual(got, sentry{Metal: "tin", Rest: 2 * time.Minute, Left: 1, Right: 2}) {
		t.Errorf("got %+v", got)
	}
	changed := garrisonSchema()
	biota.Register[Marker](changed, "Marker")
	wantError(t, loadError(t, changed, file), save.ErrInvalid, `Garrison.Direct.Rest is "2m"`, "load and save the file before you edit it")
}
