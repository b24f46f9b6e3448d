// Package portable tests that both games reach the same states on every
// architecture. scripts/check-portable runs it on each.
package portable
