// Package ai has hazards, but no game logic of its own to report them in.
package ai

import (
	"time"

	"game/ai/dice"
)

type Brain interface{ Think() int }

type Hasty struct{}

func (Hasty) Think() int { return time.Now().Second() }

// Dreamer has a Think method, but is no Brain.
type Dreamer struct{}

func (Dreamer) Think() float64 { return float64(time.Now().Second()) }

func Roll() int { return dice.Roll() }

func Uptime(start time.Time) time.Duration { return time.Since(start) }

func Logged() {
	//biota:ignore the time only goes to the log
	println(time.Now().Unix())
}

var Mood int
