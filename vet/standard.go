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
