package ptr_test

import (
	"errors"
	"fmt"

	"github.com/biota/biota/ptr"
)

// LogFile stands in for a file whose Close fails.
type LogFile struct{}

func (*LogFile) Close() error { return errors.New("disk full") }

func ExampleNewCloser() {
	writer := ptr.NewCloser(new(LogFile))
	logger := writer.Clone()
	fmt.Println(writer.Close())
	fmt.Println(logger.Close()) // the last owner gets the error
	// Output:
	// <nil>
	// disk full
}
