package online

import (
	"errors"
	"fmt"
	"os"

	"github.com/biota/biota/examples/internal/play"
	"github.com/biota/biota/replay"
	"github.com/biota/biota/sim"
)

// recording is the file that a session writes its confirmed ticks to.
type recording[I comparable] struct {
	file   *os.File
	writer *replay.Writer[I]
}

func record[I comparable](path string, game sim.Game[I], players int) (*recording[I], error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("-record: %w", err)
	}
	writer, err := replay.NewWriter(file, game, players, replay.TickRate(play.TickRate))
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &recording[I]{file, writer}, nil
}

// close does nothing for a nil recording.
func (r *recording[I]) close() error {
	if r == nil {
		return nil
	}
	return errors.Join(r.writer.Close(), r.file.Close())
}
