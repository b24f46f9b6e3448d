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
	StepKey  = GameKey + ".Step"
	SetupKey = GameKey + ".Setup"

	MenuSetupKey = BiotaPath + "/play.Menu.Setup"
	OverKey      = BiotaPath + "/play.Rollback.Over"
)

// IsContainer reports whether t is a Grid, List or Map, and not a pointer to one.
func IsContainer(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && symbol.PkgPath(named.Obj()) == BiotaPath && slices.Contains([]string{"Grid", "List", "Map"}, named.Obj().Name())
}

// API describes one of biota's functions, methods or generic types.
type API struct {
	// Boundary is set if a call invalidates pointers to objects. It acts on the
	// worlds among its arguments or, if there are none, on one that it holds.
	Boundary bool
	// Ends is what a boundary ends that only the caller of a step may end.
	Ends Ending
	// Writes is set if a method changes its receiver.
	Writes bool
	// Runs is the kind of game logic that its func argument is.
	Runs Logic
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
	// InCatalog is set if it points at a catalog's entry, and not at an object.
	InCatalog bool
}

// An Ending is what a boundary brings to an end.
type Ending uint8

// The endings. The zero Ending is that of any other boundary.
const (
	EndsTick      Ending = iota + 1
	EndsSnapshots        // by replacing the contents of its first world
)

// Logic is a kind of game logic that is passed to biota as a func.
type Logic uint8

// The kinds of logic. The zero Logic is none.
const (
	IndexFunc Logic = iota + 1
	ParallelBody
)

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
	endsTick  = API{Boundary: true, Ends: EndsTick}
	replaces  = API{Boundary: true, Ends: EndsSnapshots}
	changes   = API{Writes: true}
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

		"Table.ReadParallel":  {Runs: ParallelBody, Callback: Pointer{Path: "1/2/"}},
		"Table.WriteParallel": {Runs: ParallelBody, Callback: Pointer{Path: "1/1/", Writable: true}},

		"Grid.Set": changes, "Map.Set": changes, "Map.Delete": changes,
		"List.Set": changes, "List.Push": changes, "List.Pop": changes, "List.PopFront": changes,

		"Catalog.Add": changes, "Catalog.Alias": changes,
		"Def.Get": {Returns: Pointer{Path: "0/", InCatalog: true}},

		"IndexOf": {Runs: IndexFunc, Callback: Pointer{Path: "0/0/"}, TypeArg: NeedsStored, Counterpart: "IndexAs"},
		"IndexAs": {Runs: IndexFunc, Callback: Pointer{Path: "0/0/"}, TypeArg: NeedsInterface, Counterpart: "IndexOf"},

		"Create":      {Creates: true, TypeArg: NeedsObject},
		"CreateOwned": {Creates: true, TypeArg: NeedsObject},
		"Spawn":       {Creates: true, TypeArg: NeedsObject},
		"Singleton":   {TypeArg: NeedsSingleton},
		"RefOf":       {TypeArg: NeedsStored},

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

		"World.Sweep": boundary, "World.EndTick": endsTick, "World.Collect": boundary, "World.Snapshot": boundary,
		"World.Restore": boundary, "World.Predict": boundary, "World.Clone": boundary, "World.Checksum": boundary,
		"World.Merge": boundary, "World.Interpolate": boundary, "World.Reset": replaces, "Diff": boundary,
		"World.Patch": boundary, "World.Apply": boundary, "World.CopyFrom": replaces,
	},
	BiotaPath + "/save": {
		"Write": boundary, "WriteFile": boundary, "Read": replaces, "ReadFile": replaces, "OpenLog": replaces, "Log.Commit": boundary,
	},
	BiotaPath + "/space": {
		"IndexOf": {Runs: IndexFunc, Callback: Pointer{Path: "0/0/"}, TypeArg: NeedsStored},
		"IndexAs": {Runs: IndexFunc, Callback: Pointer{Path: "0/0/"}, TypeArg: NeedsInterface},
	},
	SimPath: {
		"Game.Advance": endsTick, "History.Record": boundary, "History.Rewind": boundary, "History.Forward": boundary,
		"History.Ahead": boundary,
	},
	BiotaPath + "/replay": {
		"Capture": boundary, "Create": boundary, "NewRecorder": boundary, "Recorder.Advance": boundary, "Recorder.Close": boundary,
		"NewPlayer": boundary, "Player.Step": boundary, "Player.Seek": boundary, "Player.Update": boundary, "Player.Interpolate": boundary,
	},
	BiotaPath + "/play": {
		"Session.Update": boundary, "Session.Draw": boundary, "Session.QuickSave": boundary, "Session.QuickLoad": boundary, "Session.Close": boundary,
		"Local.Step": boundary, "Playback.Seek": boundary,
	},
	BiotaPath + "/play/ebitengine": {"Window.Update": boundary, "Window.Draw": boundary, "Window.Close": boundary},
	BiotaPath + "/replica": {
		"NewServer": boundary, "Server.Update": boundary, "Server.Close": boundary, "Client.Update": boundary, "Client.Draw": boundary,
	},
	BiotaPath + "/rollback": {"Session.Update": boundary},
	BiotaPath + "/inspect":  {"Inspector.Poll": boundary},
}

// Func describes fn. It returns the zero API if nothing is known of it.
func Func(fn *types.Func) API { return apis[symbol.PkgPath(fn)][symbol.LocalName(fn)] }

// TakesTypeArg reports whether obj is a generic function or type that [Generic] describes.
func TakesTypeArg(obj types.Object) bool { return apis[symbol.PkgPath(obj)][obj.Name()].TypeArg != 0 }

// Generic describes the generic function or type of package biota that has this name.
// One of that name in another package needs the same of its type argument.
func Generic(name string) API { return apis[BiotaPath][name] }

var libraryDirs = []string{
	"biotatest", "fixed", "inspect", "internal", "play", "ptr", "replay", "replica", "rollback", "save", "sim", "space", "transport", "vet",
}

// IsBiota reports whether a package is part of the library. Its examples and commands are not.
func IsBiota(pkgPath string) bool {
	rest, ok := strings.CutPrefix(pkgPath, BiotaPath+"/")
	dir, _, _ := strings.Cut(rest, "/")
	return pkgPath == BiotaPath || ok && slices.Contains(libraryDirs, dir)
}

// Destroys reports whether c destroys an object.
func Destroys(c *flow.Call) bool {
	return c.Func != nil && symbol.PkgPath(c.Func) == BiotaPath && strings.HasPrefix(c.Func.Name(), "Destroy")
}

// IsStep reports whether f has a step's signature.
func IsStep(f *flow.Func) bool {
	if !takesWorldAndOneMore(f) {
		return false
	}
	inputs, ok := f.Sig.Params().At(1).Type().Underlying().(*types.Slice)
	return ok && symbol.NamedKey(inputs.Elem()) == SimPath+".Input"
}

// IsHook reports whether f is the hook of this name, such as "OnLoad".
func IsHook(f *flow.Func, name string) bool {
	return takesWorldAndOneMore(f) && f.Sig.Recv() != nil && f.Obj.Name() == name
}

func takesWorldAndOneMore(f *flow.Func) bool {
	params := f.Sig.Params()
	return params.Len() == 2 && f.Sig.Results().Len() == 0 && symbol.NamedKey(params.At(0).Type()) == WorldKey
}
