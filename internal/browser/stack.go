// Package browser lets deep or long work run in a web page, which has a small stack and
// one thread. Elsewhere its functions do nothing.
package browser

// A goroutine's stack can grow, but each call in WebAssembly also takes a frame of the
// browser's stack, which holds a few thousand, and an overflow there ends the program.
// To switch goroutines, Go returns from all those frames, and afterwards enters each
// function again only as the one above it returns. So a recursion that switches every
// few hundred calls may go as deep as it does natively.

import "runtime"

const callsPerUnwind = 256

var calls uint // WebAssembly has one thread

// Unwind keeps the browser's stack short. A function whose depth of recursion depends
// on data must call it at each level.
func Unwind() {
	if runtime.GOARCH == "wasm" {
		if calls++; calls%callsPerUnwind == 0 {
			runtime.Gosched()
		}
	}
}
