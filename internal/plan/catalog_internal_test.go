package plan

import (
	"reflect"
	"strings"
	"testing"
)

// Two names with one XXH3 take too long to find, so this gives the hashes itself.
func TestNamesWithOneHashOrWithThatOfNilAreRefused(t *testing.T) {
	c := Catalog{Name: "Items", EntryType: reflect.TypeFor[int]()}
	if err := c.addName(7, catalogName{text: "sword"}); err != nil {
		t.Fatal(err)
	}
	for hash, want := range map[uint64]string{7: `"axe" has the same hash as "sword"`, 0: `"axe" has the same hash as ""`} {
		if err := c.addName(hash, catalogName{text: "axe"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %s", err, want)
		}
	}
}
