package compat

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"reflect"
	"testing"
	"time"
	"unique"

	"github.com/biota/biota"
	"github.com/biota/biota/fixed"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/save"
	"github.com/biota/biota/sim"
)

// The files in this folder are of the game below, so neither its types, its entries nor
// its rules may change.
const catalogsFolder = "testdata/catalogs/"

// Dish has every kind of contents.
type Dish struct {
	Price  int
	Weight float32
	Heat   fixed.Num
	Since  time.Time
	Side   biota.Def[Dish]
	Icon   biota.Def[Icon]
	Tags   []string
	Sizes  [2]uint16
	Odds   map[float64]*int8
	Extras []any
	Serve  func()
	Cache  chan int `biota:"-"`
}

type Icon struct{ Load chan int }

type Spice int8

type Sauce struct{ Thick bool }

type Order struct {
	Dish  biota.Def[Dish]
	Count int8
}

type Kitchen struct {
	Last    biota.Def[Dish]
	Icon    biota.Def[Icon]
	Served  map[biota.Def[Dish]]int32
	Takings int64
}

func kitchenGame() (game sim.Game[Order], orders [][]sim.Input[Order]) {
	dishes, icons := biota.NewCatalog[Dish]("Dishes"), biota.NewCatalog[Icon]("Icons", biota.NamesOnly())
	rice := dishes.Add("rice", Dish{Price: 2})
	curry := dishes.Add("curry", Dish{
		Price: 9, Weight: 0.25, Heat: fixed.MustParse("1.5"), Since: time.Unix(1e9, 5), Side: rice, Icon: icons.Add("bowl", Icon{}),
		Tags: []string{"hot", ""}, Sizes: [2]uint16{1, 300}, Odds: map[float64]*int8{0.5: new(int8(3)), -1: nil}, Serve: func() {},
		Extras: []any{nil, Spice(4), &Sauce{true}, []int{}, unique.Make("mild"), time.UTC, reflect.TypeFor[Spice](), io.EOF, icons},
	})
	dishes.Alias("pilaf", rice)

	s := biota.NewSchema()
	biota.RegisterCatalog(s, dishes)
	biota.RegisterCatalog(s, icons)
	biota.RegisterValue[Sauce](s, "Sauce")
	biota.RegisterSingleton[Kitchen](s, "Kitchen", biota.Default(Kitchen{Last: rice, Served: map[biota.Def[Dish]]int32{}}))
	for n := range 20 {
		orders = append(orders, []sim.Input[Order]{{Value: Order{[]biota.Def[Dish]{rice, curry, {}}[n%3], int8(n)}, Present: true}})
	}
	return sim.Game[Order]{Name: "kitchen", Version: 1, Schema: s, Step: func(w *biota.World, inputs []sim.Input[Order]) {
		k, order := biota.Singleton[Kitchen](w).Write(w), inputs[0].Value
		k.Last = order.Dish
		k.Served[order.Dish] += int32(order.Count)
		if dish := order.Dish.Get(); dish != nil {
			k.Icon, k.Takings = dish.Icon, k.Takings+int64(dish.Price)
		}
	}}, orders
}

const kitchenChecksum uint64 = 0x84a27af016e4309f

func TestFormat2ReplayPlays(t *testing.T) {
	file, err := replay.Open(catalogsFolder + "kitchen.replay")
	must(t, err)
	defer file.Close()
	must(t, file.Verify())
	if got := maps.Collect(file.Catalogs()); file.Format() != 2 || !maps.Equal(got, map[string]uint64{"Dishes": 0x6720de5a09bdd069, "Icons": 0x2c6f1d1f1760ea70}) {
		t.Errorf("it has format %d and the catalogs %x", file.Format(), got)
	}
	game, orders := kitchenGame()
	w, err := game.NewWorld(1)
	must(t, err)
	player, err := replay.NewPlayer(file, game, w) // which compares every hash in the header with this build's
	must(t, err)
	for n, want := range orders {
		if must(t, player.Step()); player.Inputs()[0] != want[0] {
			t.Fatalf("tick %d has the input %v, want %v", n, player.Inputs(), want)
		}
	}
	if err := player.Step(); !errors.Is(err, io.EOF) {
		t.Errorf("after the last tick: %v", err)
	}
	wantChecksum(t, w, kitchenChecksum)
}

func TestSavesWithDefsLoadAndAreWrittenByteForByte(t *testing.T) {
	game, _ := kitchenGame()
	for name, format := range map[string]save.Option{"kitchen.biota": {}, "kitchen.json": save.JSON()} {
		w, err := game.NewWorld(1)
		must(t, err)
		_, err = save.ReadFile(catalogsFolder+name, w)
		must(t, err)
		wantChecksum(t, w, kitchenChecksum)
		var written bytes.Buffer
		if must(t, save.Write(&written, w, format)); !bytes.Equal(written.Bytes(), readFile(t, catalogsFolder+name)) {
			t.Errorf("the same world no longer gives the bytes of %s", name)
		}
	}
}
