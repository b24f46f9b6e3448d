package store

import (
	"fmt"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
)

// ownerStacks is the checker's part that remembers which write stored each Own
// handle. A write is a Write call, with all that happens to the object until the
// next one or the next boundary. When it ends, the handles that the object has
// gained get its call stack.
type ownerStacks struct {
	world   *World
	finder  ownFinder
	now     []ID                // what endWrite returned last
	running map[ID]runningWrite // by the owner's slotID
	stored  map[ownEdge]storedWrite
	pruneAt int // the size of stored at which the dead are next pruned
}

// ownEdge is an Own handle to target, in the object in owner's slot.
type ownEdge struct{ owner, target ID }

type runningWrite struct {
	stack  []uintptr
	before []ID // the object's Own handles when the write began
}

type storedWrite struct {
	stack []uintptr
	died  uint64 // the last snapshot's seq when its target was first seen dead, plus 1
}

// slotID is an ID without its generation, which Recycle changes.
func slotID(id ID) ID { return id &^ GenMask }

func (s *ownerStacks) init(w *World) {
	s.world, s.running, s.stored = w, map[ID]runningWrite{}, map[ownEdge]storedWrite{}
	s.finder.init()
}

func (s *ownerStacks) reset() {
	clear(s.running)
	clear(s.stored)
	s.pruneAt = 0
}

func callers() []uintptr {
	var stack [32]uintptr
	return slices.Clone(stack[:runtime.Callers(2, stack[:])])
}

func (s *ownerStacks) beginCreate(t *Table, page uint32, mask uint64) {
	stack := callers()
	for ; mask != 0; mask &= mask - 1 {
		s.running[slotID(t.ID(lowest(page, mask)))] = runningWrite{stack: stack}
	}
}

func (s *ownerStacks) beginWrite(t *Table, page uint32, mask uint64) {
	stack := callers()
	for ; mask != 0; mask &= mask - 1 {
		owner := slotID(t.ID(lowest(page, mask)))
		s.running[owner] = runningWrite{stack, append(s.running[owner].before[:0], s.endWrite(owner)...)}
	}
}

// endWrite gives the handles that an object has gained to its running write, and
// returns all that it has.
func (s *ownerStacks) endWrite(owner ID) []ID {
	page, bit := split(owner.Slot())
	s.now, _ = s.finder.tryAppend(s.now[:0], &s.world.tables[owner.Number()], page, bit) // the boundary reports a cycle
	now := s.now
	write, ok := s.running[owner]
	if !ok {
		return now
	}
	gained, _ := withoutCommonEnds(now, write.before)
	before := write.before
	if len(gained) > 0 {
		slices.Sort(before)
	}
	for _, id := range gained {
		if _, kept := slices.BinarySearch(before, id); !kept && id != 0 {
			s.stored[ownEdge{owner, id}] = storedWrite{stack: write.stack}
		}
	}
	return now
}

func (s *ownerStacks) endWrites() {
	for owner := range s.running {
		s.endWrite(owner)
	}
	clear(s.running)
	if len(s.stored) > s.pruneAt {
		s.prune()
		s.pruneAt = 2*len(s.stored) + 1024
	}
}

// prune forgets the handles whose targets no snapshot can bring back.
func (s *ownerStacks) prune() {
	w := s.world
	for edge, write := range s.stored {
		if t, _ := w.Locate(edge.target); t != nil {
			write.died = 0
		} else if write.died == 0 {
			write.died = w.history.lastSeq + 1
		}
		s.stored[edge] = write
	}
	oldest := w.history.oldestSeq()
	maps.DeleteFunc(s.stored, func(_ ownEdge, write storedWrite) bool { return write.died != 0 && write.died <= oldest })
}

// OwnerStack returns, under Checked, the stack of the write that made owner hold
// an Own handle to target, from the first frame outside the library.
func (w *World) OwnerStack(owner, target ID) string {
	if w.checker == nil {
		return ""
	}
	s := &w.checker.stacks
	stack := s.stored[ownEdge{slotID(owner), target}].stack
	if write, ok := s.running[slotID(owner)]; ok && !slices.Contains(write.before, target) {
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
