package store

// Predicting reports whether a Predict is running.
func (w *World) Predicting() bool { return w.history.predictions > 0 }

// Predict calls f and takes back all that it did.
func (w *World) Predict(f func()) {
	s := w.Snapshot("Predict")
	w.history.predictions++
	defer func() { w.history.predictions-- }()
	w.runAndUndo("Predict", s, f)
}

// runAndUndo calls f, then restores and releases s, even if f panics.
func (w *World) runAndUndo(call string, s Snapshot, f func()) {
	floor := w.history.floor
	w.history.floor = s.seq
	defer func() {
		w.history.floor = floor
		w.beginUnchecked(call)
		w.rewind(s.data)
		s.Release()
		w.endBoundary()
	}()
	f()
	w.beginBoundary(call) // so that Checked sees what f did
}
