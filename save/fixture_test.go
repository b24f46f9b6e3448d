package save_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/biota/biota/save"
)

var fixtureMeta = save.Meta{Title: "The zoo", PlayTime: 90 * time.Minute, Thumbnail: []byte("\x89PNG"), Extra: map[string]string{"mode": "hard"}}

func TestFilesOfFormat1AlwaysLoad(t *testing.T) {
	for name, format := range map[string]save.Option{"zoo.biota": {}, "zoo.zstd.biota": save.Compress(), "zoo.json": save.JSON()} {
		path, now := filepath.Join("testdata", "format1", name), write(t, zoo(t), format, save.WithMeta(fixtureMeta))
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		w, _ := load(t, zooSchema(), file)
		wantSame(t, w, zoo(t))
		if meta, err := save.ReadFileMeta(path); err != nil || !reflect.DeepEqual(meta, fixtureMeta) {
			t.Errorf("%s has the metadata %+v, %v", name, meta, err)
		}
		if name != "zoo.zstd.biota" && !bytes.Equal(now, file) { // zstd is free to improve
			t.Errorf("the same world no longer gives the bytes of %s", name)
		}
	}
}
