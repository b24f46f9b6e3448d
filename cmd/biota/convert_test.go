package main

import (
	"path/filepath"
	"testing"
)

func TestConvertToJSONAndBackGivesTheSameBytes(t *testing.T) {
	zoo, err := filepath.Abs("../../save/testdata/format1/zoo.biota")
	if err != nil {
		t.Fatal(err)
	}
	saveFleet(t, "Ship", "rum")
	saveText(t, "zoo.biota", saveContents(t, zoo))
	for _, name := range []string{"a.biota", "b.biota", "zoo.biota"} {
		saveRun(t, "convert "+name+" text.JSON", 0)
		saveRun(t, "convert text.JSON back", 0)
		if saveContents(t, "text.JSON")[0] != '{' || saveContents(t, "back") != saveContents(t, name) {
			t.Errorf("%s came back with other bytes", name)
		}
	}
	saveRun(t, "convert b.biota b.biota --compress=false", 0)
	saveRun(t, "show b.biota --json", 0, `"compressed":false`)
}

func TestFailedConvertLeavesItsOutputAlone(t *testing.T) {
	saveFleet(t, "Ship", "rum")
	before := saveContents(t, "a.biota")
	saveRun(t, "convert level.json a.biota", 2, "--schema")
	saveRun(t, "convert b.biota a.biota --to xml", 2, "json or binary")
	saveRun(t, "convert b.biota -", 2, "--to")
	if saveContents(t, "a.biota") != before {
		t.Error("a.biota changed")
	}
}
