package inspect

import (
	"bytes"
	"fmt"
	"io"
	"net/http"

	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/save"
)

// download sends a binary save of a world's present, or of a state from a file. The game
// pays only for a clone: encoding and sending happen here.
func (r *request) download() error {
	var write func(io.Writer) error
	var tick uint64
	err := r.visitOnce(func(m statePair) error {
		tick = m.now.tick()
		if s, ok := m.now.(*fileSource); ok {
			write = s.doc.Write
			return nil
		}
		if tick != r.world.Tick() {
			return errorWithStatus(http.StatusConflict, "only the present can be saved: go there, or rewind to tick %d first", tick)
		}
		if err := bridge.Store(r.world).BeginRead("the inspector's download"); err != nil {
			return errorWithStatus(http.StatusConflict, "the world cannot be saved now: %w", err)
		}
		clone := r.world.Clone()
		write = func(dst io.Writer) error { return save.Write(dst, clone) }
		return nil
	})
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := write(&file); err != nil {
		return err
	}
	r.reply.Header().Set("Content-Disposition", fmt.Sprintf(`attachment; filename="tick-%d.biota"`, tick))
	r.send("application/octet-stream", file.Bytes())
	return nil
}
