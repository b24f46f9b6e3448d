package savejson

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/biota/biota/internal/evolve"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
)

// ErrNoSchema is returned for a file without a schema if [Options] offers none.
var ErrNoSchema = errors.New("the file has no schema of its own")

// Options says how to read. A file that has no schema takes that of Game, or
// else Schema.
type Options struct {
	Game    *plan.Schema
	Schema  *savefile.Schema
	Changes *savefile.Changes // may be nil
	Budget  *savefile.Budget

	// Unchecked, unless nil, collects what only the game could read, when there is no
	// Game. Reading then goes on, and the document has defaults in those places.
	Unchecked *Unchecked

	// Progress, unless nil, is told the share that is done of the work that is
	// left once src has been read, which is most of it.
	Progress func(share float64)
}

// topLevel is the values of the file's outermost keys.
type topLevel struct{ meta, compress, tick, rand, schema, versions, objects, free node }

// Read reads and checks all of src.
func Read(src io.Reader, o Options) (doc *savefile.Document, err error) {
	defer catch(&err)
	r, file := open(src, o)
	if file.schema.pos > 0 {
		r.readSchema(file.schema)
		r.useGameIfEqual(o.Game)
	} else {
		r.useCallersSchema(o, file.versions)
	}
	if r.ownSchema && file.versions.pos > 0 {
		r.fail(file.versions, `gives the versions: leave "versions" out`)
	}
	r.game, r.unchecked = o.Game, o.Unchecked
	head := r.head(file)
	r.assignSlots(file.objects, file.free)
	return r.document(head), nil
}

// ReadMeta returns the metadata of src, which needs no schema.
func ReadMeta(src io.Reader, budget *savefile.Budget) (meta map[string]string, err error) {
	defer catch(&err)
	r, file := open(src, Options{Budget: budget, Changes: &savefile.Changes{AllowUnknown: true}})
	return r.meta(file.meta), nil
}

func open(src io.Reader, o Options) (*reader, topLevel) {
	text, err := readSource(src, o.Budget)
	must(err)
	t, root, err := parse(text, o.Budget, o.Progress)
	must(err)
	r := &reader{tree: t, budget: o.Budget, changes: cmp.Or(o.Changes, new(savefile.Changes))}
	r.startPath("the file")
	if r.firstByte(root) != '{' {
		must(errNotJSON)
	}
	// The format comes first, since a newer one may have keys that this one lacks.
	ours := false
	for key, value := range r.members(root) {
		if looselyEqual(r.name(key), "biota") {
			r.startPath("the format")
			format := r.integer(value, plan.Uint, 8)
			if format == 0 {
				r.mismatch(value, "1")
			}
			must(savefile.CheckFormat(format))
			ours = true
		}
		ours = ours || looselyEqual(r.name(key), "objects")
	}
	if !ours {
		must(fmt.Errorf(`%w: it is JSON, but has neither the key "biota" nor "objects"`, savefile.ErrForeign))
	}
	r.startPath("the file")
	v := r.knownKeys(root, "biota", "meta", "compress", "tick", "rand", "schema", "versions", "objects", "free")
	return r, topLevel{v[1], v[2], v[3], v[4], v[5], v[6], r.require(root, v[7], "objects"), v[8]}
}

// useGameIfEqual replaces the file's own schema with the game's if they are equal, since
// that knows the Go types, and so the names that they give to fields and values.
func (r *reader) useGameIfEqual(game *plan.Schema) {
	if game == nil {
		return
	}
	current, err := savefile.Describe(game)
	must(err)
	if current.Equal(r.schema) {
		r.schema = current
	}
}

// useCallersSchema takes the schema from o, with the older version of each type that
// the file's "versions" names.
func (r *reader) useCallersSchema(o Options, versions node) {
	var err error
	if r.schema = o.Schema; o.Game != nil {
		r.schema, err = savefile.Describe(o.Game)
		must(err)
	} else if o.Schema == nil {
		must(ErrNoSchema)
	}
	if versions.pos == 0 {
		return
	}
	oldVersions, seen := map[*plan.Decl]plan.Migration{}, map[*savefile.Decl]node{}
	for key, value := range r.members(versions) {
		r.startPath("the list of versions")
		if isComment(r.bytes(key)) {
			continue
		}
		d, version := r.decl(key), r.count(value)
		if d == nil {
			continue
		}
		if seen[d].pos > 0 {
			r.failDuplicate(key, seen[d])
		}
		if seen[d] = value; version == d.Version {
			continue
		}
		i, err := d.Migration(version)
		if err != nil {
			must(fmt.Errorf("%s: %s %w", r.position(int(value.pos)), d.Name, err))
		}
		oldVersions[d.Plan] = d.Plan.Migrations[i]
	}
	if len(oldVersions) > 0 {
		r.useOldVersions(o.Game, oldVersions)
	}
}

func (r *reader) useOldVersions(game *plan.Schema, oldVersions map[*plan.Decl]plan.Migration) {
	current := r.schema
	r.oldDefaults = map[*savefile.Type][]byte{}
	old, err := savefile.DescribeAt(game, oldVersions)
	must(err)
	for i, d := range old.Decls {
		if now := current.Decls[i]; d.Version != now.Version {
			v := savefile.Value{Schema: current, Type: now.Type}
			v.Data, err = current.AppendDefault(nil, now.Type, nil, r.budget)
			must(err)
			d.Default, err = evolve.OldDefault(old, d.Type, v, r.budget)
			must(err)
			r.shareDefault(d, d.Type)
		}
	}
	r.schema = old
}

// shareDefault gives d's default to the places within t where d's old version holds
// itself. They have a type of their own, since the Go type there is not registered.
func (r *reader) shareDefault(d *savefile.Decl, t *savefile.Type) {
	for part := range t.Parts {
		if _, seen := r.oldDefaults[part]; seen || part.Decl != nil {
			continue
		}
		if r.oldDefaults[part] = nil; part.Plan == d.Type.Plan {
			r.oldDefaults[part] = d.Default
		}
		r.shareDefault(d, part)
	}
}

func (r *reader) meta(n node) map[string]string {
	if n.pos == 0 {
		return nil
	}
	r.startPath("meta")
	meta, seen := map[string]string{}, map[string]node{}
	for key, value := range r.pairs(n) {
		name := string(r.anyBytes(key))
		if seen[name].pos > 0 {
			r.failDuplicate(key, seen[name])
		}
		must(r.budget.Spend(int64(192 + len(name) + len(r.raw(value)))))
		r.push(pathStep{key: key})
		meta[name], seen[name] = string(r.anyBytes(value)), value
		r.pop()
	}
	return meta
}

func (r *reader) head(file topLevel) savefile.Head {
	h := savefile.Head{Schema: r.schema, Meta: r.meta(file.meta)}
	if r.startPath("compress"); file.compress.pos > 0 {
		h.Compressed = r.boolean(file.compress)
	}
	if r.startPath("tick"); file.tick.pos > 0 {
		h.Tick = r.integer(file.tick, plan.Uint, 8)
	}
	if r.startPath("rand"); file.rand.pos > 0 {
		const want = "a state of 32 hex digits, as a save has it,"
		b, err := hex.DecodeString(r.literal(file.rand, want))
		if err != nil || len(b) != 16 {
			r.mismatch(file.rand, want)
		}
		h.Rand = &[2]uint64{binary.BigEndian.Uint64(b), binary.BigEndian.Uint64(b[8:])}
	}
	return h
}

// document reads the objects' values.
func (r *reader) document(h savefile.Head) *savefile.Document {
	for i, d := range r.schema.Objects {
		if d.Role == plan.Singleton && r.tables[i] == nil {
			r.tables[i] = []slot{{state: savefile.SingletonRun.State, heldGiven: true}}
		}
	}
	h.Slots = r.runs()
	doc, err := savefile.NewDocument(h, r.budget)
	must(err)
	done, total := 0, 0
	for _, t := range doc.Tables {
		total += t.Len()
	}
	for i, t := range doc.Tables {
		for at := range t.Live {
			must(t.Add(at, r.object(t.Decl, r.tables[i][at].value), r.budget))
			done++
			r.progress.update(decoding, done, total)
		}
	}
	// Where the file does not say, the world owns each object that no Own leads to.
	for i, t := range doc.Tables {
		for at := range t.Live {
			if s := &r.tables[i][at]; s.owned && !s.heldGiven {
				s.state &^= savefile.Held
				t.States[at] = s.state
			}
		}
	}
	doc.Slots = r.runs()
	return doc
}

func (r *reader) object(d *savefile.Decl, value node) []byte {
	r.path, r.out = append(r.path[:0], pathStep{name: d.Name, decl: d}), r.out[:0]
	switch {
	case value.pos > 0:
		r.value(value, d.Type, nil)
	case d.Role == plan.Singleton:
		first, err := d.InitialValue(r.budget)
		must(err)
		r.changes.Note(savefile.Defaulted, d.Name)
		return first
	default:
		r.appendDefault(d.Type, nil, "")
	}
	return r.out
}

func (r *reader) runs() [][]savefile.Run {
	runs := make([][]savefile.Run, len(r.tables))
	for i, slots := range r.tables {
		for _, s := range slots {
			runs[i] = savefile.AppendRun(runs[i], s.state, 1)
		}
	}
	return runs
}
