//go:build !race

package inspect

const poolsKeep = true
