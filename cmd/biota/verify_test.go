package main

import "testing"

func TestVerifySaysWhatOnlyTheGameCanCheck(t *testing.T) {
	saveFleet(t, "Ship", "rum")
	saveRun(t, "verify level.json --schema a.biota", 0, "ok: a save with 1 object", "only the game can check what its strings say")

	const forms = `{"$schema": "", "objects": [{"type": "Ship", "value": {"//": "",
		"Hull": "sturdy",
		"hp": 3`
	saveText(t, "forms.json", forms+`}}]}`)
	saveRun(t, "verify forms.json --schema a.biota", 2, "2 places cannot be checked without the game",
		`line 2, column 11: Ship.Hull is "sturdy"`, `line 3, column 3: Ship has no field "hp", but Name, Hull`)
	saveRun(t, "convert forms.json out.biota --schema a.biota", 1, "line 3, column 3", "only the game")

	saveText(t, "wrong.json", forms+`, "Foe": "nobody"}}]}`)
	saveRun(t, "verify wrong.json --schema a.biota", 1, `unknown label "nobody"`)
}
