package save_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

const handWritten = `{"objects": [
  {"type": "Critter", "id": "ann", "value": {"Name": "Ann", "Pos": {"Y": 5}, "Target": "boss#2", "Bullets": ["shot", "kept"],
    "Forces": [{"type": "Wind"}, {"type": "Spring", "value": {"Rest": [1e0]}}], "Seen": {"ann": 3.0, "Critter#0": "4"}}},
  {"id": "Critter#0", "label": "boss#2", "value": {"name": "Boss", "health": 0}},
  {"type": "bullet", "label": "shot"},
  {"type": "Bullet", "label": "kept", "held": true}
]}`

func TestHandWrittenFileGetsSlotsDefaultsAndOwners(t *testing.T) {
	got := newWorld(t, zooSchema(), biota.Seed(3))
	report, err := save.Read(strings.NewReader(handWritten), got)
	if err != nil {
		t.Fatal(err)
	}
	want := newWorld(t, zooSchema(), biota.Seed(3))
	boss := biota.Create(want, Critter{Name: "Boss", Pos: Vec{1, 2}})
	ann := biota.Create(want, Critter{
		Name: "Ann", Pos: Vec{1, 5}, Health: 100, Target: boss,
		Bullets: []biota.Own[Bullet]{biota.CreateOwned(want, Bullet{}), biota.Create(want, Bullet{}).Own()},
		Forces:  []Force{Wind{Speed: 7}, &Spring{Rest: []float32{1}}},
	})
	ann.Write(want).Seen = map[biota.ID]uint8{ann.ID(): 3, boss.ID(): 4}
	wantSame(t, got, want)
	for _, line := range []string{"defaulted Critter.Pos.X\n", "defaulted Rules\n", "defaulted Spring.Next\n"} {
		if !strings.Contains(report.String(), line) {
			t.Errorf("the report lacks %q:\n%s", line, report)
		}
	}
}

func TestHandWrittenFileFollowsRenamesAndVersions(t *testing.T) {
	w, report := load(t, version3(), []byte(`{"versions": {"Sword": 1}, "objects": [
		{"type": "Hero", "label": "me", "value": {"hp": 4, "Luck": 1, "Sword": "blade"}},
		{"type": "Sword", "label": "blade", "value": {"Damage": 8, "Smith": "me"}},
		{"type": "Ghost", "value": {"Age": 1}}]}`), dropOld)
	hero := only[hero3](t, w)
	if blade := hero.Weapon.Read(w); hero.Life != 4 || blade.Dice != "1-8" || !blade.Smith.Alive(w) {
		t.Errorf("got %+v and %+v", hero, blade)
	}
	if !reflect.DeepEqual(report.Dropped, []string{"Adventurer.Luck", "Ghost"}) || len(report.Migrated) != 1 {
		t.Errorf("the report is\n%s", report)
	}
}

func TestSaveSurvivesAToolThatSortsKeysAndReadsNumbersAsFloats(t *testing.T) {
	var tree any
	if err := json.Unmarshal(write(t, zoo(t), save.JSON()), &tree); err != nil {
		t.Fatal(err)
	}
	text, _ := json.MarshalIndent(tree, "", "\t")
	w, report := load(t, zooSchema(), text)
	wantSame(t, w, zoo(t))
	if report.String() != "" {
		t.Errorf("the schema changed: %s", report)
	}
}

func TestOneChangedObjectChangesOneLine(t *testing.T) {
	w := zoo(t)
	before := bytes.Split(write(t, w, save.JSON()), []byte("\n"))
	bob, _ := critter(t, w, "Bob")
	bob.Write(w).Health++
	changed := 0
	for i, line := range bytes.Split(write(t, w, save.JSON()), []byte("\n")) {
		if !bytes.Equal(line, before[i]) {
			changed++
		}
	}
	if changed != 1 {
		t.Errorf("%d lines changed", changed)
	}
}

func TestMistakeGivesItsLineColumnPathAndCause(t *testing.T) {
	// Each is the third line of a file, with ^ where the mistake is.
	critter := func(fields string) string { return `{"type": "Critter", "value": {` + fields + `}}` }
	odds := func(fields string) string { return `{"type": "Odds", "value": {` + fields + `}}` }
	for line, want := range map[string]string{
		critter(`"Name": "é", /* ü */ "Seen": {"shot": ^300}`): `Critter.Seen["shot"] is 300, which does not fit in uint8: give 0 to 255`,
		critter(`"Health": 1, ^"health": 2`):                   `Critter has the duplicate key "health"`,
		critter(`"Seen": {"shot": 1, ^"Bullet#0": 2}`):         `Critter.Seen has the duplicate key`,
		critter(`"Target": ^"bos"`):                            `Critter.Target is the unknown label "bos"`,
		critter(`"Bullets": [null, ^"Shot"]`):                  `Critter.Bullets[1] is the unknown label "Shot": write it exactly, as "shot"`,
		critter(`"Target": ^"shot"`):                           `Critter.Target is "shot", a Bullet, but must lead to Critter`,
		critter(`"Target": ^"Critter#0.2"`):                    `Critter.Target is "Critter#0.2", which is neither among the objects nor in "free"`,
		`{"id": ^"Critter#0.0"}`:                               `the object lacks the key "type", and "Critter#0.0" does not give one`,
		critter(`"Health": ^2.5`):                              `Critter.Health is 2.5, which is not a whole number`,
		critter(`"Health": ^"1,000"`):                          `Critter.Health is "1,000", where a whole number belongs`,
		critter(`"Health": ^010`):                              `Critter.Health is 010, where a plain decimal`,
		critter(`"Health": ^null`):                             `Critter.Health is null, where a whole number belongs`,
		critter(`"Health": ^1e999999999`):                      `Critter.Health is 1e999999999`,
		critter(`"Pos": {"X": ^1e39}`):                         `Critter.Pos.X is 1e39, which does not fit in float32`,
		critter(`"Pos": ^[1, 2, 3]`):                           `Critter.Pos has 3 items: give 2, for X, Y`,
		critter(`"Name": ^Ann`):                                `Critter.Name is Ann, where text in double quotes belongs`,
		critter(`"Name": ^"\ud800"`):                           `Critter.Name has a \u escape`,
		critter(`"Name": "C:^\games"`):                         `this is not an escape`,
		critter("\"Name\": \"caf^\xe9 noir\""):                 `the text is not valid Unicode`,
		critter(`"Health": 1 ^"Name": ""`):                     `'"' stands where a comma or } belongs`,
		critter(`^'Health': 1`):                                `'\'' stands where a key in double quotes belongs`,
		critter(`"Forces": [{"type": ^"Bullet"}]`):             `Critter.Forces[0] cannot hold this Bullet, only *Spring, Wind, *Wind`,
		odds(`"Smalls": ^[1]`):                                 `Odds.Smalls has 1 items, and must have 4`,
		odds(`"When": [^"01/02/2024"]`):                        `Odds.When[0] is "01/02/2024", where a time with its zone`,
		odds(`"Largest": ^18446744073709551616`):               `Odds.Largest is 18446744073709551616, which does not fit in uint64`,
		`{"type": "Marker", "label": ^"shot"}`:                 `the object has the duplicate label "shot", as that at line 2`,
		`{"type": "Marker", ^"Pos": 1}`:                        `the object has the unknown key "Pos": use type, id, label, held, value`,
		`{"type": "Marker", "id": ^"Bullet#4.1"}`:              `the object has the type "Marker" but the id`,
		`{"id": "Marker#1"}, ^{"id": "Marker#1.2"}`:            `the object takes slot 1 of Marker`,
		`{"type": "Rules"}, ^{"type": "Rules"}`:                `the object is a second Rules`,
		`{"type": ^"Wind"}`:                                    `the object is a Wind, a value type`,
		`^{"value": {}}`:                                       `the object lacks the key "type"`,
		`^<<<<<<< HEAD`:                                        `this is the mark of a merge conflict`,
	} {
		file, place := mistake(line)
		wantError(t, loadError(t, zooSchema(), file), save.ErrInvalid, place+want)
	}

	for line, want := range map[string]string{
		critter(`^"Helth": 1`): `Critter has no field "Helth", but Name, Pos, Health`,
		`{"type": ^"Dragon"}`:  `the object has the type "Dragon", and the schema has only Bullet, Critter`,
	} {
		file, place := mistake(line)
		wantError(t, loadError(t, zooSchema(), file), save.ErrSchema, place+want)
		if _, report := load(t, zooSchema(), file, save.AllowUnknown()); len(report.Dropped) != 1 {
			t.Errorf("AllowUnknown reported %q", report)
		}
	}
}

func mistake(line string) (file []byte, place string) {
	before, after, _ := strings.Cut(line, "^")
	return []byte("{\"objects\": [\r\n{\"type\": \"Bullet\", \"label\": \"shot\"},\r\n" + before + after + "]}"),
		fmt.Sprintf("save: line 3, column %d: ", len([]rune(before))+1)
}

func TestKeyThatCouldMeanTwoFieldsIsAMistake(t *testing.T) {
	type twins struct{ Size, size int8 }
	s := biota.NewSchema()
	biota.Register[twins](s, "T")
	if w, _ := load(t, s, []byte(`{"objects": [{"type": "T", "value": {"size": 1, "Size": 2}}]}`)); only[twins](t, w) != (twins{Size: 2, size: 1}) {
		t.Errorf("got %+v", only[twins](t, w))
	}
	wantError(t, loadError(t, s, []byte(`{"objects": [{"type": "T", "value": {"SIZE": 1}}]}`)), save.ErrInvalid, "could mean Size or size")
}

func TestArrayOfNoLengthTakesNoItems(t *testing.T) {
	s := biota.NewSchema()
	biota.Register[box[[0]int8]](s, "T")
	wantError(t, loadError(t, s, []byte(`{"objects": [{"type": "T", "value": {"F": [1]}}]}`)), save.ErrInvalid, "T.F has 1 items, and must have 0")
}

func TestTimeMayBeSpelledAsOtherToolsDo(t *testing.T) {
	w, _ := load(t, zooSchema(), []byte(`{"objects": [{"type": "Odds", "value": {"When": ["1970-01-01T02:00:09+0200", "1970-01-01 00:00:09z"]}}]}`))
	if when := only[Odds](t, w).When; when[0].Unix() != 9 || when[1].Unix() != 9 {
		t.Errorf("got %v", when)
	}
}

func TestJSONLoadsInThreeTimesItsSize(t *testing.T) {
	w := newWorld(t, zooSchema())
	for i := range 4000 {
		biota.Create(w, Critter{Name: "one of many", Pos: Vec{float32(i) / 7, 0.1}})
	}
	file := write(t, w, save.JSON())
	got, _ := load(t, zooSchema(), file, save.MaxBytes(int64(len(file))*3))
	wantSame(t, got, w)
	wantError(t, loadError(t, zooSchema(), file, save.MaxBytes(int64(len(file)))), save.ErrTooLarge)
}

func TestDefaultIsNotReadAsAnOlderVersionOfItsPart(t *testing.T) {
	type length struct{ Cm int32 }
	type plank struct {
		Size   length
		Spares map[string][]*length
		Grain  any
		Nails  int8
	}
	schema := func(d plank) *biota.Schema {
		s := biota.NewSchema()
		biota.Register[plank](s, "Plank", biota.Default(d))
		biota.RegisterValue[Vec](s, "Vec")
		biota.RegisterValue[length](s, "Length", biota.Version(2), biota.Migrate(1, func(m box[int8]) length { return length{100 * int32(m.F)} }))
		return s
	}
	file := []byte(`{"versions": {"Length": 1}, "objects": [{"type": "Plank", "value": {"Size": {"F": 2}}}]}`)
	want := plank{Spares: map[string][]*length{"oak": {nil, {}}}, Grain: Vec{1, 2}, Nails: 9}
	w, _ := load(t, schema(want), file)
	if want.Size.Cm = 200; !reflect.DeepEqual(only[plank](t, w), want) {
		t.Errorf("got %+v", only[plank](t, w))
	}
	wantError(t, loadError(t, schema(plank{Size: length{5}}), file), save.ErrSchema, "the Default of Plank sets a Length")
}

func TestReportEscapesControlCharactersFromAFile(t *testing.T) {
	file := `{"objects": [{"type": "Marker", "value": {"\u001b[2J\n": 1}}, {"type": "\u202e"}]}`
	_, report := load(t, zooSchema(), []byte(file), save.AllowUnknown())
	if want := []string{`Marker.\u001b[2J\u000a`, `\u202e`}; !reflect.DeepEqual(report.Dropped, want) {
		t.Errorf("got %q, want %q", report.Dropped, want)
	}
}
