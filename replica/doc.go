// Package replica runs a game on an authoritative server. The server alone runs the step.
// Each client gets the objects that it may see, under the server's own handles, and
// predicts only those that it controls.
//
// A [Game] adds four functions to a [sim.Game], and tags on fields say what travels:
//
//	`biota:"server"`         is never sent
//	`biota:"private"`        is sent only to a client that controls the object
//	`biota:"quantize=0.01"`  is sent to the others as the nearest multiple
//
// The game's backend lets a user in with [NewToken]. A [Server] and a [Client] have no
// socket, goroutine or clock of their own: call their Update in a loop, from the goroutine
// that uses their world. docs/replica.md is the guide.
package replica
