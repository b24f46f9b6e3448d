package play

// A browser keeps quick saves in IndexedDB, which takes hundreds of megabytes where
// localStorage stops at five. There is one database, with one store, in which each save is an
// array of bytes under [game, name]. A transaction replaces a save whole or not at all.

import (
	"bytes"
	"fmt"
	"io/fs"
	"syscall/js"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

const database, objectStore = "biota", "saves"

func writeSlot(game, name string, w *biota.World) error {
	var file bytes.Buffer
	if err := save.Write(&file, w); err != nil {
		return err
	}
	array := js.Global().Get("Uint8Array").New(file.Len())
	js.CopyBytesToJS(array, file.Bytes())
	_, err := transact("readwrite", "put", array, []any{game, name})
	return err
}

func readSlot(game, name string) ([]byte, error) {
	array, err := transact("readonly", "get", []any{game, name})
	if err != nil {
		return nil, err
	}
	if !array.InstanceOf(js.Global().Get("Uint8Array")) {
		return nil, fs.ErrNotExist
	}
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data, nil
}

// transact calls a method of the store, and returns its result once that is on disk.
func transact(mode, method string, args ...any) (result js.Value, err error) {
	defer func() {
		// A browser that forbids storage throws, and syscall/js turns that into a panic.
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("the browser's storage is closed to this page: %v", thrown)
		}
	}()
	opening := js.Global().Get("indexedDB").Call("open", database, 1)
	create := js.FuncOf(func(js.Value, []js.Value) any { return opening.Get("result").Call("createObjectStore", objectStore) })
	defer create.Release()
	opening.Set("onupgradeneeded", create)
	if err := await(opening, "onsuccess", "onerror"); err != nil {
		return result, err
	}
	db := opening.Get("result")
	defer db.Call("close")

	transaction := db.Call("transaction", objectStore, mode, map[string]any{"durability": "strict"})
	request := transaction.Call("objectStore", objectStore).Call(method, args...)
	if err := await(transaction, "oncomplete", "onabort"); err != nil {
		return result, err
	}
	return request.Get("result"), nil
}

// await waits for either of two events of a request or a transaction, and returns its error.
func await(target js.Value, success, failure string) error {
	fired := make(chan struct{})
	handler := js.FuncOf(func(js.Value, []js.Value) any {
		close(fired)
		return nil
	})
	defer handler.Release()
	target.Set(success, handler)
	target.Set(failure, handler)
	<-fired
	if cause := target.Get("error"); cause.Truthy() {
		return fmt.Errorf("the browser's storage failed: %s", cause.Call("toString").String())
	}
	return nil
}
