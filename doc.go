// Package biota holds a game's state in plain Go structs, and derives the rest
// from their types: weak handles, shared ownership, snapshots, checksums and,
// through its sibling packages, saves, replays and rollback netplay.
//
// # By task
//
//   - Describe the state: [NewSchema], [Register], [RegisterSingleton],
//     [RegisterValue], [NewWorld].
//   - Refer to what is not state, such as item definitions: [NewCatalog], [Def].
//   - Keep a tile map or other large data: [Grid], [List], [Map].
//   - Make and end objects: [Create], [Table.Build], [Spawn], [World.Merge],
//     [Ref.Destroy], [Ref.Recycle], [World.DestroyAll], [World.EndTick].
//   - Reach one object: [Ref.Read], [Ref.Write], [Singleton], [Cast], [As],
//     [FieldOf].
//   - Loop: [All] by type, [AllAs] by interface, [Table.WriteParallel] on all cores.
//   - Find objects by key: [IndexOf], [IndexAs].
//   - Keep objects alive: [CreateOwned], [Own], [AnyOwn], [Ref.Disown]. Ask why
//     one is: [World.Owners], [World.Leaks], [World.Collect].
//   - Go back in time: [World.Snapshot], [World.Restore], [World.Predict],
//     [Ref.At], [World.Changes]. Go forward again: [World.Patch], [World.Apply].
//   - Draw and play sounds: [World.Interpolate], [Emit], [Events].
//   - Compare: [World.Checksum], [Diff].
//   - Find misuse: [Checked].
//
// # Boundaries
//
// A pointer to an object is good until the next boundary, whatever is created,
// written or destroyed meanwhile. The boundaries are [World.Sweep],
// [World.EndTick], [World.Collect], [World.Snapshot], [World.Restore],
// [World.Predict], [World.Clone], [World.Checksum], [Diff], [World.Merge],
// [World.Interpolate], [World.Reset], [World.Patch], [World.Apply],
// [World.CopyFrom], saving and loading. Keep handles across
// them, not pointers.
//
// A boundary panics inside a hook, and so does a loop that goes on after one. A
// boundary that reads the state panics if an object has been destroyed since the
// last sweep; saving returns that as an error.
//
// # Goroutines
//
// One goroutine changes a world, and boundaries count as changes. Any number may
// read a world that nobody changes. [World.Clone] gives another goroutine a
// world of its own.
package biota
