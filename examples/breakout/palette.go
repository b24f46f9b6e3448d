package main

import (
	"github.com/biota/biota/examples/breakout/rules"
	"github.com/biota/biota/examples/internal/paint"
)

var (
	night  = paint.Hex(0x080a1c)
	slate  = paint.Hex(0x8b94c4)
	silver = paint.Hex(0xd5dcf5)
	ice    = paint.Hex(0x6fe9ff)
	rose   = paint.Hex(0xff4f9a)
	bronze = paint.Hex(0x5a3205)
	gold   = paint.Hex(0xffcf4d)
)

var brickColors = map[rules.Color]paint.Color{
	"pink":   paint.Hex(0xf646a8),
	"red":    paint.Hex(0xff4760),
	"orange": paint.Hex(0xff8a3a),
	"yellow": paint.Hex(0xf2d93f),
	"green":  paint.Hex(0x3fdc85),
	"cyan":   paint.Hex(0x2cd0ee),
	"blue":   paint.Hex(0x4583ff),
	"violet": paint.Hex(0x9d63ff),
	"steel":  paint.Hex(0x4d5682),
	"gold":   paint.Hex(0xffb81f),
}

var prizeLooks = map[rules.Prize]struct {
	label string
	color paint.Color
}{
	rules.Wide:  {"WIDE", brickColors["blue"]},
	rules.Split: {"SPLIT", brickColors["violet"]},
	rules.Slow:  {"SLOW", paint.Hex(0x1fb56a)},
	rules.Life:  {"LIFE", rose},
}

// sky is the colours of a background.
type sky struct{ zenith, middle, horizon, sun paint.Color }

var skies = map[rules.Sky]sky{
	"dusk":   {paint.Hex(0x090b26), paint.Hex(0x261456), paint.Hex(0xa62a7c), paint.Hex(0xffa257)},
	"ocean":  {paint.Hex(0x040c22), paint.Hex(0x0a2a58), paint.Hex(0x117c9e), paint.Hex(0x9af0e6)},
	"ember":  {paint.Hex(0x12061a), paint.Hex(0x3c0e30), paint.Hex(0xb53a26), paint.Hex(0xffc759)},
	"aurora": {paint.Hex(0x050d1e), paint.Hex(0x0c2e40), paint.Hex(0x168a68), paint.Hex(0xd2f58a)},
}
