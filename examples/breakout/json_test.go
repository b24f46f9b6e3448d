package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/biota/biota"
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/play"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

const keepLevel = "levels/keep.json"

// lastLine plays without a window, and returns the tick and the checksum.
func lastLine(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := play.Main(game, append(args, "-headless"), &stdout, &stderr); code != 0 {
		t.Fatalf("%v: exit %d: %s", args, code, &stderr)
	}
	return regexp.MustCompile(`tick=.*`).FindString(stdout.String())
}

func contentsOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func loadLevel(t *testing.T, text string) *biota.World {
	t.Helper()
	w, err := biota.NewWorld(rules.Game.Schema)
	if err == nil {
		_, err = save.Read(strings.NewReader(text), w)
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestConvertedSavesHaveTheSameBytesAndPlayTheSame(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	run := func(name string, args ...string) {
		if out, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %v: %s", args, err, out)
		}
	}
	tool := in("biota.exe")
	run("go", "build", "-o", tool, "github.com/biota/biota/cmd/biota")

	lastLine(t, "-ticks", "600", "-save", in("a.biota"))
	run(tool, "convert", in("a.biota"), in("a.json"))
	run(tool, "convert", in("a.json"), in("b.biota"))
	if contentsOf(t, in("a.biota")) != contentsOf(t, in("b.biota")) {
		t.Error("to JSON and back gave other bytes")
	}
	if got, want := lastLine(t, "-load", in("a.json"), "-ticks", "900"), lastLine(t, "-ticks", "900"); got != want {
		t.Errorf("from the JSON: %s; without a break: %s", got, want)
	}

	run(tool, "convert", keepLevel, in("keep.biota"), "--schema", in("a.biota"))
	if got, want := lastLine(t, "-load", in("keep.biota"), "-ticks", "300"), lastLine(t, "-load", keepLevel, "-ticks", "300"); got != want {
		t.Errorf("the converted level: %s; the level: %s", got, want)
	}
}

func TestHandWrittenLevelPlaysToItsEnd(t *testing.T) {
	w := loadLevel(t, contentsOf(t, keepLevel))
	for ref, brick := range biota.All[rules.Brick](w).Read() {
		if brick.Points == 500 && (brick.Guard.Read(w).Color != "gold" || brick.Holds[0].Read(w).Prize != rules.Life) {
			t.Errorf("the boss's labels lead astray: %+v", brick)
		}
		if owners := w.RefCount(ref.ID()); (brick.Color == "orange") != (owners == 2) || owners == 0 {
			t.Errorf("%+v has %d owners", brick, owners)
		}
	}
	match := biota.Singleton[rules.Match](w)
	for match.Read(w).Phase != rules.Cleared {
		if w.Tick() > 30_000 || match.Read(w).Phase == rules.Over {
			t.Fatalf("the bot has not cleared the level: %+v", match.Read(w))
		}
		rules.Game.Step(w, []sim.Input[rules.Input]{{Value: rules.Bot(w, 0), Present: true}})
		w.EndTick()
	}
	if score := match.Read(w).Score; score < 950 {
		t.Errorf("the score is %d, less than the bricks are worth", score)
	}
}

func TestMisspeltPrizeIsAnErrorWithTheChoices(t *testing.T) {
	for _, typ := range []string{"Brick", "Capsule"} {
		_, err := save.Read(strings.NewReader(`{"objects": [{"type": "`+typ+`", "value": {"Prize": "lfie"}}]}`), loadLevel(t, `{"objects": []}`))
		if want := typ + `.Prize is "lfie": a prize is "wide", "split", "slow" or "life"`; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLevelTakesTheColorsAndSkiesThatHaveAPicture(t *testing.T) {
	wantChoices(t, "Brick", "Color", rules.Colors, brickColors)
	wantChoices(t, "Background", "Sky", rules.Skies, skies)
}

func wantChoices[Name ~string, Look any](t *testing.T, typ, field string, names []Name, looks map[Name]Look) {
	t.Helper()
	if drawn := slices.Sorted(maps.Keys(looks)); !slices.Equal(drawn, slices.Sorted(slices.Values(names))) {
		t.Errorf("a level may use %q, and there are pictures for %q", names, drawn)
	}
	level := func(name Name) string {
		return fmt.Sprintf(`{"objects": [{"type": %q, "value": {%q: %q}}]}`, typ, field, name)
	}
	for _, name := range names {
		loadLevel(t, level(name))
	}
	_, err := save.Read(strings.NewReader(level("bleu")), loadLevel(t, `{"objects": []}`))
	if want := fmt.Sprintf(`%s.%s is "bleu": give one of %q`, typ, field, names); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func asUTF16(text string, order binary.ByteOrder) string {
	var b bytes.Buffer
	_ = binary.Write(&b, order, utf16.Encode([]rune(text))) // a buffer takes everything
	return b.String()
}

func TestLevelAsPeopleSaveItLoadsLikeTheCleanOne(t *testing.T) {
	replace := func(text, pattern, with string) string {
		return regexp.MustCompile(pattern).ReplaceAllString(text, with)
	}
	written := contentsOf(t, keepLevel)
	clean := replace(written, `//.*`, "")
	want := loadLevel(t, clean).Checksum()
	for name, text := range map[string]string{
		"line comments":   written,
		"block comments":  strings.ReplaceAll(clean, `":`, "\" /* \"é\", ] */:"),
		"BOM":             "\ufeff" + written,
		"UTF-16LE":        asUTF16("\ufeff"+written, binary.LittleEndian),
		"UTF-16BE":        asUTF16("\ufeff"+written, binary.BigEndian),
		"UTF-16, no BOM":  asUTF16(written, binary.LittleEndian),
		"CRLF":            strings.ReplaceAll(written, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(written, "\n", "\r"),
		"trailing commas": replace(clean, `\s*[\]}]`, ",$0"),
		"key order":       replace(replace(clean, `("X": [\d.]+), ("Y": [\d.]+)`, "$2, $1"), `\{("type": "\w+"), (.*)\}`, "{$2, $1}"),
		"upper-case keys": regexp.MustCompile(`"\w+":`).ReplaceAllStringFunc(clean, strings.ToUpper),
		"lower-case keys": regexp.MustCompile(`"\w+":`).ReplaceAllStringFunc(clean, strings.ToLower),
		"3.0":             replace(clean, `(: \d+)([,}])`, "$1.0$2"),
		"quoted numbers":  replace(clean, `: ([\d.]+)`, `: "$1"`),
	} {
		t.Run(name, func(t *testing.T) {
			if text == clean {
				t.Fatal("the form changes nothing")
			}
			if got := loadLevel(t, text).Checksum(); got != want {
				t.Errorf("the checksum is %016x, not %016x", got, want)
			}
		})
	}
}
