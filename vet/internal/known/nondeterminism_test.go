package known

import (
	"go/types"
	"path"
	"strings"
	"testing"
)

func TestOnlyInputFunctionsOfEbitengineReadADevice(t *testing.T) {
	for _, c := range []struct {
		pkg, name string
		want      bool
	}{
		{ebitenPath, "IsKeyPressed", true},
		{ebitenPath, "StandardGamepadAxisValue", true},
		{ebitenPath + "/inpututil", "KeyPressDuration", true},
		{ebitenPath, "NewImage", false},
		{"game/input", "IsKeyPressed", false},
	} {
		fn := types.NewFunc(0, types.NewPackage(c.pkg, path.Base(c.pkg)), c.name, new(types.Signature))
		if problem, _ := Nondeterminism(fn); (problem != "") != c.want {
			t.Errorf("the problem with %s.%s is %q", c.pkg, c.name, problem)
		}
	}
}

// Package uuid came with Go 1.27, so the test module cannot import it.
func TestOnlyNewUUIDsAreRandom(t *testing.T) {
	for key, want := range map[string]bool{
		"uuid.New": true, "uuid.NewV4": true, "uuid.NewV7": true, "uuid.Parse": false, "uuid.Nil": false,
		googleUUID + "NewString": true, googleUUID + "NewSHA1": false, "game/uuid.New": false,
	} {
		pkg, name := strings.TrimSuffix(key, path.Ext(key)), path.Ext(key)[1:]
		fn := types.NewFunc(0, types.NewPackage(pkg, "uuid"), name, new(types.Signature))
		if problem, _ := Nondeterminism(fn); (problem != "") != want {
			t.Errorf("the problem with %s is %q", key, problem)
		}
	}
}
