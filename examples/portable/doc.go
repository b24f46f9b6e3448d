// Package portable tests that the games reach the same states on every
// architecture. scripts/check-portable runs it on each.
package portable
