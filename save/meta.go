package save

import (
	"fmt"
	"io"
	"maps"
	"time"

	"github.com/biota/biota/internal/logfile"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/saveform"
	"github.com/biota/biota/internal/savejson"
)

// Meta is what a load menu shows of a save. It is no part of the world.
type Meta struct {
	Title     string
	PlayTime  time.Duration
	Thumbnail []byte // in whatever format the game likes, such as PNG

	// Extra is anything else, as any bytes. The keys title, playTime and
	// thumbnail are taken.
	Extra map[string]string
}

const (
	titleKey     = "title"
	playTimeKey  = "playTime"
	thumbnailKey = "thumbnail"
)

// pairs returns m as a file holds it.
func (m Meta) pairs() (map[string]string, error) {
	playTime := ""
	if m.PlayTime != 0 {
		playTime = m.PlayTime.String()
	}
	pairs := map[string]string{}
	maps.Copy(pairs, m.Extra)
	for _, pair := range [...][2]string{{titleKey, m.Title}, {playTimeKey, playTime}, {thumbnailKey, string(m.Thumbnail)}} {
		if _, taken := pairs[pair[0]]; taken {
			return nil, fmt.Errorf("the key %q in Meta.Extra is taken: use Meta's own field, or another key", pair[0])
		}
		if pair[1] != "" {
			pairs[pair[0]] = pair[1]
		}
	}
	return pairs, nil
}

func metaOf(pairs map[string]string) (m Meta) {
	for key, value := range pairs {
		switch key {
		case titleKey:
			m.Title = value
		case playTimeKey:
			m.PlayTime, _ = time.ParseDuration(value) // a menu is better off with 0 than with no entry
		case thumbnailKey:
			m.Thumbnail = []byte(value)
		default:
			if m.Extra == nil {
				m.Extra = map[string]string{}
			}
			m.Extra[key] = value
		}
	}
	return m
}

// ReadMeta returns what [WithMeta] stored. Of a binary save it reads and checks
// only the start, so its cost does not depend on the world. A [Log] is read to its end.
func ReadMeta(src io.Reader, opts ...Option) (Meta, error) {
	m, err := readMeta(src, applyOptions(opts))
	return m, wrapError("", err)
}

// ReadFileMeta is [ReadMeta] for the file at path.
func ReadFileMeta(path string, opts ...Option) (Meta, error) {
	return fromFile(path, func(src io.Reader) (Meta, error) { return readMeta(src, applyOptions(opts)) })
}

func readMeta(src io.Reader, o *options) (Meta, error) {
	form, src, err := saveform.Sniff(src)
	if err != nil {
		return Meta{}, err
	}
	budget := savefile.NewBudget(o.maxBytes)
	if form == saveform.Log {
		pairs, err := logfile.ReadMeta(src, budget)
		return metaOf(pairs), err
	}
	if form == saveform.JSON {
		pairs, err := savejson.ReadMeta(src, budget)
		return metaOf(pairs), err
	}
	r, err := savefile.NewReader(src, budget)
	if err != nil {
		return Meta{}, err
	}
	return metaOf(r.Meta), nil
}
