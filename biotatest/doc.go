// Package biotatest tests the games that are built on biota.
//
// [SyncTest] finds what would make a game desync, or its replays diverge.
package biotatest
