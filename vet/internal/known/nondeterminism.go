package known

import (
	"go/types"
	"slices"
	"strings"

	"github.com/biota/biota/vet/internal/symbol"
)

// Phrases that findings about calls share with findings about statements.
const (
	StartsGoroutine = "starts a goroutine, whose timing differs on each run"
	GoroutineAdvice = "do the work in the step itself, or outside it and pass the result in as an input"
	FollowsMapOrder = "follows map order, which differs on each run"
)

// exactMath are the functions of package math whose results have one right answer.
var exactMath = []string{
	"Abs", "Ceil", "Copysign", "Dim", "FMA", "Float32bits", "Float32frombits", "Float64bits", "Float64frombits",
	"Floor", "Frexp", "Ilogb", "Inf", "IsInf", "IsNaN", "Ldexp", "Logb", "Max", "Min", "Mod", "Modf", "NaN",
	"Nextafter", "Nextafter32", "Pow10", "Remainder", "Round", "RoundToEven", "Signbit", "Sqrt", "Trunc",
}

// Nondeterminism says what is wrong with using fn in game logic, and how to fix it.
// Both are empty if nothing is.
func Nondeterminism(fn *types.Func) (problem, advice string) {
	pkg, name, method := symbol.PkgPath(fn), symbol.LocalName(fn), fn.Signature().Recv() != nil
	shown := symbol.Qualified(fn, name)
	switch key := symbol.FuncKey(fn); {
	case key == "time.AfterFunc", key == "sync.WaitGroup.Go", key == "context.AfterFunc":
		return shown + " " + StartsGoroutine, GoroutineAdvice
	case pkg == "time" && slices.Contains([]string{"Now", "Since", "Until", "After", "Tick", "NewTimer", "NewTicker"}, name):
		return shown + " reads the wall clock", "count ticks with w.Tick(), or pass the time in as an input"
	case IsRand(pkg) && !method && !strings.HasPrefix(name, "New"), pkg == "crypto/rand" && !method, key == "hash/maphash.MakeSeed":
		return shown + " draws random numbers that differ on each run", "use w.Rand(), which is part of the world"
	case IsRand(pkg) && (name == "Rand.NormFloat64" || name == "Rand.ExpFloat64" || name == "Zipf.Uint64"):
		return shown + " uses math.Exp and math.Log, which differ between machines", "add up a few uniform numbers, or use package fixed"
	case pkg == "math" && !slices.Contains(exactMath, name),
		pkg == "math/cmplx" && !slices.Contains([]string{"Conj", "Inf", "IsInf", "IsNaN", "NaN"}, name):
		return shown + " gives different results on different machines", "use package fixed, or only + - * / and math.Sqrt"
	case key == "sync.Map.Range", pkg == "reflect" && (name == "Value.MapKeys" || name == "Value.MapRange"):
		return shown + " " + FollowsMapOrder, "collect the keys and sort them"
	case !method && readsDevice(pkg, name):
		return shown + " reads this machine's controls, which no replay or peer has", "read them outside the step, into the game's input"
	}
	return "", ""
}

const ebitenPath = "github.com/hajimehoshi/ebiten/v2"

var deviceWords = []string{"Pressed", "CursorPosition", "Wheel", "Gamepad", "Touch", "InputChars"}

// readsDevice reports whether a function is one of Ebitengine's for input.
func readsDevice(pkgPath, name string) bool {
	return pkgPath == ebitenPath+"/inpututil" ||
		pkgPath == ebitenPath && slices.ContainsFunc(deviceWords, func(word string) bool { return strings.Contains(name, word) })
}
