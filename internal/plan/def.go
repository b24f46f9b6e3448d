package plan

// A Def is encoded as its name, exactly as a string is, except in an input, where it is
// the 8 bytes of the name's hash. Decoding looks the name up in the schema's catalog,
// so a name may come back as another entry's, or as nil. Two keys of a map that
// differed in the file may then be equal.

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// defInputSize is the size of a Def in an input.
const defInputSize = 8

// NameError is the cause of a [Fault] in data that is sound, but does not fit the
// schema's catalogs.
type NameError struct{ text string }

func (e *NameError) Error() string { return e.text }

func nameFaultf(format string, args ...any) *Fault {
	return &Fault{Err: &NameError{fmt.Sprintf(format, args...)}}
}

// NameChanges is told when a [Decoder] does not load a name as it stands.
type NameChanges interface {
	// Aliased records that an alias was loaded as e, which may be nil.
	Aliased(c *Catalog, alias string, e *CatalogEntry)
	// MayDropName reports whether an unknown name may load as nil.
	MayDropName(c *Catalog, name string) bool
	// MayDropKey reports whether a map's entry may be left out, since a change of
	// names in c has made its key that of an earlier entry.
	MayDropKey(c *Catalog, key string) bool
}

// describeDef recognises a Def as describeHandle does a handle.
func (t *Type) describeDef() bool {
	if t.Go.NumField() != 2 || t.Go.Field(0).PkgPath != rootPath || t.Go.Field(0).Name != "def" {
		return false
	}
	t.Kind, t.Defs, t.EntryType = Def, true, t.Go.Field(0).Type.Elem().Elem()
	return true
}

func (e *Encoder) def(p unsafe.Pointer) *Fault {
	entry := DefAt(p)
	switch {
	case !e.input:
		name := DefName(p)
		e.count(len(name))
		e.buf = append(e.buf, name...)
	case entry == nil:
		e.buf = binary.LittleEndian.AppendUint64(e.buf, 0)
	default:
		e.buf = binary.LittleEndian.AppendUint64(e.buf, entry.Hash)
	}
	return e.Schema.checkEntry(entry)
}

func (d *Decoder) def(t *Type, p unsafe.Pointer) *Fault {
	c := d.Schema.CatalogOf(t)
	if c == nil {
		return noCatalog(t)
	}
	if d.input {
		return d.defByHash(c, p)
	}
	n, f := d.count()
	if f != nil {
		return f
	}
	name, f := d.take(uintptr(n))
	if f != nil {
		return f
	}
	if n == 0 {
		SetDef(p, nil)
		return nil
	}
	found, known := c.findHash(xxh3.Hash(name))
	switch {
	case !known || found.text != string(name):
		if d.Names == nil || !d.Names.MayDropName(c, shorten(name)) {
			return nameFaultf("holds %q, which is not in the catalog %s: add the entry, give the name an Alias there, or load with save.AllowUnknown", shorten(name), c.Name)
		}
		found.entry, d.renamedIn = nil, c
	case found.entry == nil || found.entry.Name != found.text:
		if d.renamedIn = c; d.Names != nil {
			d.Names.Aliased(c, found.text, found.entry)
		}
	}
	SetDef(p, found.entry)
	return nil
}

// shorten keeps a name from a damaged file from filling a message.
func shorten(name []byte) string {
	const longest = 100
	if len(name) > longest {
		return string(name[:longest]) + "..."
	}
	return string(name)
}

func (d *Decoder) defByHash(c *Catalog, p unsafe.Pointer) *Fault {
	b, f := d.take(defInputSize)
	if f != nil {
		return f
	}
	hash := binary.LittleEndian.Uint64(b)
	found, known := c.findHash(hash)
	if !known && hash != 0 {
		return nameFaultf("holds the hash %016x, which is that of no name in the catalog %s: if the entry was renamed or removed, give its old name an Alias", hash, c.Name)
	}
	SetDef(p, found.entry)
	return nil
}

// keyDecoder decodes the keys of one map, and judges those that are there twice. Only
// after a key has been renamed can that happen in sound data.
type keyDecoder struct {
	*Decoder
	typ     *Type
	renamed *Catalog // that of the last name in a key that did not load as it stood
}

func (k *keyDecoder) next(key unsafe.Pointer) *Fault {
	k.renamedIn = nil
	f := k.value(k.typ, key)
	if k.renamedIn != nil {
		k.renamed = k.renamedIn
	}
	return f
}

// duplicate is for a key that the map has already. If it returns nil, the caller
// keeps the first entry and goes on.
func (k *keyDecoder) duplicate(key unsafe.Pointer) *Fault {
	step := k.Schema.keyStep(k.typ, key)
	switch {
	case k.renamed == nil:
		return Faultf("is there twice").In(step)
	case k.Names != nil && k.Names.MayDropKey(k.renamed, k.Schema.Format(k.typ, key)):
		return nil
	}
	return nameFaultf("is there twice, since aliases in the catalog %s make two keys equal: join the entries in a biota.Migrate that reads the keys as strings, "+
		"or load with save.AllowUnknown to keep the first", k.renamed.Name).In(step)
}
