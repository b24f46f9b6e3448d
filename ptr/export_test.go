package ptr

const MaxOwners = maxOwners

// SetCount and SetEpoch jump to states that take billions of calls to reach.
func SetCount[T any](s Shared[T], n uint32) {
	b := s.h.block()
	b.state = b.state>>32<<32 | uint64(n)
}

func SetEpoch[T any](s Shared[T], epoch uint64) {
	b := s.h.block()
	b.epoch.Store(epoch)
	b.state = epoch<<32 | uint64(uint32(b.state))
}
