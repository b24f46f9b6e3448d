package main

import "testing"

func TestShowCountsTypesAndFindsOwnersAndReferrers(t *testing.T) {
	saveFleet(t, "Ship", "rum")
	saveRun(t, "show b.biota", 0, "compressed binary save", "tick 1, 2 objects", `title: "rum"`, "Ship  object  1        2        1     65")
	saveRun(t, "show b.biota --json", 0, `"meta":{"title":"rum"}`, `"objects":2,"freeSlots":1`)
	saveRun(t, "show a.biota Ship#0", 0, `Name: "boat"`, "owners:\n  Ship#1.1.Boats[0]\nreferrers:\n  Ship#2.1.Foe\n")
	saveRun(t, "show b.biota Ship#1.1", 0, "Foe: Ship#2.1 (dead)", "owners:\n  the world\nreferrers: none")
	saveRun(t, "show a.biota Ship#0 --json", 0, `"owners":[{"object":"Ship#1.1","path":".Boats[0]"}]`, `"Name": "boat"`)
	saveRun(t, "show level.json Ship --schema a.biota", 0, "Hull: 9")
	saveRun(t, "show b.biota Ship#2", 2, "slot is empty")
	saveRun(t, "show b.biota Ship#1.7", 2, "holds Ship#1.1")
	saveRun(t, "show b.biota Ship", 2, "2 objects")
}
