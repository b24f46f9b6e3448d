package main

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// starter is a game that is built and tested with biota. A new one is a copy under another name.
//
//go:embed internal/stardust
var starter embed.FS

const (
	biotaModule = "github.com/biota/biota"
	starterDir  = "internal/stardust"
)

func init() { commands = append(commands, newCommand) }

func newCommand() *cobra.Command {
	var clone, title string
	cmd := &cobra.Command{
		Use:   "new DIR --biota PATH",
		Short: "Start a game that already plays online",
		Long: `New writes a Go module to DIR, which must be new or empty. It is a small game for
two to four players, with a lobby, a sync test, a page for the browser and a README.
PATH is your clone of biota, which the module will use.`,
		Example: `  biota new comets --biota ./biota
  biota new . --biota ~/src/biota --name "Comet Chase"`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if clone == "" {
				return errors.New("say where your clone of biota is: add --biota PATH")
			}
			dir, err := filepath.Abs(args[0])
			if err != nil {
				return err
			}
			if err := writeGame(dir, cmp.Or(title, filepath.Base(dir)), clone); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "The game is in %s. In that folder:\n\n%s", escapeControlsInLines(dir), nextSteps)
			if workspace := workspaceAround(dir); workspace != "" {
				fmt.Fprintf(cmd.ErrOrStderr(), "\nIt lies under %q, so first run \"go work use .\" there, or set GOWORK=off.\n", workspace)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&clone, "biota", "", "the `path` of your clone of biota")
	cmd.Flags().StringVar(&title, "name", "", "the game's `name`, if it is not the folder's")
	return cmd
}

const nextSteps = `  go run .          play here, host or join
  go run . -host    invite a friend
  go run ./web      play in a browser
`

// writeGame checks all that it can before it writes anything.
func writeGame(dir, title, clone string) error {
	modulePath, err := modulePathFor(title)
	if err != nil {
		return err
	}
	if err := checkEmpty(dir); err != nil {
		return err
	}
	library, sums, err := readClone(clone)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	replacement, err := replacementPath(dir, clone)
	if err != nil {
		return err
	}
	goMod, err := goModFor(modulePath, replacement, library)
	if err != nil {
		return err
	}
	rename := strings.NewReplacer(
		biotaModule+"/cmd/biota/"+starterDir, modulePath,
		"Stardust", strings.ToUpper(title[:1])+title[1:],
		"stardust", filepath.Base(modulePath))
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "go.mod"), goMod, 0o666),
		os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o666),
		copyStarter(dir, rename))
}

func copyStarter(dir string, rename *strings.Replacer) error {
	return fs.WalkDir(starter, starterDir, func(path string, entry fs.DirEntry, err error) error {
		to := filepath.Join(dir, strings.TrimPrefix(path, starterDir))
		if err != nil || entry.IsDir() {
			return cmp.Or(err, os.MkdirAll(to, 0o777))
		}
		text, err := starter.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(to, []byte(rename.Replace(string(text))), 0o666)
	})
}

var (
	// plainName needs no escaping in Go, HTML or Markdown.
	plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9 ._-]{0,39}$`)
	// takenName means something to the go command, or is a folder that the built program would collide with.
	takenName = regexp.MustCompile(`^(v\d+|vendor|internal|rules|web)$`)
)

// modulePathFor turns "Comet Chase" into "example.com/comet-chase".
func modulePathFor(title string) (string, error) {
	if !plainName.MatchString(title) {
		return "", fmt.Errorf("%q cannot be a game's name: give --name up to 40 letters from A to Z, digits, spaces, dots and dashes, with a letter first", title)
	}
	name := strings.Join(strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return r == ' ' || r == '.' }), "-")
	path := "example.com/" + name
	if takenName.MatchString(name) || module.CheckImportPath(path) != nil {
		return "", fmt.Errorf("%q cannot be a game's name, since Go or the game's own folders use it: give --name another", title)
	}
	return path, nil
}

// checkEmpty accepts a folder that is missing, or holds nothing but a new git repository.
func checkEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w: name a new or empty folder", err)
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return e.Name() != ".git" }); i >= 0 {
		return fmt.Errorf("%s is not empty, as it holds %q: name a new or empty folder", dir, entries[i].Name())
	}
	return nil
}

// readClone returns the go.mod and go.sum of a clone of biota.
func readClone(clone string) (*modfile.File, []byte, error) {
	notClone := func(why any) error {
		return fmt.Errorf("--biota: %s is not a clone of biota (%v): give the folder that holds its go.mod", clone, why)
	}
	text, err := os.ReadFile(filepath.Join(clone, "go.mod"))
	if err != nil {
		return nil, nil, notClone(err)
	}
	library, err := modfile.ParseLax("go.mod", text, nil)
	if err != nil {
		return nil, nil, notClone(err)
	}
	if path := modfile.ModulePath(text); path != biotaModule || library.Go == nil {
		return nil, nil, notClone(fmt.Sprintf("its module is %q", path))
	}
	if _, err := os.Stat(filepath.Join(clone, "play", "ebitengine")); err != nil {
		return nil, nil, fmt.Errorf("--biota: the clone at %s is older than this command: update it with git pull", clone)
	}
	sums, err := os.ReadFile(filepath.Join(clone, "go.sum"))
	return library, sums, err
}

// replacementPath returns how the go.mod in dir names the clone. A relative path stays
// relative, so that the two folders can move together.
func replacementPath(dir, clone string) (string, error) {
	if filepath.IsAbs(clone) {
		return filepath.Clean(clone), nil
	}
	// The go command follows ".." from wherever it was started, so both ends are made real.
	from, fromErr := filepath.EvalSymlinks(dir)
	to, absErr := filepath.Abs(clone)
	to, toErr := filepath.EvalSymlinks(to)
	if err := errors.Join(fromErr, absErr, toErr); err != nil {
		return "", err
	}
	if relative, err := filepath.Rel(from, to); err == nil && from == dir {
		return filepath.ToSlash(relative), nil // it starts with "..", since dir was empty
	}
	return to, nil
}

// goModFor requires what the library does, at its versions. With the library's go.sum the
// module then builds as it is, and nothing has to be looked up to write it.
func goModFor(modulePath, replacement string, library *modfile.File) ([]byte, error) {
	imported := []string{"github.com/hajimehoshi/ebiten/v2", "golang.org/x/image"}
	requires := []*modfile.Require{{Mod: module.Version{Path: biotaModule, Version: "v0.0.0"}}}
	for _, r := range library.Require {
		requires = append(requires, &modfile.Require{Mod: r.Mod, Indirect: !slices.Contains(imported, r.Mod.Path)})
	}
	f := new(modfile.File)
	if err := errors.Join(f.AddModuleStmt(modulePath), f.AddGoStmt(library.Go.Version), f.AddReplace(biotaModule, "", replacement, "")); err != nil {
		return nil, err
	}
	f.SetRequireSeparateIndirect(requires)
	return f.Format()
}

// workspaceAround returns the go.work that the go command would use in dir, or "".
func workspaceAround(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.work")); err == nil {
			return filepath.Join(dir, "go.work")
		}
	}
	return ""
}
