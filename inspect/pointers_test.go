package inspect

import (
	"fmt"
	"strings"
	"testing"

	"github.com/biota/biota/ptr"
)

func TestPointerOwnersAreGroupedByValueAndStack(t *testing.T) {
	ptr.CheckLeaks(t)
	z := newZoo(t)
	sound, other := ptr.New(Wander{}, nil), ptr.New(Vec{}, nil)
	defer sound.Release()
	defer other.Release()
	for range 3 {
		copied := sound.Clone()
		defer copied.Release()
	}
	equal(t, "all the values", ask[pointerList](z.client, "pointers").Total, 2)
	list := ask[pointerList](z.client, "pointers", "q", ".wander")
	v := list.Values[0]
	equal(t, "values, owners, stacks and the second stack's owners", fmt.Sprint(list.Total, v.Owners, len(v.Sites), v.Sites[1].Count), "1 4 2 3")
	if !strings.Contains(v.Sites[1].Stack, "pointers_test.go") {
		t.Errorf("the stack is %q", v.Sites[1].Stack)
	}
}
