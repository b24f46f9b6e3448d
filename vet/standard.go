package vet

import (
	"go/types"
	"slices"
	"strings"
)

// What the checks know of the standard library, whose source they do not study:
// its locks, pools and caches would drown out the game's own faults.

func isStandard(pkgPath, module string) bool {
	first, _, _ := strings.Cut(pkgPath, "/")
	return (module == "" || module == "std" || module == "cmd") && !strings.Contains(first, ".") && first != "command-line-arguments"
}

// writers are the functions, by package, that change what their first argument
// or receiver points at. Each is matched as a prefix of "Func" or "Method".
var writers = map[string][]string{
	"bytes":          {"Write", "Reset", "Truncate", "Read", "Next"},
	"container/heap": {"Init", "Push", "Pop", "Remove", "Fix"},
	"container/list": {"Init", "Push", "Insert", "Move", "Remove"},
	"maps":           {"Copy", "DeleteFunc", "Insert"},
	"slices":         {"Sort", "Reverse", "Delete", "Insert", "Replace", "Compact"},
	"sort":           {"Sort", "Stable", "Slice", "Ints", "Strings", "Float64s"},
	"sync":           {"Store", "Swap", "CompareAnd", "LoadOrStore", "LoadAndDelete", "Delete", "Clear"},
	"sync/atomic":    {"Add", "And", "Or", "Store", "Swap", "CompareAndSwap"},
}

var writesFirst = &effects{Writes: []part{{}}}

func standardEffects(fn *types.Func) *effects {
	pkg, name, method := pathOf(fn), fn.Name(), fn.Signature().Recv() != nil
	switch {
	case isRand(pkg) && method, pkg == "strings" && strings.HasPrefix(localName(fn), "Builder.Write"):
		return writesFirst
	case pkg == "slices" && name == "Values", pkg == "maps" && name == "Values":
		return &effects{Returns: []origin{{Kind: fromParam, Path: "0/0/", From: "[]/", Inner: true}}}
	case pkg == "slices" && (name == "All" || name == "Backward"):
		return &effects{Returns: []origin{{Kind: fromParam, Path: "0/1/", From: "[]/", Inner: true}}}
	case strings.Contains(name, "Sorted"), pkg == "bytes" && !method:
	case slices.ContainsFunc(writers[pkg], func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		return writesFirst
	}
	return new(effects)
}

func (c *call) onlyPrints() bool {
	return c.fn != nil && slices.Contains([]string{"fmt", "log", "testing"}, pathOf(c.fn))
}

func isRand(pkgPath string) bool { return pkgPath == "math/rand" || pkgPath == "math/rand/v2" }

// exactMath are the functions of package math whose results have one right answer.
var exactMath = []string{
	"Abs", "Ceil", "Copysign", "Dim", "FMA", "Float32bits", "Float32frombits", "Float64bits", "Float64frombits",
	"Floor", "Frexp", "Ilogb", "Inf", "IsInf", "IsNaN", "Ldexp", "Logb", "Max", "Min", "Mod", "Modf", "NaN",
	"Nextafter", "Nextafter32", "Pow10", "Remainder", "Round", "RoundToEven", "Signbit", "Sqrt", "Trunc",
}

// hazard says what is wrong with using fn in game logic, and how to mend it.
func hazard(fn *types.Func) (what, mend string) {
	pkg, name, method := pathOf(fn), localName(fn), fn.Signature().Recv() != nil
	shown := qualified(fn, name)
	switch key := funcKey(fn); {
	case key == "time.AfterFunc", key == "sync.WaitGroup.Go", key == "context.AfterFunc":
		return shown + " " + startsGoroutine, mendGoroutine
	case pkg == "time" && slices.Contains([]string{"Now", "Since", "Until", "After", "Tick", "NewTimer", "NewTicker"}, name):
		return shown + " reads the wall clock", "count ticks with w.Tick(), or pass the time in as an input"
	case isRand(pkg) && !method && !strings.HasPrefix(name, "New"), pkg == "crypto/rand" && !method, key == "hash/maphash.MakeSeed":
		return shown + " draws random numbers that differ on each run", "use w.Rand(), which is part of the world"
	case isRand(pkg) && (name == "Rand.NormFloat64" || name == "Rand.ExpFloat64" || name == "Zipf.Uint64"):
		return shown + " uses math.Exp and math.Log, which differ between machines", "add up a few uniform numbers, or use package fixed"
	case pkg == "math" && !slices.Contains(exactMath, name),
		pkg == "math/cmplx" && !slices.Contains([]string{"Conj", "Inf", "IsInf", "IsNaN", "NaN"}, name):
		return shown + " gives different results on different machines", "use package fixed, or only + - * / and math.Sqrt"
	case key == "sync.Map.Range", pkg == "reflect" && (name == "Value.MapKeys" || name == "Value.MapRange"):
		return shown + " " + followsMapOrder, "collect the keys and sort them"
	}
	return "", ""
}
