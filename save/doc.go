// Package save writes a world to a file and reads it back, in a checksummed
// binary format or in JSON.
//
//	To save and load                [WriteFile], [ReadFile]; [Write], [Read] for streams
//	To save all the time            [OpenLog], [Log.Commit]
//	To keep the save before         [Backup]
//	To make it smaller or readable  [Compress], [JSON]
//	To fill a load menu             [WithMeta], [ReadFileMeta]
//	To load an older game's save    [Report], [DropTypes], [AllowUnknown]
//	To read a stranger's file       [MaxBytes], and the errors such as [ErrDamaged]
//
// A save carries its own schema, and fields match by name. Loading replaces the
// world's contents, or fails and leaves the world as it was.
package save
