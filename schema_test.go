package biota_test

import (
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/biota/biota"
	"github.com/biota/biota/ptr"
)

type (
	wrongHook struct{}
	Left      struct{}
	Right     struct{}
	BothHooks struct {
		Left
		Right
	}
	deeplyHidden struct{ BothHooks }
	mendedHooks  struct{ BothHooks }
	oneHook      struct{ Left }
	selfOwning   struct{ Next biota.Own[selfOwning] }
	moteOwner    struct{ Parts []Part }
	petOwner     struct{ Pet biota.AnyOwn[Weighed] }
	ownTexture   ptr.Shared[int]
	moteRef      biota.Ref[Mote]
)

func (*wrongHook) OnDestroy(*biota.World)            {}
func (*Left) OnCreate(w *biota.World, _ biota.ID)    { biota.Emit(w, "left") }
func (*Right) OnCreate(*biota.World, biota.ID)       {}
func (*mendedHooks) OnCreate(*biota.World, biota.ID) {}

// with registers T as Thing beside the types that the model test uses.
func with[T any](opts ...biota.TypeOption) *biota.Schema {
	s := modelSchema()
	biota.Register[T](s, "Thing", opts...)
	return s
}

func ranked[T any](rank, moteRank int) *biota.Schema {
	s := biota.NewSchema()
	biota.Register[T](s, "Thing", biota.Rank(rank))
	biota.Register[Mote](s, "Mote", biota.Rank(moteRank))
	biota.RegisterValue[Crate](s, "Crate")
	return s
}

func TestNewWorldRefusesWithThePathAndTheRemedy(t *testing.T) {
	type inner struct{ F func() }
	type texture struct{ Image ptr.Shared[int] }
	twice := with[struct{}]()
	biota.RegisterValue[int](twice, "Thing")
	identity := func(v int) int { return v }

	for name, c := range map[string]struct {
		schema *biota.Schema
		want   []string
	}{
		"func":             {with[struct{ In []map[int]*inner }](), []string{"Thing.In[][].F is a func()", `biota:"-"`}},
		"chan":             {with[struct{ C chan int }](), []string{"Thing.C is a chan int"}},
		"unsafe pointer":   {with[struct{ P [2]unsafe.Pointer }](), []string{"Thing.P[] is a unsafe.Pointer"}},
		"world":            {with[struct{ W *biota.World }](), []string{"Thing.W is a biota.World", `biota:"-"`}},
		"object pointer":   {with[struct{ M []*Mote }](), []string{"Thing.M[] is a Go pointer to the object type Mote", "biota.Ref[biota_test.Mote]"}},
		"unknown target":   {with[struct{ R biota.Own[Item] }](), []string{"Thing.R", "biota.Register[biota_test.Item]"}},
		"value target":     {with[struct{ R biota.Ref[Crate] }](), []string{"Thing.R", "value type Crate"}},
		"Ref of interface": {with[struct{ R biota.Ref[Weighed] }](), []string{"Thing.R", "biota.Any"}},
		"Any of struct":    {with[struct{ R biota.Any[Mote] }](), []string{"Thing.R", "biota.Ref"}},
		"float key":        {with[struct{ M map[[2]float32]int }](), []string{"Thing.M", "a float"}},
		"pointer key":      {with[struct{ M map[struct{ P *int }]int }](), []string{"Thing.M", "a pointer"}},
		"interface key":    {with[struct{ M map[any]int }](), []string{"Thing.M", "an interface"}},
		"time key":         {with[struct{ M map[time.Time]int }](), []string{"Thing.M", "time.Time"}},
		"pointer type":     {with[*Item](), []string{"Thing is registered as *biota_test.Item"}},
		"duplicate name":   {twice, []string{"Thing is a duplicate name"}},
		"duplicate type":   {with[Mote](), []string{"register each type once"}},
		"duplicate Was":    {with[int](biota.Was("Node")), []string{"Node is a duplicate name"}},
		"empty name":       {with[int](biota.Was("")), []string{`has the name ""`}},
		"owns own rank":    {ranked[selfOwning](1, 2), []string{"Thing.Next owns Thing, whose rank 1 is not above 1"}},
		"owns in a value":  {ranked[moteOwner](2, 1), []string{"Thing.Parts[].(Crate).Mote owns Mote", "weak handle"}},
		"owns by AnyOwn":   {ranked[petOwner](2, 2), []string{"Thing.Pet owns Mote"}},
		"owns unranked":    {with[petOwner](biota.Rank(1)), []string{"Thing.Pet owns Node, which has no rank"}},
		"foreign Default":  {with[int](biota.Default(Mote{})), []string{"Thing has a Default for another type, biota_test.Mote"}},
		"bad Default":      {with[[]any](biota.Default([]any{1.5})), []string{"default of Thing[0]", "RegisterValue[float64]"}},
		"foreign Migrate":  {with[uint](biota.Version(2), biota.Migrate(1, identity)), []string{"Thing has a Migrate for another type"}},
		"future Migrate":   {with[int](biota.Migrate(1, identity)), []string{"migrates from version 1", "biota.Version"}},
		"Migrate twice":    {with[int](biota.Version(2), biota.Migrate(1, identity), biota.Migrate(1, identity)), []string{"two migrations"}},
		"version 0":        {with[int](biota.Version(0)), []string{"count from 1"}},
		"dropped but kept": {with[struct{ A int }](biota.Dropped("A")), []string{"Thing.A", "biota.Dropped"}},
		"dropped and renamed": {with[struct {
			B int `biota:"was=A"`
		}](biota.Dropped("A")), []string{"Thing.B is tagged was=A, which is in biota.Dropped"}},
		"wrong hook":       {with[wrongHook](), []string{"Thing has a method OnDestroy with the wrong signature", "self biota.ID"}},
		"hidden hook":      {with[BothHooks](), []string{"Thing hides the OnCreate of Left and Right"}},
		"deep hidden hook": {with[deeplyHidden](), []string{"Thing hides the OnCreate of Left and Right"}},
		"ptr owner":        {with[struct{ T []texture }](), []string{"Thing.T[].Image is a ptr.Shared", "ptr.Cache"}},
		"ptr counted":      {with[struct{ ptr.Counted }](), []string{"Thing.Counted is a ptr.Counted"}},
		"defined ptr owner": {with[struct {
			T ownTexture `biota:"-"`
		}](), []string{"Thing.T is a biota_test.ownTexture", "ptr.Cache"}},
		"ptr weak": {with[struct{ W ptr.Weak[int] }](), []string{"Thing.W is a ptr.Weak[int]", `biota:"-"`}},
		"skipped ptr owner": {with[struct {
			T map[int]texture   `biota:"-"`
			N *ptr.NonNil[bool] `biota:"-"`
		}](), []string{"Thing.T[].Image is a ptr.Shared", "Thing.N is a ptr.NonNil"}},
		"tags": {with[struct {
			A int     `biota:"lrep"`
			B float32 `biota:"lerp=-1"`
			C string  `biota:"lerp"`
			D int     `biota:"angle"`
			E int     `biota:"was=A"`
			F int     `biota:"-,lerp"`
		}](), []string{`Thing.A has the unknown tag "lrep"`, `Thing.B has the tag "lerp=-1"`, "Thing.C is a string", "Thing.D is a int", "Thing.E is tagged was=A", "Thing.F has the tag"}},
		"wire tags": {with[struct {
			A float32 `biota:"quantize=0"`
			B string  `biota:"quantize=1"`
			C int     `biota:"server,private"`
			D int     `biota:"-,server"`
			E map[struct {
				Key int `biota:"private"`
			}]bool
		}](), []string{`Thing.A has the tag "quantize=0"`, "Thing.B is a string, which has no number to quantize", "Thing.C has the tag", "Thing.D has the tag", "Thing.E has a key with"}},
	} {
		t.Run(name, func(t *testing.T) {
			w, err := biota.NewWorld(c.schema)
			fails(t, err, c.want...)
			equal(t, w, nil)
		})
	}
}

func TestRegisteringAPointerIsNotBlamedOnItsHooks(t *testing.T) {
	_, err := biota.NewWorld(with[*Item]())
	fails(t, err, "registered as *biota_test.Item")
	equal(t, strings.Contains(err.Error(), "signature"), false)
}

func TestNewWorldReportsEveryFaultAtOnce(t *testing.T) {
	s := with[struct {
		A func()
		B chan int
	}]()
	biota.Register[wrongHook](s, "Hooked")
	_, err := biota.NewWorld(s)
	fails(t, err, "Thing.A", "Thing.B", "Hooked")
	equal(t, strings.Count(err.Error(), "\n"), 2)
}

func TestNewWorldAcceptsWhatIsSafe(t *testing.T) {
	type tree struct{ Kids map[string][]*tree }
	worldOf(t, ranked[moteOwner](1, 2))
	worldOf(t, with[mendedHooks]())
	worldOf(t, with[struct {
		_     [0]func()
		F     func()                  `biota:"-"`
		M     *Mote                   `biota:"-"`
		W     ptr.Weak[int]           `biota:"-"`
		Cache *ptr.Cache[string, int] `biota:"-"`
		Tree  tree
		Keys  map[struct {
			R  moteRef
			ID biota.ID
		}]time.Time
	}]())
}

func TestAnEmbeddedHookRuns(t *testing.T) {
	w := worldWith[oneHook](t)
	biota.Create(w, oneHook{})
	w.EndTick()
	for e := range biota.Events[string](w) {
		equal(t, e, "left")
		return
	}
	t.Fatal("the hook did not run")
}

func TestTheOrderOfRegistrationChangesNothing(t *testing.T) {
	a, b := biota.NewSchema(), biota.NewSchema()
	biota.Register[Item](a, "Item")
	biota.Register[Mote](a, "Mote")
	biota.Register[Mote](b, "Mote")
	biota.Register[Item](b, "Item")
	wa, wb := worldOf(t, a), worldOf(t, b)
	equal(t, biota.Create(wa, Mote{A: 1}), biota.Create(wb, Mote{A: 1}))
	equal(t, wa.Checksum(), wb.Checksum())
}

func TestWorldsDoNotShareADefault(t *testing.T) {
	s, start := biota.NewSchema(), []int{1}
	biota.RegisterSingleton[[]int](s, "List", biota.Default(start))
	start[0] = 2
	a := worldOf(t, s)
	(*biota.Singleton[[]int](a).Write(a))[0] = 3
	b := worldOf(t, s)
	equalSlices(t, *biota.Singleton[[]int](b).Read(b), 1)
}
