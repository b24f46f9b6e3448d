// Package replay records a [sim.Game] as it is played, and plays it back.
//
// A replay holds the starting state, the inputs of every tick, periodic checksums,
// and keyframes: complete states, as binary saves, from which a seek starts. It
// is written as the game runs, so after a crash it plays up to the last flush.
//
//   - To record, call [Create], and [Recorder.Advance] in place of the game's Advance.
//   - To record ticks that the world has already left behind, use a [Writer].
//   - To play, call [Open] and [NewPlayer].
//   - To read a replay without playing it, see [File] and [Inputs].
//
// A position counts the ticks since the recording began. It differs from the
// world's tick, which may start anywhere and goes back when the game is rewound.
package replay
