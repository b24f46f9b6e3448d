package plan

// Some types of the standard library look like plain data, but mean what they do only
// at one address: an interned value, a list whose elements point back at it. A deep
// copy of one is silently another value, and a save cannot bring the address back. So
// they are refused as state, each with its own remedy.
//
// Those that hold a function, a channel or an unsafe pointer would be refused anyway,
// and are here only for the remedy. What is not here is plain data, such as a
// sync.Mutex, an atomic.Int64, a big.Int or a bytes.Buffer.

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"strings"
	"time"
)

// sentinelType is what errors.New returns.
var sentinelType = reflect.TypeOf(errors.New(""))

// declaredIn returns the package that declared g's private fields, or else g. So it
// sees through a type that is defined from another package's.
func declaredIn(g reflect.Type) string {
	if g.Kind() == reflect.Struct {
		for f := range g.Fields() {
			if f.PkgPath != "" {
				return f.PkgPath
			}
		}
	}
	return g.PkgPath()
}

func definedFrom[T any](g reflect.Type) bool { return g.ConvertibleTo(reflect.TypeFor[T]()) }

func isInterned(g reflect.Type) bool { return g.Kind() == reflect.Struct && declaredIn(g) == "unique" }

// isIdentity reports whether g is a pointer to something that never changes and is told
// apart by its address. Its Kind is Refused, so that a copy keeps the pointer.
func isIdentity(g reflect.Type) bool {
	if g.Kind() != reflect.Pointer {
		return isInterned(g)
	}
	return g == sentinelType || g == reflect.TypeOf(reflect.TypeOf(0)) || definedFrom[*time.Location](g) || definedFrom[*runtime.Func](g)
}

// identityText returns the text that stands for an identity in a catalog's contents.
func identityText(v reflect.Value) (string, bool) {
	switch x := v.Interface().(type) {
	case error:
		return x.Error(), true
	case fmt.Stringer:
		return x.String(), true
	}
	return "", false
}

// identityRemedy says what to keep in place of g, or "" if g's address is not part of
// its meaning.
func identityRemedy(g reflect.Type) string {
	if g.Kind() == reflect.Pointer && isIdentity(g) {
		g = g.Elem()
	}
	if g.Kind() != reflect.Struct && g != reflect.TypeFor[reflect.Type]() {
		return ""
	}
	switch pkg := declaredIn(g); {
	case pkg == "net/netip":
		return "keep its text or its bytes, from String or MarshalBinary"
	case pkg == "unique":
		return "keep the value itself, or a biota.Def"
	case pkg == "weak":
		return "use a biota.Ref, which is weak"
	case pkg == "container/list" || pkg == "container/ring":
		return "keep the elements in a slice, or link objects by handles"
	case pkg == "reflect" && (g.Kind() == reflect.Interface || definedFrom[reflect.Value](g)), pkg == "syscall/js", definedFrom[runtime.Func](g):
		return "put it in a catalog and keep a biota.Def, or tag the field `biota:\"-\"`"
	case pkg == "sync/atomic" && strings.HasPrefix(g.Name(), "Pointer["):
		return "keep a plain pointer or a handle, since one goroutine changes a world"
	case pkg == "sync" && g.Name() == "Map":
		return "keep a plain map, since one goroutine changes a world"
	case definedFrom[strings.Builder](g):
		return "keep a string or a []byte"
	case definedFrom[time.Location](g):
		return "keep its name or its offset, or put it in a catalog and keep a biota.Def"
	case g == sentinelType.Elem():
		return "keep a code or a string, or put it in a catalog and keep a biota.Def"
	}
	return ""
}

func identityFault(g reflect.Type, remedy string) string {
	return fmt.Sprintf("a %s, whose meaning depends on an address that a copy or a save would lose: %s", g, remedy)
}
