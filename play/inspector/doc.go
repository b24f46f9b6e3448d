// Package inspector gives a game of package play the flag -inspect, which shows its world
// in a web browser. It is a package of its own, so that a game without it is smaller.
//
//	game.Inspector = inspector.Serve[Input]
//
// A game in a browser cannot listen, so there this package is empty but for an error.
package inspector
