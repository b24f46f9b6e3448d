package main

type section struct {
	title string
	rows  []row
}

// row compares two benchmarks. Those whose names start with Memory give sizes in bytes, and need no baseline.
type row struct {
	work, against     string // the labels in the table
	subject, baseline string // the names of the benchmarks
	speedUp           bool   // show the inverse of the ratio, as "x faster"
}

func versus(name, work, against string) row {
	return row{work, against, name + "/biota", name + "/baseline", false}
}

func tracking(share, mode, work string) row {
	name := "Rollback/" + share
	return row{work + ", " + share + "% written", "`copy()`", name + "/" + mode, name + "/baseline", false}
}

func split(name, work string) row {
	return row{work, "a slice of the small parts", "Split/" + name, "Split/baseline", false}
}

func versusCpp(name, work, against string) row {
	return row{work, against, name + "/biota", name + "/cpp", false}
}

func versusColyseus(name, work string) row {
	return row{work, "Colyseus", name + "/biota", name + "/colyseus", false}
}

// asSpeedUp is for a row whose ratio is too small to read easily.
func asSpeedUp(r row) row {
	r.speedUp = true
	return r
}

var sections = []section{
	{"Objects", []row{
		versus("Spans", "`WriteSpans`, pos += vel, 32-byte objects", "a slice"),
		versus("WriteLoop", "`Write` loop, the same", "a slice"),
		{"`Write` loop and `EndTick`, with an unchanged `Own` field", "a `Ref` field", "Split/hotWithOwn", "Split/hotWithRef", false},
		versus("Read", "`Read` by shuffled handles", "an unchecked index"),
		versus("Churn", "Create, destroy, sweep", "insert and delete in a map"),
		versus("Sweep", "`Sweep` after changing 100 `Own` fields, 1,000,000 objects", "with 10,000"),
		asSpeedUp(versus("Checksum", "`Checksum` after writing 1%", "the first, full one")),
		{work: "Memory beyond an object, with the checksum's cache", subject: "Memory/biota"},
	}},
	{"Splitting a large object", []row{
		split("whole", "One object"),
		split("hotWithOwn", "The small part owns the large"),
		split("coldWithOwn", "The large part owns the small"),
	}},
	{"Rollback", []row{
		asSpeedUp(versus("Rollback/0.1", "0.1% written, by handle", "`copy()`")),
		asSpeedUp(versus("Rollback/1", "1% written, by handle", "`copy()`")),
		asSpeedUp(versus("RollbackFresh", "The same, with other objects in each run", "`copy()`")),
		versus("RollbackMillion", "The same, with 1,000,000 objects", "a hand-written undo log"),
		versus("Rollback/10", "10% written, by handle", "`copy()`"),
		versus("RollbackBusy/10", "The same, with the second core busy", "`copy()`"),
		versus("RollbackLoop", "100% written, in a loop", "`copy()`"),
		versus("RollbackBusy/loop", "The same, with the second core busy", "`copy()`"),
		versus("Rollback/100", "100% written, by handle", "`copy()`"),
		asSpeedUp(versus("RollbackDeep/1", "With a slice and an interface field, 1% written", "a hand-written deep copy")),
		versus("RollbackDeep/100", "The same, 100% written, in a loop", "a hand-written deep copy"),
		versus("IdleSnapshot", "`Snapshot` and `Restore`, nothing written, 1,000,000 objects", "with 1,000"),
	}},
	{"Looking back", []row{
		versus("At/never", "`At` on 1,000 objects, 600 snapshots back, never written since", "1 back"),
		versus("At/always", "The same, written in every tick", "1 back"),
		versus("At/once", "The same, written once, 300 ticks later", "1 back"),
	}},
	{"Ways to track writes", []row{
		tracking("1", "journal", "`Journal`"),
		tracking("1", "field", "Field accessors"),
		tracking("1", "bulk", "`Bulk`"),
		tracking("10", "journal", "`Journal`"),
		tracking("10", "field", "Field accessors"),
		tracking("10", "bulk", "`Bulk`"),
	}},
	{"Large containers", []row{
		versus("GridGet", "`Grid.Get` at random, 1024 x 1024", "a slice"),
		versus("GridWithin", "`Grid.Within`, 120 x 68", "a slice"),
		asSpeedUp(versus("GridTick", "One `Grid.Set`, a snapshot and a checksum", "a slice field")),
		{work: "The memory of such a tick", subject: "MemoryGridTick/biota"},
		versus("MapGet", "`Map.Get`, 200,000 integer keys", "a Go map"),
		versus("MapSet", "`Map.Set`, keys that are there", "a Go map"),
		versus("MapFill", "`Map.Set`, new keys", "a Go map"),
		asSpeedUp(versus("MapTick", "One `Map.Set` and a snapshot", "a map field")),
	}},
	{"Holes and many types", []row{
		versus("SpansHoles", "Holes: `WriteSpans`", "a full slice"),
		versus("WriteLoopHoles", "Holes: `Write` loop", "a full slice"),
		{"The same", "that loop with no holes", "WriteLoopHoles/biota", "WriteLoop/biota", false},
		versus("ReadHoles", "Holes: `Read` by shuffled handles", "an unchecked index"),
		versus("ChurnHoles", "Holes: create, destroy, sweep", "a map"),
		asSpeedUp(versus("RollbackHoles", "Holes: rollback, 1% written", "`copy()`")),
		versus("WriteLoopTypes", "200 types: `Write` loops, 64-byte objects", "one slice"),
		asSpeedUp(versus("RollbackTypes", "200 types: rollback, 1% written", "`copy()`")),
		{work: "200 types: memory beyond an object", subject: "MemoryTypes/biota"},
	}},
	{"Compared with EnTT", []row{
		versusCpp("Spans", "`WriteSpans`", "the storage's pages"),
		versusCpp("WriteLoop", "`Write` loop", "a view or the storage"),
		versusCpp("WriteLoopHoles", "`Write` loop, holes", "the same, which has none"),
		versusCpp("Read", "`Read` by shuffled handles", "`contains` and `get`"),
		versusCpp("Churn", "Create, destroy, sweep", "one at a time"),
		{"The same", "entities in batches", "Churn/biota", "Churn/batches/cpp", false},
		asSpeedUp(versusCpp("Rollback/0.1", "Rollback, 0.1% written", "a snapshot or a copy")),
		asSpeedUp(versusCpp("Rollback/1", "Rollback, 1% written", "the same")),
		versusCpp("Rollback/10", "Rollback, 10% written", "the same"),
		versusCpp("RollbackLoop", "Rollback, 100% written, in a loop", "the same"),
		versusCpp("Rollback/100", "Rollback, 100% written, by handle", "the same"),
	}},
	{"Indexes and parallel loops", []row{
		versus("IndexIn/1", "`In`, 1% written, keys unchanged", "refilling a Go map"),
		versus("IndexIn/100", "The same, all written", "the same"),
		versus("IndexIn/1-large", "The same, 1% of 1,000,000 written", "the same"),
		versus("IndexIn/1-rekeyed", "`In`, 1% given new keys", "the same"),
		versus("IndexIn/100-rekeyed", "The same, all given new keys", "the same"),
		asSpeedUp(versus("IndexVisit", "Visit the 1% with a status, by index", "a scan")),
		versus("Space/1", "`space`: 10,000 circles, a query for each mover, 1% moving", "a grid, rebuilt"),
		versus("Space/100", "The same, all moving", "a grid, rebuilt"),
		asSpeedUp(versus("WriteParallel", "`WriteParallel`, about 100 ns of work an object", "the `Write` loop")),
	}},
	{"Patches", []row{
		{work: "Size of a patch with 1,000 changed `int32` fields, each in an array", subject: "MemoryPatchFields/biota"},
		{work: "The same with one changed cell of a 2048 x 2048 grid", subject: "MemoryPatchCell/biota"},
		versus("PatchScaling", "`Patch` and `Apply` of 10 objects among 1,000,000", "among 10,000"),
		asSpeedUp(versus("Patch", "The same among 200,000", "`Clone`")),
		versus("PatchAll", "`Patch` and `Apply` of all 200,000", "`Clone`"),
		versus("CopyFrom", "`CopyFrom`", "`Clone`"),
		asSpeedUp(versus("LogCommit", "The game's time in `Commit`, 0.1% of 1,000,000 objects written", "`Clone`")),
		versus("LogOpen", "Opening that log at its longest", "loading a save"),
		versus("LogOpenGrid", "The same for scattered cells of a 2048 x 2048 grid", "loading a save"),
	}},
	{"Replication", []row{
		versusColyseus("MemoryReplicaTick/16bit", "Bytes of a tick, at 16-bit precision"),
		versusColyseus("MemoryReplicaTick/exact", "The same with exact floats"),
		versusColyseus("ReplicaEncode/16bit", "Tracking and encoding it, at 16-bit precision"),
		versusColyseus("ReplicaEncode/exact", "The same with exact floats"),
		versusColyseus("ReplicaDecode/16bit", "Decoding and applying it, at 16-bit precision"),
		versusColyseus("ReplicaDecode/exact", "The same with exact floats"),
		versus("ReplicaWorld", "A tick for 100 clients who see 200 objects each, among 100,000", "among 10,000"),
		{work: "The server's memory for each such client", subject: "MemoryReplica/client/biota"},
		{work: "And for an idle room", subject: "MemoryReplica/room/biota"},
	}},
	{"Saves", []row{
		asSpeedUp(versus("Save/flat-100000", "Save, flat", "gob")),
		asSpeedUp(versus("Load/flat-100000", "Load, flat", "gob")),
		asSpeedUp(versus("Save/nested-100000", "Save, with a slice and an interface field", "gob")),
		asSpeedUp(versus("Load/nested-100000", "Load, the same", "gob")),
		{"Save, flat, compressed", "gob, uncompressed", "Save/flat-100000/compressed", "Save/flat-100000/baseline", false},
	}},
	{"Smart pointers", []row{
		versus("PtrClone", "Clone and release", "a pair of atomic adds"),
		versus("PtrCloneLocal", "The same, local", "a pair of atomic adds"),
		versus("PtrGetList", "`Get`, walking a linked list", "a pointer"),
		versus("PtrGet", "`Get`, 1,024 in a tight loop", "a pointer"),
		versusCpp("PtrClone", "Clone and release", "`std::shared_ptr`"),
		versusCpp("PtrPin", "Pin and release", "`std::weak_ptr`"),
		versusCpp("PtrGet", "`Get`, 1,024 in a tight loop", "`std::shared_ptr`"),
		versusCpp("PtrNew", "New and release", "`std::make_shared`"),
	}},
	{"The inspector", []row{
		versus("InspectPage", "A page of the table, 1,000,000 objects", "with 10,000"),
		versus("InspectIdle", "A tick, with no browser attached", "with no inspector"),
	}},
}
