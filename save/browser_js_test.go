package save_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"
	"syscall/js"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

func saveInBrowser(key string, w *biota.World) (err error) {
	var file bytes.Buffer
	if err := save.Write(&file, w, save.Compress()); err != nil {
		return err
	}
	defer func() {
		if thrown := recover(); thrown != nil { // the storage is full, or turned off
			err = fmt.Errorf("saving: %v", thrown)
		}
	}()
	js.Global().Get("localStorage").Call("setItem", key, base64.StdEncoding.EncodeToString(file.Bytes()))
	return nil
}

func loadInBrowser(key string, w *biota.World) (save.Report, error) {
	item := js.Global().Get("localStorage").Call("getItem", key)
	if item.IsNull() {
		return save.Report{}, save.ErrEmpty
	}
	return save.Read(base64.NewDecoder(base64.StdEncoding, strings.NewReader(item.String())), w)
}

func ExampleWrite_browser() {
	w := newGame()
	check(saveInBrowser("slot1", w))
	_, err := loadInBrowser("slot1", w)
	check(err)
}
