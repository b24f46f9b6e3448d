package known

import (
	"go/types"

	"github.com/biota/biota/vet/internal/flow"
	"github.com/biota/biota/vet/internal/symbol"
)

// IsOwner reports whether t is a ptr.Shared or a ptr.NonNil, and not a pointer to one.
func IsOwner(t types.Type) bool {
	_, pointer := types.Unalias(t).(*types.Pointer)
	key := symbol.NamedKey(t)
	return !pointer && (key == PtrPath+".Shared" || key == PtrPath+".NonNil")
}

// ReturnsOwner reports whether fn is a function of package ptr whose first result is a new owner.
func ReturnsOwner(fn *types.Func) bool {
	results := fn.Signature().Results()
	return symbol.PkgPath(fn) == PtrPath && results.Len() > 0 && IsOwner(results.At(0).Type()) && fn.Name() != "Borrow"
}

// OwnerMethod returns the name of the method of Shared or NonNil that c calls, or "".
func OwnerMethod(c *flow.Call) string {
	if c != nil && c.Func != nil && c.Func.Signature().Recv() != nil && len(c.Operands) > 0 {
		if named := symbol.Named(c.Func.Signature().Recv().Type()); named != nil && IsOwner(named) {
			return c.Func.Name()
		}
	}
	return ""
}

// IsRelease reports whether a method of an owner releases it.
func IsRelease(method string) bool { return method == "Release" || method == "Close" }

// IsQuery reports whether a method of an owner only asks about its state, which is safe after a release.
func IsQuery(method string) bool { return method == "Valid" || method == "Count" || method == "Owners" }
