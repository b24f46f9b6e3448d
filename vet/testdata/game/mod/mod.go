// Package mod adds a Brain that package logic cannot see.
package mod

import "time"

type Lazy struct{}

func (Lazy) Think() int { return time.Now().Minute() }
