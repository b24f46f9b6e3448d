package rules

import (
	"slices"
	"strings"
	"unicode"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
)

const columns = 13

// levels are played in turn, over and over. A letter is a brick of the first of Colors
// that starts with it, and a capital takes two hits. K is the key that guards each #, and
// a | hangs from the brick above it.
var levels = [...]struct {
	sky  Sky
	rows []string
}{
	{"dusk", []string{
		"PPPPP###PPPPP",
		"rrrrrr#rrrrrr",
		"ooooooooooooo",
		"yyyyyyKyyyyyy",
		"ggggggggggggg",
		"ccCcccccccCcc",
		"..|..bbb..|..",
		"..|...b...|..",
		"..|.......|..",
	}},
	{"ocean", []string{
		"...c.....c...",
		"....c...c....",
		"...ggggggg...",
		"..gg#ggg#gg..",
		".GgggggggggG.",
		".|.bbbKbbb.|.",
		".|.B.....B.|.",
		"....vv.vv....",
	}},
	{"ember", []string{
		"......K......",
		".....yyy.....",
		"....ooooo....",
		"...rrr#rrr...",
		"..ppp###ppp..",
		".VvVvv#vvVvV.",
		".|.|.....|.|.",
		".|.|.....|.|.",
		".|.........|.",
	}},
	{"aurora", []string{
		"V.B.C.p.C.B.V",
		"|.|.|...|.|.|",
		"|.|.|ggg|.|.|",
		"|.|.ggGgg.|.|",
		"|.yyyy#yyyy.|",
		".ooo##K##ooo.",
		"..RRRRRRRRR..",
		"....ppppp....",
	}},
}

var prizes = []Prize{Wide, Wide, Wide, Wide, Split, Split, Split, Split, Split, Slow, Slow, Life}

func layOut(w *biota.World, number int32) {
	level := levels[uint32(number-1)%uint32(len(levels))]
	biota.Create(w, Background{Sky: level.sky})

	var key biota.Ref[Brick]
	var guarded []biota.Ref[Brick]
	var above [columns]biota.Ref[Brick]
	for row, letters := range level.rows {
		for column, letter := range letters {
			if letter == '.' {
				continue
			}
			brick := brickFor(letter)
			brick.Pos = fixed.Vec2{X: Width/2 + fixed.FromInt(65*(column-columns/2)), Y: fixed.FromInt(100 + 31*row)}
			if w.Rand().IntN(8) == 0 {
				brick.Prize = prizes[w.Rand().IntN(len(prizes))]
			}

			ref := biota.Create(w, brick)
			switch letter {
			case 'K':
				key = ref
			case '#':
				guarded = append(guarded, ref)
			case '|':
				holder := above[column].Write(w)
				holder.Holds = append(holder.Holds, ref.Own())
				ref.Disown(w) // from now on only its holder keeps it alive
			}
			above[column] = ref
		}
	}
	for _, ref := range guarded {
		ref.Write(w).Guard = key
	}
}

func brickFor(letter rune) Brick {
	switch letter {
	case 'K':
		return Brick{Color: "gold", Hits: 1, Points: 50}
	case '#':
		return Brick{Color: "steel", Hits: 1, Points: 30}
	case '|':
		return newBrick("violet")
	}
	initial := string(unicode.ToLower(letter))
	brick := newBrick(Colors[slices.IndexFunc(Colors, func(c Color) bool { return strings.HasPrefix(string(c), initial) })])
	if unicode.IsUpper(letter) {
		brick.Hits, brick.Points = 2, 20
	}
	return brick
}
