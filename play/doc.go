// Package play is the game loop, for any engine or none. A game writes its loop, its
// drawing and its sound once, and the same code serves local play, a replay and a
// network match. Package play/ebitengine puts it in a window.
//
//   - To describe a game: [Game].
//   - To start: [Parse] reads the flags into [Options], and [Open] makes a [Session] of those.
//   - In each frame: [Session.Update], then [Events] for sound, then [Session.Draw].
//   - To pause, rewind and seek: [Session.Local], [Session.Playback].
//   - To meet by invite: [Rollback], [Menu], [Session.Lobby].
//   - With no window: [Main], [Headless].
//   - To advance the world in some other way: [Driver], [Game.Connect].
package play
