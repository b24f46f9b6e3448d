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

const (
	drawsRandomNumbers = " draws random numbers that differ on each run"
	randomAdvice       = "use w.Rand(), which is part of the world"
)

// exactMath are the functions of package math whose results have one right answer.
var exactMath = []string{
	"Abs", "Ceil", "Copysign", "Dim", "FMA", "Float32bits", "Float32frombits", "Float64bits", "Float64frombits",
	"Floor", "Frexp", "Ilogb", "Inf", "IsInf", "IsNaN", "Ldexp", "Logb", "Max", "Min", "Mod", "Modf", "NaN",
	"Nextafter", "Nextafter32", "Pow10", "Remainder", "Round", "RoundToEven", "Signbit", "Sqrt", "Trunc",
}

// machineFacts are the functions and variables that describe the machine or the process.
var machineFacts = []string{
	"os.Args", "os.Environ", "os.ExpandEnv", "os.Getenv", "os.Getpid", "os.Getppid", "os.Getuid", "os.Getwd", "os.Hostname", "os.LookupEnv",
	"runtime.GOMAXPROCS", "runtime.NumCPU", "runtime.NumGoroutine",
}

// randomSources are those outside math/rand and crypto/rand. Package uuid came with Go 1.27.
var randomSources = []string{
	"hash/maphash.MakeSeed", "uuid.New", "uuid.NewV4", "uuid.NewV7",
	googleUUID + "New", googleUUID + "NewString", googleUUID + "NewRandom", googleUUID + "NewUUID", googleUUID + "NewV6", googleUUID + "NewV7",
}

const googleUUID = "github.com/google/uuid."

// Nondeterminism says what is wrong with using a function or a package's variable in
// game logic, and how to fix it. Both are empty if nothing is.
func Nondeterminism(obj types.Object) (problem, advice string) {
	fn, isFunc := obj.(*types.Func)
	if v, isVar := obj.(*types.Var); isVar && v.Kind() == types.PackageVar || isFunc && fn.Signature().Recv() == nil {
		switch key, shown := symbol.Key(obj), symbol.Qualified(obj, obj.Name()); {
		case symbol.PkgPath(obj) == "crypto/rand", slices.Contains(randomSources, key):
			return shown + drawsRandomNumbers, randomAdvice
		case slices.Contains(machineFacts, key):
			return shown + " describes this machine or process, which no replay or peer has", "keep the setting in the world, or pass it in as an input"
		case key == "time.Local", key == "time.LoadLocation":
			return shown + " depends on this machine's time zones", "use time.UTC or time.FixedZone"
		}
	}
	if !isFunc {
		return "", ""
	}
	pkg, name, method := symbol.PkgPath(fn), symbol.LocalName(fn), fn.Signature().Recv() != nil
	shown := symbol.Qualified(fn, name)
	switch key := symbol.FuncKey(fn); {
	case key == "time.AfterFunc", key == "sync.WaitGroup.Go", key == "context.AfterFunc":
		return shown + " " + StartsGoroutine, GoroutineAdvice
	case pkg == "time" && slices.Contains([]string{"Now", "Since", "Until", "After", "Tick", "NewTimer", "NewTicker"}, name):
		return shown + " reads the wall clock", "count ticks with w.Tick(), or pass the time in as an input"
	case IsRand(pkg) && !method && !strings.HasPrefix(name, "New"):
		return shown + drawsRandomNumbers, randomAdvice
	case key == "hash/maphash.Hash.Sum64", key == "hash/maphash.Hash.Sum":
		return shown + " gives another hash in each process", "use hash/fnv"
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
