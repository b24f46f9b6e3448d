package plan

import (
	"reflect"
	"unsafe"
)

// HandleWalker finds the handles in a value. It serves one goroutine.
type HandleWalker struct {
	// Visit is given each handle and its type. Without Rewrite, the order
	// within a map is not fixed. A Fault ends the walk, and gains its path. Nil handles
	// in a container may be left out.
	Visit func(handle *Type, id *ID) *Fault
	// OwnedOnly leaves out weak handles and bare IDs.
	OwnedOnly bool
	// Rewrite lets Visit change the handle. Where map keys then coincide, the
	// entry whose old key came first is kept.
	Rewrite bool
	depthGuard
}

// Walk visits the handles in the value at p.
func (w *HandleWalker) Walk(t *Type, p unsafe.Pointer) *Fault {
	w.reset()
	return w.value(t, p)
}

func (w *HandleWalker) opsOf(t *Type) []op {
	if w.OwnedOnly {
		return t.ownedOps
	}
	return t.handleOps
}

func (w *HandleWalker) value(t *Type, base unsafe.Pointer) (f *Fault) {
	ops := w.opsOf(t)
	for i := range ops {
		o := &ops[i]
		p := unsafe.Add(base, o.off)
		switch o.code {
		case opHandle:
			f = w.Visit(o.typ, (*ID)(p))
		case opArray:
			f = w.elements(o.typ.Elem, p, o.typ.Len)
		case opContainer:
			f = w.container(Container{o.typ, p})
		case opInterface:
			f = w.iface(o.typ, p)
		case opSlice, opMap, opPointer:
			f = w.indirect(o.typ, p)
		case opBlock, opShallow, opInt, opUint, opString, opDef, opTime: // hold no handles
		}
		if f != nil {
			return f.In(o.path)
		}
	}
	return nil
}

func (w *HandleWalker) elements(t *Type, p unsafe.Pointer, n int) *Fault {
	for i := range n {
		if f := w.value(t, t.At(p, i)); f != nil {
			return f.at(i)
		}
	}
	return nil
}

func (w *HandleWalker) iface(t *Type, p unsafe.Pointer) *Fault {
	dynamic, value := t.Dynamic(p)
	if dynamic == nil || len(w.opsOf(dynamic)) == 0 {
		return nil
	}
	if w.Rewrite {
		value = t.unshare(p)
	}
	return w.value(dynamic, value)
}

// indirect walks a slice, a pointer or a map.
func (w *HandleWalker) indirect(t *Type, p unsafe.Pointer) *Fault {
	to, n := t.Leads(p)
	if to == nil {
		return nil
	}
	f := w.enter(t, to, n)
	switch {
	case f != nil:
	case t.Kind == Slice:
		f = w.elements(t.Elem, to, n)
	case t.Kind == Pointer:
		f = w.value(t.Elem, to)
	case w.Rewrite:
		f = t.rewriteMap(p, w.entry)
	default:
		f = w.readMap(t, t.Value(p))
	}
	w.leave()
	return f
}

func (w *HandleWalker) entry(t *Type, key, value unsafe.Pointer) *Fault {
	f := w.value(t.Key, key)
	if f == nil {
		f = w.value(t.Elem, value)
	}
	if f != nil {
		f = f.In((*Schema)(nil).keyStep(t.Key, key))
	}
	return f
}

func (w *HandleWalker) readMap(t *Type, m reflect.Value) *Fault {
	if m.Len() == 0 {
		return nil
	}
	key, value := t.Key.New(), t.Elem.New()
	for it := m.MapRange(); it.Next(); {
		t.Key.Value(key).SetIterKey(it)
		t.Elem.Value(value).SetIterValue(it)
		if f := w.entry(t, key, value); f != nil {
			return f
		}
	}
	return nil
}

// rewriteMap builds the Map at p again, from copies of its entries that change has altered.
func (t *Type) rewriteMap(p unsafe.Pointer, change func(t *Type, key, value unsafe.Pointer) *Fault) *Fault {
	entries := t.Entries(p)
	fresh := reflect.MakeMapWithSize(t.Go, len(entries))
	for _, e := range entries {
		if f := change(t, e.Key, e.Value); f != nil {
			return f
		}
		if key := t.Key.Value(e.Key); !fresh.MapIndex(key).IsValid() {
			fresh.SetMapIndex(key, t.Elem.Value(e.Value))
		}
	}
	t.Value(p).Set(fresh)
	return nil
}
