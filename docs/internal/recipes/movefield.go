package recipes

import (
	"io"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

// A trader's Gold has moved to its purse.
type trader struct {
	Purse   biota.Own[purse]
	OldGold int32 `biota:"was=Gold"` // zero except between a load and its upgrade
}

type purse struct{ Gold int32 }

func load(file io.Reader, w *biota.World) error {
	if _, err := save.Read(file, w); err != nil {
		return err
	}
	for ref, t := range biota.All[trader](w).Read() {
		if t.Purse.IsNil() { // only in an older save
			t := ref.Write(w)
			t.Purse, t.OldGold = biota.CreateOwned(w, purse{t.OldGold}), 0
		}
	}
	return nil
}
