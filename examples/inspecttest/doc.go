// Package inspecttest tests the inspector against running games, in headless
// Chromium. To look at each view, light and dark:
//
//	go test ./inspecttest -run Browser -shots DIR
package inspecttest
