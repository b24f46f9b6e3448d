package store

import (
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
)

// stacks remembers, under Checked, which write stored each Own handle. A write
// is a Write call and all that happens to the object until the next one.
type stacks struct {
	world  *World
	finder finder
	open   map[ID]openWrite // by place
	stored map[[2]ID]storedWrite
	limit  int // how many may be stored before the dead are pruned
}

type openWrite struct {
	stack []uintptr
	had   []ID
}

type storedWrite struct {
	stack []uintptr
	died  uint64 // the newest snapshot when its target was first seen dead, plus 1
}

// place is an ID without its generation, which Recycle changes.
func place(id ID) ID { return id &^ GenMask }

func (s *stacks) init(w *World) {
	s.world, s.open, s.stored = w, map[ID]openWrite{}, map[[2]ID]storedWrite{}
	s.finder.init()
}

func callers() []uintptr {
	var stack [32]uintptr
	return slices.Clone(stack[:runtime.Callers(2, stack[:])])
}

func (s *stacks) born(t *Table, slot uint32) { s.open[place(t.ID(slot))] = openWrite{stack: callers()} }

func (s *stacks) writing(t *Table, page uint32, mask uint64) {
	stack := callers()
	for ; mask != 0; mask &= mask - 1 {
		owner := place(t.ID(lowest(page, mask)))
		s.open[owner] = openWrite{stack, append(s.open[owner].had[:0], s.close(owner)...)}
	}
}

// close gives the handles that an object has gained to its open write, and
// returns all that it holds.
func (s *stacks) close(owner ID) []ID {
	t := &s.world.tables[owner.Number()]
	s.finder.found = s.finder.found[:0]
	_ = s.finder.walker.Walk(t.typ, t.At(owner.Slot())) // the boundary reports a cycle
	now := s.finder.found
	write, ok := s.open[owner]
	if !ok {
		return now
	}
	gained, had := now, write.had
	for len(gained) > 0 && len(had) > 0 && gained[0] == had[0] {
		gained, had = gained[1:], had[1:]
	}
	slices.Sort(had)
	for _, id := range gained {
		if _, kept := slices.BinarySearch(had, id); !kept {
			s.stored[[2]ID{owner, id}] = storedWrite{stack: write.stack}
		}
	}
	return now
}

func (s *stacks) closeAll() {
	for owner := range s.open {
		s.close(owner)
	}
	clear(s.open)
	if len(s.stored) > s.limit {
		s.prune()
		s.limit = 2*len(s.stored) + 1024
	}
}

// prune forgets the handles whose targets no snapshot can bring back.
func (s *stacks) prune() {
	w := s.world
	oldest := w.seq + 1
	for f := w.top; f != nil; f = f.older {
		oldest = f.seq
	}
	for key, write := range s.stored {
		if t, _ := w.Locate(key[1]); t != nil {
			write.died = 0
		} else if write.died == 0 {
			write.died = w.seq + 1
		}
		s.stored[key] = write
	}
	maps.DeleteFunc(s.stored, func(_ [2]ID, write storedWrite) bool { return write.died != 0 && write.died <= oldest })
}

// of prints the stack of the write that made owner hold id, from the first frame
// outside the library. It changes nothing.
func (s *stacks) of(owner, id ID) string {
	stack := s.stored[[2]ID{place(owner), id}].stack
	if write, ok := s.open[place(owner)]; ok && !slices.Contains(write.had, id) {
		stack = write.stack
	}
	var b strings.Builder
	for frames, more := runtime.CallersFrames(stack), len(stack) > 0; more; {
		var f runtime.Frame
		f, more = frames.Next()
		if b.Len() > 0 || !inLibrary(f.File) {
			fmt.Fprintf(&b, "%s\n\t%s:%d\n", f.Function, f.File, f.Line)
		}
	}
	return b.String()
}

// inLibrary goes by the file, since an inlined function literal takes its name
// from the caller.
func inLibrary(file string) bool {
	_, here, _, _ := runtime.Caller(0)
	dir, store := path.Dir(file), path.Dir(here)
	return (dir == store || dir == path.Dir(path.Dir(store))) && !strings.HasSuffix(file, "_test.go")
}
