// Package known holds what the checks know of code that they do not analyze: biota
// itself, the standard library and Ebitengine. A new fact about one of biota's
// functions is a row, or a field of [API], in this file.
package known

import (
	"go/types"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/symbol"
)

// The import paths and symbol keys that the checks refer to.
const (
	BiotaPath = "github.com/biota/biota"
	PtrPath   = BiotaPath + "/ptr"
	SimPath   = BiotaPath + "/sim"

	WorldKey = BiotaPath + ".World"
	GameKey  = SimPath + ".Game"
)

// LogicFields are the keys of the struct fields that hold a game's logic.
var LogicFields = []string{GameKey + ".Step", GameKey + ".Setup"}

// API describes one of biota's functions, methods or generic types.
type API struct {
	// Boundary is set if a call invalidates pointers to objects. It acts on the
	// worlds among its arguments or, if there are none, on one that it holds.
	Boundary bool
	// Returns is the pointer to an object among its results. An iterator counts
	// as holding the values that it yields.
	Returns Pointer
	// Callback is the pointer to an object that it passes to a func parameter.
	Callback Pointer
	// Creates is set if a call takes the next free handle, so that the order of calls shows.
	Creates bool
	// TypeArg is what it does with its first type argument.
	TypeArg Role
	// Counterpart does the same job for an interface where this takes an object
	// type, or the reverse.
	Counterpart string
}

// A Pointer describes a pointer to an object that biota gives out. The zero Pointer is none.
type Pointer struct {
	// Path leads to the pointer. Its steps are indexes: of a result or a
	// parameter, and then of an iterator's value or a callback's argument.
	Path     flow.Path
	Writable bool
	// InSnapshot is set if the object is in a snapshot, and not in a world among the arguments.
	InSnapshot bool
}

// A Role is what one of biota's generic functions or types does with its type argument.
type Role uint8

// The roles. The zero Role is that of anything else.
const (
	NeedsStored Role = iota + 1 // an object or a singleton
	NeedsObject
	NeedsSingleton
	NeedsInterface
	RegistersObject
	RegistersSingleton
	RegistersValue
)

// Registers reports whether r adds the type to a schema.
func (r Role) Registers() bool { return r >= RegistersObject }

var (
	boundary  = API{Boundary: true}
	read      = API{Returns: Pointer{Path: "0/"}}
	write     = API{Returns: Pointer{Path: "0/", Writable: true}}
	at        = API{Returns: Pointer{Path: "0/", InSnapshot: true}}
	readLoop  = API{Returns: Pointer{Path: "0/1/"}}
	writeLoop = API{Returns: Pointer{Path: "0/1/", Writable: true}}
)

// apis is keyed by import path, and then by "Name" or "Type.Method".
var apis = map[string]map[string]API{
	BiotaPath: {
		"Ref.Read": read, "Ref.Write": write, "Ref.At": at,
		"Own.Read": read, "Own.Write": write, "Own.At": at,
		"Any.Read": read, "Any.Write": write, "Any.At": at,
		"AnyOwn.Read": read, "AnyOwn.Write": write, "AnyOwn.At": at,
		"Table.Read": readLoop, "Table.Write": writeLoop,
		"View.Read": readLoop, "View.Write": writeLoop,

		"Table.ReadSpans":  {Returns: Pointer{Path: "0/0/"}},
		"Table.WriteSpans": {Returns: Pointer{Path: "0/0/", Writable: true}},
		"Table.Build":      {Creates: true, Callback: Pointer{Path: "1/0/", Writable: true}},
		"Table.Create":     {Creates: true},

		"Create":      {Creates: true, TypeArg: NeedsObject},
		"CreateOwned": {Creates: true, TypeArg: NeedsObject},
		"Spawn":       {Creates: true, TypeArg: NeedsObject},
		"Singleton":   {TypeArg: NeedsSingleton},

		"All":    {TypeArg: NeedsStored, Counterpart: "AllAs"},
		"Cast":   {TypeArg: NeedsStored, Counterpart: "As"},
		"Ref":    {TypeArg: NeedsStored, Counterpart: "Any"},
		"Own":    {TypeArg: NeedsStored, Counterpart: "AnyOwn"},
		"Table":  {TypeArg: NeedsStored, Counterpart: "View"},
		"AllAs":  {TypeArg: NeedsInterface, Counterpart: "All"},
		"As":     {TypeArg: NeedsInterface, Counterpart: "Cast"},
		"Any":    {TypeArg: NeedsInterface, Counterpart: "Ref"},
		"AnyOwn": {TypeArg: NeedsInterface, Counterpart: "Own"},
		"View":   {TypeArg: NeedsInterface, Counterpart: "Table"},

		"Register":          {TypeArg: RegistersObject},
		"RegisterSingleton": {TypeArg: RegistersSingleton},
		"RegisterValue":     {TypeArg: RegistersValue},

		"World.Sweep": boundary, "World.EndTick": boundary, "World.Collect": boundary, "World.Snapshot": boundary,
		"World.Restore": boundary, "World.Predict": boundary, "World.Clone": boundary, "World.Checksum": boundary,
		"World.Merge": boundary, "World.Interpolate": boundary, "World.Reset": boundary, "Diff": boundary,
	},
	BiotaPath + "/save": {"Write": boundary, "WriteFile": boundary, "Read": boundary, "ReadFile": boundary},
	SimPath:             {"Game.Advance": boundary, "History.Record": boundary, "History.Rewind": boundary},
	BiotaPath + "/replay": {
		"Capture": boundary, "Create": boundary, "NewRecorder": boundary, "Recorder.Advance": boundary, "Recorder.Close": boundary,
		"NewPlayer": boundary, "Player.Step": boundary, "Player.Seek": boundary, "Player.Update": boundary, "Player.Interpolate": boundary,
	},
	BiotaPath + "/rollback": {"Session.Update": boundary},
	BiotaPath + "/inspect":  {"Inspector.Poll": boundary},
}

// Func describes fn. It returns the zero API if nothing is known of it.
func Func(fn *types.Func) API { return apis[symbol.PkgPath(fn)][symbol.LocalName(fn)] }

// Generic describes the generic function or type of package biota that has this name.
func Generic(name string) API { return apis[BiotaPath][name] }

var libraryDirs = []string{
	"biotatest", "fixed", "inspect", "internal", "ptr", "replay", "rollback", "save", "sim", "transport", "vet",
}

// IsBiota reports whether a package is part of the library. Its examples and commands are not.
func IsBiota(pkgPath string) bool {
	rest, ok := strings.CutPrefix(pkgPath, BiotaPath+"/")
	dir, _, _ := strings.Cut(rest, "/")
	return pkgPath == BiotaPath || ok && slices.Contains(libraryDirs, dir)
}

// IsGameLogic reports whether f is a step or a hook, going by its signature.
func IsGameLogic(f *flow.Func) bool {
	params := f.Sig.Params()
	if params.Len() != 2 || f.Sig.Results().Len() != 0 || symbol.NamedKey(params.At(0).Type()) != WorldKey {
		return false
	}
	if inputs, ok := params.At(1).Type().Underlying().(*types.Slice); ok {
		return symbol.NamedKey(inputs.Elem()) == SimPath+".Input"
	}
	return f.Sig.Recv() != nil && (f.Obj.Name() == "OnCreate" || f.Obj.Name() == "OnDestroy")
}
