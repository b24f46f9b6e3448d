package rules

import (
	"fmt"
	"slices"
)

// setName stores text in name if it is one of the choices. The UnmarshalText methods
// call it, so a misspelling in a hand-written level is an error with its line.
func setName[T ~string](name *T, text []byte, choices []T) error {
	if !slices.Contains(choices, T(text)) {
		return fmt.Errorf("give one of %q", choices)
	}
	*name = T(text)
	return nil
}
