package vet

import (
	"go/types"
	"path"
	"testing"
)

func TestOnlyEbitenginesInputCallsReadADevice(t *testing.T) {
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
		if what, _ := hazard(fn); (what != "") != c.want {
			t.Errorf("hazard of %s.%s is %q", c.pkg, c.name, what)
		}
	}
}
