package inspector_test

import (
	"os"

	"github.com/biota/biota"
	"github.com/biota/biota/play"
	"github.com/biota/biota/play/inspector"
	"github.com/biota/biota/sim"
)

// Started with -inspect :7777, this program prints the URL of its inspector.
func ExampleServe() {
	type Weather struct{ Wind int32 }
	schema := biota.NewSchema()
	biota.RegisterSingleton[Weather](schema, "Weather")
	rules := sim.Game[bool]{Name: "weather", Schema: schema, Step: func(w *biota.World, _ []sim.Input[bool]) {
		biota.Singleton[Weather](w).Write(w).Wind += w.Rand().Int32N(3) - 1
	}}

	game := play.Game[bool]{Rules: rules, Inspector: inspector.Serve[bool]}
	os.Exit(play.Main(game, os.Args[1:], os.Stdout, os.Stderr))
}
