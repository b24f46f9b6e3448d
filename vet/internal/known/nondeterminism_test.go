package known

import (
	"go/types"
	"path"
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
