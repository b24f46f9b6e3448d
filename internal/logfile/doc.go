// Package logfile is the log: one file that holds a save and then batches of commits.
// docs/log-format.md specifies its bytes. Nothing here needs the game's types.
//
//	format.go   the header, batches and records
//	reader.go   reading, and telling a torn end from damage
//	writer.go   the queue between the game and the goroutine that writes
//	file.go     what that goroutine does: append, or replace the file
//	rewrite.go  folding the commits into a new state, and when to
//	disk.go     the calls to the file system, which tests replace
package logfile
