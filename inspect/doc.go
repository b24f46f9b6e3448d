// Package inspect shows a world in a web browser: its types, objects, owners and
// history. The page is embedded, and needs no network.
//
//	in := inspect.New(w)
//	url, err := in.Listen("localhost:7777")
//	// Print url. Then, once a frame and between ticks:
//	in.Poll()
//
// [Controls] adds pausing and stepping, [History] the past, [Plot] figures of the
// game's own, and [ReadOnly] suits a network match. [Seats] shows a server's world
// as one client sees it. [Open] serves files instead of a world.
package inspect

// To read the source, start with source.go, which gives a live world, a snapshot and
// a file one interface, and value.go, which does the same for the values in them.
// handler.go lists the requests, and each has a file. They reach the world only
// through queue.go, and walk a large container only through large.go.
