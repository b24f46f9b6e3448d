// Package rollback plays a sim.Game over a network. Each player sees their own
// input at once, the others' are guessed, and the world rolls back when a guess
// was wrong.
//
// A Session has no socket, goroutine or clock: it is given a transport, and does
// its work inside Update, which is told the time.
//
//   - To start, join or watch a match: [New], [Match], [NewKey], [Option].
//   - In each frame: [Session.Update], then [Session.Blend] to draw.
//   - For sound and effects: [Events], [ConfirmedEvents].
//   - For chat, and all else outside the simulation: [Session.Send], [Session.Messages].
//   - For who comes and goes: [Session.State], [Session.Notices],
//     [Session.PlayOn], [Session.Leave].
//   - When something is wrong: [Session.Stats], [Desync], [ErrRefused], [ErrTimeout].
package rollback
