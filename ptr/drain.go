package ptr

// drain empties a queue into f, which may add to it. A panic in f does not keep
// the rest from being freed: the first panic reaches the caller once the queue is
// empty, with its stack, and later ones are dropped.
func drain[E any](queue *[]E, f func(E)) {
	run := func() {
		for len(*queue) > 0 {
			e := (*queue)[0]
			*queue = (*queue)[1:]
			f(e)
		}
	}
	defer func() {
		for len(*queue) > 0 {
			func() {
				defer func() { _ = recover() }()
				run()
			}()
		}
	}()
	run()
}
