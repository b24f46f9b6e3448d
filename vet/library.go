package vet

import (
	"go/types"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
)

// What the checks know of biota's own API.

const (
	biotaPath = "github.com/biota/biota"
	ptrPath   = biotaPath + "/ptr"
	simPath   = biotaPath + "/sim"
	savePath  = biotaPath + "/save"

	worldKey = biotaPath + ".World"
	gameKey  = simPath + ".Game"
)

var libraryDirs = []string{
	"biotatest", "fixed", "inspect", "internal", "ptr", "replay", "rollback", "save", "sim", "transport", "vet",
}

func isLibrary(pkgPath string) bool {
	rest, ok := strings.CutPrefix(pkgPath, biotaPath+"/")
	dir, _, _ := strings.Cut(rest, "/")
	return pkgPath == biotaPath || ok && slices.Contains(libraryDirs, dir)
}

// lookups are the calls that give a pointer to an object, with the path to it
// from their results. An iterator counts as holding the values that it yields.
var lookups = map[string]struct {
	kind originKind
	path flow.Path
}{
	"Ref.Read": {fromRead, "0/"}, "Ref.At": {fromRead, "0/"}, "Ref.Write": {fromWrite, "0/"},
	"Own.Read": {fromRead, "0/"}, "Own.At": {fromRead, "0/"}, "Own.Write": {fromWrite, "0/"},
	"Any.Read": {fromRead, "0/"}, "Any.At": {fromRead, "0/"}, "Any.Write": {fromWrite, "0/"},
	"AnyOwn.Read": {fromRead, "0/"}, "AnyOwn.At": {fromRead, "0/"}, "AnyOwn.Write": {fromWrite, "0/"},
	"Table.Read": {fromRead, "0/1/"}, "Table.Write": {fromWrite, "0/1/"},
	"View.Read": {fromRead, "0/1/"}, "View.Write": {fromWrite, "0/1/"},
	"Table.ReadSpans": {fromRead, "0/0/"}, "Table.WriteSpans": {fromWrite, "0/0/"},
}

// makers are the calls that give out the next free handle.
var makers = []string{"Create", "CreateOwned", "Build", "Spawn"}

// boundaries are the calls, by package, that end the life of such pointers. Each
// acts on the worlds among its arguments or, if there are none, on one it holds.
var boundaries = map[string][]string{
	biotaPath: {
		"World.Sweep", "World.EndTick", "World.Collect", "World.Snapshot", "World.Restore", "World.Predict",
		"World.Clone", "World.Checksum", "World.Merge", "World.Interpolate", "World.Reset", "Diff",
	},
	savePath: {"Write", "WriteFile", "Read", "ReadFile"},
	simPath:  {"Game.Advance", "History.Record", "History.Rewind"},
	biotaPath + "/replay": {
		"Capture", "Create", "NewRecorder", "Recorder.Advance", "Recorder.Close",
		"NewPlayer", "Player.Step", "Player.Seek", "Player.Update", "Player.Interpolate",
	},
	biotaPath + "/rollback": {"Session.Update"},
	biotaPath + "/inspect":  {"Inspector.Poll"},
}

func libraryEffects(fn *types.Func) *effects {
	e, name := new(effects), localName(fn)
	var worlds []string
	for i, v := range parameters(fn.Signature()) {
		if namedKey(v.Type()) == worldKey {
			worlds = append(worlds, paramWorld(i))
		}
	}
	if slices.Contains(boundaries[pathOf(fn)], name) {
		if worlds == nil {
			worlds = []string{unknownWorld}
		}
		for _, w := range worlds {
			e.Crosses = append(e.Crosses, boundary{World: w, Name: fn.Name()})
		}
	}
	switch pathOf(fn) {
	case biotaPath:
		if l, ok := lookups[name]; ok {
			// With no world among the arguments, the receiver is a table of one.
			world := append(worlds, paramWorld(0))[0]
			if fn.Name() == "At" {
				world = unknownWorld
			}
			e.Returns = []origin{{Kind: l.kind, Path: l.path, Name: fn.Name(), World: world}}
		}
		if name == "Table.Build" {
			e.Passes = []origin{{Kind: fromWrite, Path: "1/0/", Name: fn.Name(), World: paramWorld(0)}}
		}
	case ptrPath:
		results := fn.Signature().Results()
		e.Gives = results.Len() > 0 && isOwner(results.At(0).Type()) && fn.Name() != "Borrow"
	}
	return e
}

// parameters lists the receiver, if any, and then the parameters.
func parameters(sig *types.Signature) []*types.Var {
	vars := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		return slices.Insert(vars, 0, sig.Recv())
	}
	return vars
}

func isOwner(t types.Type) bool {
	_, pointer := types.Unalias(t).(*types.Pointer)
	key := namedKey(t)
	return !pointer && (key == ptrPath+".Shared" || key == ptrPath+".NonNil")
}

// isLogic reports whether f is a step or a hook, going by its signature.
func isLogic(f *flow.Func) bool {
	params := f.Sig.Params()
	if params.Len() != 2 || f.Sig.Results().Len() != 0 || namedKey(params.At(0).Type()) != worldKey {
		return false
	}
	if inputs, ok := params.At(1).Type().Underlying().(*types.Slice); ok {
		return namedKey(inputs.Elem()) == simPath+".Input"
	}
	return f.Sig.Recv() != nil && (f.Obj.Name() == "OnCreate" || f.Obj.Name() == "OnDestroy")
}
