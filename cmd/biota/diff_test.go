package main

import (
	"strings"
	"testing"
)

func TestDiffNamesEachFieldThatDiffers(t *testing.T) {
	saveFleet(t, "Ship", "rum")
	const want = `world(tick): 0 -> 1
Ship#1.1.Hull: 0 -> 3
Ship#1.1.Boats[1]: (absent) -> Ship#0.1
Ship#1.1.Cargo["rum"]: 1 -> (absent)
Ship#1.1.Cargo["salt"]: 2 -> 5
Ship#1.1.Cargo["tea"]: (absent) -> 6
Ship#2.1: {Name: "pirate", Hull: 0, Foe: Ship#0.1, Boats: nil, Cargo: nil} -> (absent)
`
	if got := saveRun(t, "diff a.biota b.biota", 1); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	saveRun(t, "diff a.biota b.biota --json", 1, `{"object":"Ship#1.1","path":".Hull","a":"0","b":"3"}`)
	saveRun(t, "diff a.biota a.biota --json", 0, "[]")
}

func TestDiffMatchesByNameAcrossSchemas(t *testing.T) {
	saveFleet(t, "Ship", "rum")
	text := saveRun(t, "convert a.biota - --to json", 0)
	text = strings.Replace(text, `"schema": [`, `"schema": [{"name": "Anchor", "type": "bool"},`, 1)
	saveText(t, "c.json", strings.Replace(text, `["Hull", "uint8"]`, `["Hull", "int64"]`, 1))
	if got := saveRun(t, "diff a.biota c.json", 1); got != "Anchor(type): (absent) -> object, version 1\n" {
		t.Errorf("got\n%s", got)
	}
}
