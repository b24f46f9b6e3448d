package plan

// A Grid, List or SortedMap in memory is one pointer, to a blocks.Array or a blocks.Map,
// or nil if it is empty. No two containers have the same pointer unless the game has
// assigned one to the other. Their elements are never Deep, so they are moved by
// assignment, and blocks of them can be shared.

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/biota/biota/internal/blocks"
	"github.com/biota/biota/internal/view"
)

// containerType is what a container's Type works out when it is first used, since its
// element's Type may not be complete before then.
type containerType struct {
	once   sync.Once
	arrays *blocks.ArrayType
	maps   *blocks.MapType
	cells  *Type // a Grid seen as the List of its cells
}

// IsContainer reports whether k is Grid, List or SortedMap.
func (k Kind) IsContainer() bool { return k == Grid || k == List || k == SortedMap }

// buildContainer recognises a container as describeHandle does a handle.
func (b *builder) buildContainer(t *Type) bool {
	if t.Go.NumField() != 2 || t.Go.Field(0).PkgPath != rootPath {
		return false
	}
	mark := t.Go.Field(0)
	kind, ok := map[string]Kind{"grid": Grid, "list": List, "sortedMap": SortedMap}[mark.Name]
	if !ok {
		return false
	}
	t.Kind, t.Deep, t.Containers, t.container = kind, true, true, new(containerType)
	params := mark.Type.Elem()
	if kind == SortedMap {
		t.Key = b.build(params.In(0))
	}
	t.Elem = b.build(params.In(params.NumIn() - 1))
	return true
}

func (t *Type) containerType() *containerType {
	c := t.container
	c.once.Do(func() {
		refusal := ""
		if f := t.containerFault(); f != nil {
			refusal = "biota: " + f.In(t.Go.String()).Error()
		}
		if t.Kind == SortedMap {
			c.maps = blocks.NewMapType(t.Key.Go, t.Elem.Go, t.Key.appendKeyParts(nil, 0), refusal)
			return
		}
		c.arrays = blocks.NewArrayType(t.Elem.Go, refusal)
		if t.Kind == Grid {
			c.cells = &Type{
				Go: t.Go, Kind: List, Size: t.Size, Elem: t.Elem, Pointers: true, Deep: true,
				Handles: t.Handles, Defs: t.Defs, ptrWord: t.ptrWord, container: c,
			}
			c.cells.flatten()
		}
	})
	return c
}

// ArrayType describes the blocks of a Grid or a List.
func (t *Type) ArrayType() *blocks.ArrayType { return t.containerType().arrays }

// MapType describes the blocks of a SortedMap.
func (t *Type) MapType() *blocks.MapType { return t.containerType().maps }

// appendKeyParts lists the numbers and strings by which keys of type t sort.
func (t *Type) appendKeyParts(parts []blocks.KeyPart, offset uintptr) []blocks.KeyPart {
	part := blocks.KeyPart{Offset: offset}
	bySize := map[uintptr]blocks.PartKind{1: 0, 2: 1, 4: 2, 8: 3}
	switch t.Kind {
	case Int, Fixed:
		part.Kind = blocks.Int8 + bySize[t.Size]
	case Bool, Uint, Handle:
		part.Kind = blocks.Uint8 + bySize[t.Size]
	case String:
		part.Kind = blocks.String
	case Def:
		part.Kind = blocks.StringPointer
		_ = [1]int{}[unsafe.Offsetof(CatalogEntry{}.Name)] // compiles only while the name comes first
	case Array:
		for i := range t.Len {
			parts = t.Elem.appendKeyParts(parts, offset+uintptr(i)*t.Elem.Size)
		}
		return parts
	case Struct:
		for _, f := range t.stateFields {
			parts = f.Type.appendKeyParts(parts, offset+f.Offset)
		}
		return parts
	case Refused, Float, Complex, Time, Slice, Map, Pointer, Interface, Grid, List, SortedMap: // refused by KeyFault
		return parts
	}
	return append(parts, part)
}

// Container reads and changes a Grid, List or SortedMap without its Go type. A Grid's
// cells have indexes as a List's elements do, row by row.
//
// An address that it returns is for reading, until the container next changes. To change
// part of an element, copy the element out, change the copy and Set it. An address that
// it takes must not lie in the same container. Indexes and counts must be in range, so
// check those that come from a file first.
type Container struct {
	Type *Type
	At   unsafe.Pointer
}

func (c Container) array() *blocks.Array { return *(**blocks.Array)(c.At) }
func (c Container) tree() *blocks.Map    { return *(**blocks.Map)(c.At) }

func (c Container) setArray(a *blocks.Array) { *(**blocks.Array)(c.At) = a }
func (c Container) setTree(m *blocks.Map)    { *(**blocks.Map)(c.At) = m }

// Len counts the cells, elements or entries.
func (c Container) Len() int {
	if c.Type.Kind == SortedMap {
		return c.tree().Len()
	}
	return c.array().Len()
}

// Size returns a Grid's width and height.
func (c Container) Size() (width, height int) { return c.array().Size() }

// ResetGrid makes a Grid one of zero cells, or returns a fault for an impossible size.
func (c Container) ResetGrid(width, height int64) *Fault {
	if f := sizeFault(width, height); f != nil {
		return f
	}
	c.setArray(c.Type.ArrayType().NewGrid(int(width), int(height)))
	return nil
}

// Get returns an element of a Grid or a List.
func (c Container) Get(i int) unsafe.Pointer { return c.array().At(i) }

// Set changes an element of a Grid or a List.
func (c Container) Set(i int, value unsafe.Pointer) { c.Type.Elem.assign(c.array().Write(i), value) }

// Resize adds zero elements to the end of a List, or removes elements there, until it
// has n. The limit is [blocks.MaxLen].
func (c Container) Resize(n int) {
	switch more := n - c.Len(); {
	case more < 0:
		c.array().DropBack(-more)
	case more > 0:
		if c.array() == nil {
			c.setArray(c.Type.ArrayType().NewList())
		}
		c.array().Grow(more)
	}
}

// Push adds an element to the end of a List.
func (c Container) Push(value unsafe.Pointer) {
	c.Resize(c.Len() + 1)
	c.Set(c.Len()-1, value)
}

// Pop removes a List's last n elements.
func (c Container) Pop(n int) { c.Resize(c.Len() - n) }

// PopFront removes a List's first n elements.
func (c Container) PopFront(n int) {
	if n > 0 {
		c.array().DropFront(n)
	}
}

// Find returns the value of a SortedMap's key, or nil.
func (c Container) Find(key unsafe.Pointer) unsafe.Pointer { return c.tree().Find(key) }

// Rank counts the keys of a SortedMap that are less than key.
func (c Container) Rank(key unsafe.Pointer) int { return c.tree().Rank(key) }

// Put adds a key to a SortedMap or changes its value, and reports whether it is new.
func (c Container) Put(key, value unsafe.Pointer) (added bool) {
	if c.tree() == nil {
		c.setTree(c.Type.MapType().New())
	}
	newKey, at := c.tree().Write(key)
	if newKey != nil {
		c.Type.Key.assign(newKey, key)
	}
	c.Type.Elem.assign(at, value)
	return newKey != nil
}

// Delete removes a key from a SortedMap, and reports whether it was there.
func (c Container) Delete(key unsafe.Pointer) bool { return c.tree().Delete(key) }

// assign is Go's assignment.
func (t *Type) assign(dst, src unsafe.Pointer) {
	if t.Pointers {
		t.Value(dst).Set(t.Value(src))
	} else {
		copy(Bytes(dst, t.Size), Bytes(src, t.Size))
	}
}

// eachElement calls f, in order, for the elements of a Grid or a List that take memory.
// The others are zero. f may change the container.
func (c Container) eachElement(f func(i int, value unsafe.Pointer) *Fault) *Fault {
	loop, end := c.array().Loop(), c.Len()
	defer loop.End()
	for i := 0; i < end; {
		first, n, stored := loop.Run(i, end)
		for k := 0; stored && k < n; k++ {
			if fault := f(i+k, c.Type.Elem.At(first, k)); fault != nil {
				return fault
			}
		}
		i += n
	}
	return nil
}

// entriesFrom yields a SortedMap's entries in order, from an index on. The loop may
// change the container.
func (c Container) entriesFrom(index int, yield func(i int, key, value unsafe.Pointer) bool) {
	loop := c.tree().Loop()
	defer loop.End()
	for run := loop.RunAt(index); run.Len > 0; run = loop.After(run) {
		for k := range run.Len {
			if !yield(index+k, c.Type.Key.At(run.Keys, k), c.Type.Elem.At(run.Values, k)) {
				return
			}
		}
		index += run.Len
	}
}

// eachEntry is eachElement for a SortedMap.
func (c Container) eachEntry(f func(i int, key, value unsafe.Pointer) *Fault) (fault *Fault) {
	c.entriesFrom(0, func(i int, key, value unsafe.Pointer) bool {
		fault = f(i, key, value)
		return fault == nil
	})
	return fault
}

// GridFields are the fields of the struct as which a Grid is saved and viewed.
var GridFields = [...]string{"Width", "Height", "Cells"}

const cellsField = 2

// step leads to an element of a List, or from a Grid's Cells to one of them.
func (c Container) step(i int) view.Step {
	width, _ := c.Size()
	return view.Step{Index: i, Columns: width}
}

// inElement adds the path to an element of a Grid or a List, unless f is nil.
func (c Container) inElement(f *Fault, i int) *Fault {
	switch {
	case f == nil:
		return nil
	case c.Type.Kind == Grid:
		return f.In(fmt.Sprintf(".%s%s", GridFields[cellsField], c.step(i)))
	}
	return f.at(i)
}

func (c *Copier) container(t *Type, dst, src unsafe.Pointer) {
	to, from := Container{t, dst}, Container{t, src}
	var spare unsafe.Pointer
	if c.Reuse {
		spare = *(*unsafe.Pointer)(dst)
	}
	if t.Kind == SortedMap {
		to.setTree(from.tree().Copy((*blocks.Map)(spare)))
	} else {
		to.setArray(from.array().Copy((*blocks.Array)(spare)))
	}
}

func (w *HandleWalker) container(c Container) *Fault {
	t := c.Type
	switch {
	case w.Rewrite && t.Kind == SortedMap:
		return c.rewriteEntries(w.entry)
	case w.Rewrite:
		return c.rewriteElements(w.value)
	case t.Kind == SortedMap:
		return c.eachEntry(func(_ int, key, value unsafe.Pointer) *Fault { return w.entry(t, key, value) })
	}
	return c.eachElement(func(i int, value unsafe.Pointer) *Fault { return c.inElement(w.value(t.Elem, value), i) })
}

// rewriteElements lets change alter a copy of each element. It sets only those that it
// has altered, so other blocks stay shared.
func (c Container) rewriteElements(change func(*Type, unsafe.Pointer) *Fault) *Fault {
	elem := c.Type.Elem
	fresh := elem.New()
	return c.eachElement(func(i int, old unsafe.Pointer) *Fault {
		elem.assign(fresh, old)
		f := change(elem, fresh)
		if !elem.sameBytes(fresh, old) {
			c.Set(i, fresh)
		}
		return c.inElement(f, i)
	})
}

// rewriteEntries is rewriteElements for a SortedMap. It builds the map again if its keys
// hold handles, since those may change, and so their order.
func (c Container) rewriteEntries(change func(t *Type, key, value unsafe.Pointer) *Fault) *Fault {
	t, old := c.Type, c.tree()
	if t.Key.Handles {
		c.setTree(nil)
	}
	key, value := t.Key.New(), t.Elem.New()
	return Container{t, unsafe.Pointer(&old)}.eachEntry(func(_ int, oldKey, oldValue unsafe.Pointer) *Fault {
		t.Key.assign(key, oldKey)
		t.Elem.assign(value, oldValue)
		f := change(t, key, value)
		if t.Key.Handles && c.Find(key) == nil || !t.Key.Handles && !t.Elem.sameBytes(value, oldValue) {
			c.Put(key, value)
		}
		return f
	})
}
