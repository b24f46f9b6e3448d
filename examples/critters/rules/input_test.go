package rules

import "testing"

func TestEveryDirectionComesBackFromItsVector(t *testing.T) {
	for d := range Dir(Dirs + 1) {
		if got := Toward(d.vec(), Dirs); got != d {
			t.Errorf("%d came back as %d", d, got)
		}
	}
	if got, north := Toward(at(1, -9), 4), Dir(3*Dirs/4+1); got != north {
		t.Errorf("nearly north is %d, want %d", got, north)
	}
}
