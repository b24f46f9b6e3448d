package save

import (
	"slices"

	"github.com/biota/biota/internal/savefile"
)

// Option changes how a save is written or read. A call ignores the options
// that do not concern it, so one list can serve for both.
type Option struct{ apply func(*options) }

type options struct {
	json, compress bool
	backup         string
	meta           Meta

	allowUnknown bool
	dropTypes    []string
	maxBytes     int64
}

func applyOptions(opts []Option) *options {
	o := &options{maxBytes: savefile.DefaultLimit}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(o)
		}
	}
	return o
}

// JSON writes JSON, one object a line. It is the default for a path that ends
// in .json.
func JSON() Option { return Option{func(o *options) { o.json = true }} }

// Compress compresses a binary save with zstd. JSON stays plain text.
func Compress() Option { return Option{func(o *options) { o.compress = true }} }

// Backup makes [WriteFile] keep the save that it replaces, at path, and [OpenLog] a file
// that it converts.
func Backup(path string) Option { return Option{func(o *options) { o.backup = path }} }

// WithMeta stores m in the save, for [ReadMeta].
func WithMeta(m Meta) Option { return Option{func(o *options) { o.meta = m }} }

// AllowUnknown drops the fields and types that the schema lacks, and lists them
// in the [Report]. A name that a catalog lacks loads as a nil Def, and of map keys
// that become equal the first is kept. Without it all these are an [ErrSchema].
func AllowUnknown() Option { return Option{func(o *options) { o.allowUnknown = true }} }

// DropTypes is [AllowUnknown] for the named types alone, which the game no
// longer has. Handles to their objects load as dead ones, and interfaces that
// held them as nil.
func DropTypes(names ...string) Option {
	names = slices.Clone(names)
	return Option{func(o *options) { o.dropTypes = append(o.dropTypes, names...) }}
}

// MaxBytes limits the memory that loading may allocate, empty slots and buffers
// included. It is 1 GiB unless given.
func MaxBytes(n int64) Option { return Option{func(o *options) { o.maxBytes = n }} }
