package plan_test

import (
	"bytes"
	"encoding/binary"
	"strings"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/plan"
)

func TestDefInAnInputIsTheHashOfItsName(t *testing.T) {
	type input struct {
		Fire bool
		Pick biota.Def[int]
		Belt [40]biota.Def[int] // too long to be flattened
	}
	codec, err := plan.CodecFor[input]()
	if err == nil {
		codec, err = codec.For(sampleSchema(t))
	}
	if err != nil {
		t.Fatal(err)
	}
	in, want := input{Fire: true, Pick: defs[1]}, make([]byte, 1+8*41)
	in.Belt[39], want[0] = defs[2], 1
	binary.LittleEndian.PutUint64(want[1:], xxh3.HashString("one"))
	binary.LittleEndian.PutUint64(want[1+8*40:], xxh3.HashString("two"))
	if got := codec.Append(nil, in); !bytes.Equal(got, want) || codec.Size() != len(want) {
		t.Errorf("its %d bytes are %x, want %x", codec.Size(), got, want)
	}
	if got, err := codec.Decode(want); got != in || err != nil {
		t.Errorf("it decodes as %v, %v", got, err)
	}
	want[1]++
	if _, err := codec.Decode(want); err == nil || !strings.Contains(err.Error(), "input.Pick holds the hash") {
		t.Errorf("an unknown hash gives %v", err)
	}
}
