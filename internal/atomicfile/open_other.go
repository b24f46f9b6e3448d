//go:build !windows

package atomicfile

import "os"

// Open is [os.Open] for a file that [Write] may replace while it is being read.
func Open(path string) (*os.File, error) { return os.Open(path) }
