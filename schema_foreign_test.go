package biota_test

import (
	"bytes"
	"container/list"
	"container/ring"
	"database/sql"
	"image"
	"io"
	"math/big"
	"math/rand/v2"
	"net"
	"net/netip"
	"net/url"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"text/template"
	"time"
	"unique"
	"weak"

	"github.com/klauspost/compress/zstd"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

type holding[T any] struct{ F T }

// faultsOf returns the lines of NewWorld's error for a type with one field of type T.
func faultsOf[T any]() []string {
	_, err := biota.NewWorld(with[holding[T]]())
	if err == nil {
		return nil
	}
	return strings.Split(err.Error(), "\n")
}

func TestTypesThatDependOnAnAddressAreRefusedOnceWithTheirRemedy(t *testing.T) {
	type word unique.Handle[string]
	type host netip.Addr
	for _, c := range []struct {
		faults []string
		want   string
		remedy string
	}{
		{faultsOf[netip.Addr](), "Thing.F is a netip.Addr", "its text"},
		{faultsOf[*netip.Prefix](), "Thing.F is a netip.Prefix", "its text"},
		{faultsOf[[]netip.AddrPort](), "Thing.F[] is a netip.AddrPort", "its text"},
		{faultsOf[host](), "Thing.F is a biota_test.host", "its text"},
		{faultsOf[unique.Handle[string]](), "Thing.F is a unique.Handle[string]", "the value itself"},
		{faultsOf[word](), "Thing.F is a biota_test.word", "the value itself"},
		{faultsOf[map[unique.Handle[int]]bool](), "Thing.F has a key", "key it by"},
		{faultsOf[weak.Pointer[int]](), "Thing.F is a weak.Pointer[int]", "biota.Ref"},
		{faultsOf[*time.Location](), "Thing.F is a *time.Location", "its name"},
		{faultsOf[time.Location](), "Thing.F is a time.Location", "its name"},
		{faultsOf[reflect.Type](), "Thing.F is a reflect.Type", "catalog"},
		{faultsOf[reflect.Value](), "Thing.F is a reflect.Value", "catalog"},
		{faultsOf[*runtime.Func](), "Thing.F is a *runtime.Func", "catalog"},
		{faultsOf[*list.List](), "Thing.F is a list.List", "slice"},
		{faultsOf[*list.Element](), "Thing.F is a list.Element", "slice"},
		{faultsOf[*ring.Ring](), "Thing.F is a ring.Ring", "slice"},
		{faultsOf[strings.Builder](), "Thing.F is a strings.Builder", "a string"},
		{faultsOf[atomic.Pointer[int]](), "Thing.F is a atomic.Pointer[int]", "plain pointer"},
		{faultsOf[sync.Map](), "Thing.F is a sync.Map", "plain map"},
		{faultsOf[reflect.StructField](), "Thing.F holds a reflect.StructField", "a reflect.Type inside"},
	} {
		if len(c.faults) != 1 {
			t.Errorf("for %s the faults are %q", c.want, c.faults)
			continue
		}
		contains(t, c.faults[0], c.want, c.remedy)
	}
}

func TestCopyKeepsWhatIsToldApartByItsAddress(t *testing.T) {
	type all struct {
		Addr  netip.Addr
		Word  unique.Handle[string]
		Zone  *time.Location
		Type  reflect.Type
		Error error
	}
	v := all{netip.MustParseAddr("127.0.0.1"), unique.Make("orc"), time.Local, reflect.TypeFor[int](), io.EOF}
	equal(t, biota.Copy([]all{v})[0] == v, true)
}

func TestSentinelErrorIsAFaultWithARemedyThatCanBeFollowed(t *testing.T) {
	w := worldWith[holding[error]](t)
	panics(t, func() { biota.Create(w, holding[error]{io.EOF}) }, "Thing.F holds a *errors.errorString", "keep a code")
}

func TestPlainDataOfTheStandardLibraryIsState(t *testing.T) {
	type plain struct {
		Lock   sync.Mutex
		Shared sync.RWMutex
		Once   sync.Once
		Group  sync.WaitGroup
		Count  atomic.Int64
		Value  atomic.Value
		Big    big.Int
		Dice   rand.PCG
		IP     net.IP
		URL    url.URL
		Box    image.Rectangle
		Text   bytes.Buffer
		Reader strings.Reader
		Error  error
	}
	w, loaded := worldWith[plain](t), worldWith[plain](t)
	r := biota.Create(w, plain{IP: net.IPv4(127, 0, 0, 1), Dice: *rand.NewPCG(1, 2)})
	p := r.Write(w)
	p.Once.Do(func() {})
	p.Count.Store(7)
	p.Big.Lsh(big.NewInt(1), 100)
	p.Text.WriteString("hello")
	var file bytes.Buffer
	succeeds(t, save.Write(&file, w))
	_, err := save.Read(&file, loaded)
	succeeds(t, err)
	equal(t, loaded.Checksum(), w.Checksum())
	p = r.Write(loaded)
	p.Once.Do(func() { t.Error("the Once ran again") })
	equal(t, p.Count.Load(), 7)
	equal(t, p.Big.BitLen(), 101)
	equal(t, p.Dice.Uint64(), rand.NewPCG(1, 2).Uint64())
	equal(t, p.IP.String()+p.Text.String(), "127.0.0.1hello")
}

func TestAnotherModulesTypeGivesOneErrorAtTheLastFieldThatTheGameOwns(t *testing.T) {
	type look struct {
		Front, Back *zstd.Decoder
		Pages       map[string]*template.Template
		Log         struct{ File *os.File }
		Draw        func()
	}
	faults := faultsOf[[]look]()
	want := []string{
		"Thing.F[].Front holds a zstd.Decoder", "Thing.F[].Back holds a zstd.Decoder", "Thing.F[].Pages[] holds a template.Template",
		"Thing.F[].Log.File holds a os.File", "Thing.F[].Draw is a func()",
	}
	if len(faults) != len(want) {
		t.Fatalf("the faults are:\n%s", strings.Join(faults, "\n"))
	}
	for i := range want {
		contains(t, faults[i], want[i], `biota:"-"`)
	}
	contains(t, faults[0], "catalog")
}

func TestTheGamesOwnFieldIsNamedInsideAnotherModulesGenericType(t *testing.T) {
	type task struct{ Run func() }
	faults := faultsOf[sql.Null[task]]()
	equal(t, len(faults), 1)
	contains(t, faults[0], "Thing.F.V.Run is a func()")
}
