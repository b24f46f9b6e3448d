package main

type section struct {
	title string
	rows  []row
}

// row sets one benchmark beside another. Without a baseline, it is a size.
type row struct {
	work, against     string
	subject, baseline string
	aim               aim
}

// aim is the greatest ratio wanted or, with faster, the least speed-up. A zero
// limit is no aim.
type aim struct {
	limit  float64
	faster bool
}

func atMost(limit float64) aim { return aim{limit: limit} }
func faster(limit float64) aim { return aim{limit, true} }

func versus(name, work, against string, a aim) row {
	return row{work, against, name + "/biota", name + "/baseline", a}
}

func tracking(share, way, work string) row {
	name := "Rollback/" + share
	return row{work + ", " + share + "% written", "`copy()`", name + "/" + way, name + "/baseline", aim{}}
}

func versusCpp(name, work, against string) row {
	return row{work, against, name + "/biota", name + "/cpp", aim{}}
}

// asSpeedUp shows a row whose ratio is too small to read as its inverse.
func asSpeedUp(r row) row {
	r.aim.faster = true
	return r
}

var sections = []section{
	{"Objects", []row{
		versus("Spans", "`WriteSpans`, pos += vel, 32-byte objects", "a slice", atMost(1.05)),
		versus("WriteLoop", "`Write` loop, the same", "a slice", atMost(1.5)),
		versus("Read", "`Read` by shuffled handles", "an unchecked index", atMost(4.5)),
		versus("Churn", "Create, destroy, sweep", "insert and delete in a map", atMost(0.2)),
		versus("Sweep", "`Sweep` after changing 100 `Own` fields, 1,000,000 objects", "with 10,000", atMost(3)),
		versus("Checksum", "`Checksum` after writing 1%", "the first, full one", faster(10)),
		{work: "Memory beyond an object, with the checksum's cache", subject: "Memory/biota", aim: atMost(12)},
	}},
	{"Rollback", []row{
		versus("Rollback/0.1", "0.1% written, by handle", "`copy()`", faster(25)),
		versus("Rollback/1", "1% written, by handle", "`copy()`", faster(4.5)),
		versus("Rollback/10", "10% written, by handle", "`copy()`", atMost(1.3)),
		versus("RollbackLoop", "100% written, in a loop", "`copy()`", atMost(1.3)),
		versus("Rollback/100", "100% written, by handle", "`copy()`", atMost(1.3)),
		versus("RollbackDeep/1", "With a slice and an interface field, 1% written", "a hand-written deep copy", faster(20)),
		versus("RollbackDeep/100", "The same, 100% written, in a loop", "a hand-written deep copy", atMost(1)),
		versus("IdleSnapshot", "`Snapshot` and `Restore`, nothing written, 1,000,000 objects", "with 1,000", atMost(2)),
	}},
	{"Ways to track writes", []row{
		tracking("1", "biota", "Lookups, `Adaptive`"),
		tracking("1", "journal", "Lookups, `Journal`"),
		tracking("1", "field", "Field accessors"),
		tracking("1", "bulk", "`Bulk`"),
		tracking("10", "biota", "Lookups, `Adaptive`"),
		tracking("10", "journal", "Lookups, `Journal`"),
		tracking("10", "field", "Field accessors"),
		tracking("10", "bulk", "`Bulk`"),
	}},
	{"Holes and many types", []row{
		versus("SpansHoles", "Holes: `WriteSpans`", "a full slice", aim{}),
		versus("WriteLoopHoles", "Holes: `Write` loop", "a full slice", aim{}),
		versus("ReadHoles", "Holes: `Read` by shuffled handles", "an unchecked index", aim{}),
		versus("ChurnHoles", "Holes: create, destroy, sweep", "a map", aim{}),
		versus("RollbackHoles", "Holes: rollback, 1% written", "`copy()`", faster(0)),
		versus("WriteLoopTypes", "200 types: `Write` loops, 64-byte objects", "one slice", aim{}),
		versus("RollbackTypes", "200 types: rollback, 1% written", "`copy()`", faster(0)),
		{work: "200 types: memory beyond an object", subject: "MemoryTypes/biota"},
	}},
	{"Saves", []row{
		versus("Save/flat-100000", "Save, flat", "gob", faster(10)),
		versus("Load/flat-100000", "Load, flat", "gob", faster(10)),
		versus("Save/nested-100000", "Save, with a slice and an interface field", "gob", faster(3)),
		versus("Load/nested-100000", "Load, the same", "gob", faster(3)),
		{"Save, flat, compressed", "gob, uncompressed", "Save/flat-100000/compressed", "Save/flat-100000/baseline", aim{}},
	}},
	{"Beside EnTT", []row{
		versusCpp("Spans", "`WriteSpans`", "the storage's pages"),
		versusCpp("WriteLoop", "`Write` loop", "a view or the storage"),
		versusCpp("WriteLoopHoles", "`Write` loop, holes", "the same, which has none"),
		versusCpp("Read", "`Read` by shuffled handles", "`contains` and `get`"),
		versusCpp("Churn", "Create, destroy, sweep", "one at a time"),
		{"The same", "entities in batches", "Churn/biota", "Churn/batches/cpp", aim{}},
		asSpeedUp(versusCpp("Rollback/0.1", "Rollback, 0.1% written", "a snapshot or a copy")),
		asSpeedUp(versusCpp("Rollback/1", "Rollback, 1% written", "the same")),
		versusCpp("Rollback/10", "Rollback, 10% written", "the same"),
		versusCpp("RollbackLoop", "Rollback, 100% written, in a loop", "the same"),
		versusCpp("Rollback/100", "Rollback, 100% written, by handle", "the same"),
	}},
	{"Smart pointers", []row{
		versus("PtrClone", "Clone and release", "a pair of atomic adds", atMost(1.5)),
		versus("PtrCloneLocal", "The same, local", "a pair of atomic adds", atMost(0.7)),
		versus("PtrGetList", "`Get`, walking a linked list", "a pointer", aim{}),
		versus("PtrGet", "`Get`, 1,024 in a tight loop", "a pointer", aim{}),
		versusCpp("PtrClone", "Clone and release", "`std::shared_ptr`"),
		versusCpp("PtrPin", "Pin and release", "`std::weak_ptr`"),
		versusCpp("PtrGet", "`Get`, 1,024 in a tight loop", "`std::shared_ptr`"),
		versusCpp("PtrNew", "New and release", "`std::make_shared`"),
	}},
	{"The inspector", []row{
		versus("InspectPage", "A page of the table, 1,000,000 objects", "with 10,000", aim{}),
		versus("InspectIdle", "A tick, with no browser attached", "with no inspector", aim{}),
	}},
}
