package main

import (
	"maps"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/biota/biota/internal/logfile"
	"github.com/biota/biota/internal/plan"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/internal/saveform"
)

func init() { commands = append(commands, showCommand) }

func showCommand() *cobra.Command {
	var flags readFlags
	var out output
	cmd := &cobra.Command{
		Use:   "show FILE [OBJECT]",
		Short: "Print a file's types, counts and sizes, or one object",
		Long: `Show prints the types in a save with their counts and sizes. Given an object, as
Type#slot or Type#slot.generation, it prints that with its owners and referrers.
A type's name alone will do if it has one object. FILE may be - for standard input.`,
		Example: `  biota show slot1.biota
  biota show slot1.biota 'Ball#0'`,
		Args: wantArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			object := append(args, "")[1]
			return out.to(cmd, func() error {
				return flags.open(cmd, args[0], func(in *input) error { return show(&out, in, object) })
			})
		},
	}
	flags.addTo(cmd)
	out.addTo(cmd)
	return cmd
}

// show prints a file, or the object that the user has named in it.
func show(out *output, in *input, object string) error {
	if in.isReplay() {
		return showReplay(out, in, object)
	}
	return showSave(out, in, object)
}

// overview is what show says of a whole save.
type overview struct {
	Form       string            `json:"form"`
	Format     int               `json:"format"`
	Compressed bool              `json:"compressed"`
	Bytes      int64             `json:"bytes"`
	Tick       uint64            `json:"tick"`
	Objects    int               `json:"objects"`
	Meta       map[string]string `json:"meta"`
	Types      []typeOverview    `json:"types"`
	Log        *logOverview      `json:"log,omitempty"`
}

// logOverview is what show and verify say of a log beyond its last commit.
type logOverview struct {
	Commits int   `json:"commits"`
	Torn    int64 `json:"tornBytes"`
}

func (o logOverview) String() string {
	text := plural(o.Commits, "commit") + " since it was last rewritten"
	if o.Torn > 0 {
		text += ", then " + strconv.FormatInt(o.Torn, 10) + " torn bytes, which opening drops"
	}
	return text
}

type typeOverview struct {
	Name    string `json:"name"`
	Role    string `json:"role"`
	Version int    `json:"version"`
	Objects int    `json:"objects"`
	Free    int    `json:"freeSlots"`
	Bytes   int    `json:"bytes"`
}

func showSave(out *output, in *input, object string) error {
	doc, err := in.document()
	if err != nil {
		return err
	}
	if object != "" {
		return showObject(out, doc, object)
	}
	o := overviewOf(doc)
	if o.Bytes = in.progress.bytes; in.form == saveform.JSON {
		o.Form, o.Compressed = "json", false
	}
	if in.form == saveform.Log {
		o.Form, o.Format, o.Log = "log", logfile.Format, &logOverview{in.log.Commits, in.log.Torn}
	}
	if out.json {
		return out.result(o)
	}
	form := map[bool]string{false: o.Form, true: "compressed binary"}[o.Compressed]
	if o.Log != nil {
		out.line("%s: log, format %d, %d bytes, %s", in.name, o.Format, o.Bytes, o.Log)
	} else {
		out.line("%s: %s save, format %d, %d bytes", in.name, form, o.Format, o.Bytes)
	}
	out.line("tick %d, %s", o.Tick, plural(o.Objects, "object"))
	for _, key := range slices.Sorted(maps.Keys(o.Meta)) {
		out.line("%s: %s", key, doc.MetaText(key))
	}
	rows := [][]string{{}, {"TYPE", "ROLE", "VERSION", "OBJECTS", "FREE", "BYTES"}}
	for _, t := range o.Types {
		row := []string{t.Name, t.Role, strconv.Itoa(t.Version), "-", "-", "-"}
		if doc.Table(t.Name) != nil {
			row = append(row[:3], strconv.Itoa(t.Objects), strconv.Itoa(t.Free), strconv.Itoa(t.Bytes))
		}
		rows = append(rows, row)
	}
	out.table(rows)
	return nil
}

func overviewOf(doc *savefile.Document) overview {
	o := overview{
		Form: "binary", Format: savefile.Format, Compressed: doc.Compressed, Tick: doc.Tick, Objects: doc.Len(),
		Meta: map[string]string{}, Types: []typeOverview{},
	}
	for key, value := range doc.Meta {
		if o.Meta[key] = doc.MetaText(key); o.Meta[key] == strconv.Quote(value) {
			o.Meta[key] = value
		}
	}
	for _, d := range doc.Schema.Decls {
		row := typeOverview{Name: d.Name, Role: savefile.RoleName(d.Role), Version: d.Version}
		if d.Role != plan.Value {
			t := doc.Table(d.Name)
			row.Objects, row.Free, row.Bytes = t.Len(), len(t.States)-t.Len(), len(t.Data)
		}
		o.Types = append(o.Types, row)
	}
	return o
}
