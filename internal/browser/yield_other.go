//go:build !js

package browser

func yield() {}
