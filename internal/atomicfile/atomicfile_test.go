package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

var errInjected = errors.New("injected")

// faulty is the real disk, but for the one call that fails.
type faulty struct {
	calls  []string
	failAt int
	before func() // as a crash at that moment would find things
}

func (f *faulty) call(name string, do func() error) error {
	f.before()
	if f.calls = append(f.calls, name); len(f.calls) == f.failAt {
		return errInjected
	}
	return do()
}

type faultyFile struct {
	file
	*faulty
}

func (f faultyFile) Sync() error { return f.call("sync", f.file.Sync) }
func (f faultyFile) Close() error {
	err := f.file.Close()
	return f.call("close", func() error { return err })
}

func (f faultyFile) Write(b []byte) (n int, err error) {
	n, _ = f.file.Write(b[:len(b)/2])
	return len(b), f.call("write", func() error { _, err := f.file.Write(b[n:]); return err })
}

func (f *faulty) fileSystem(links bool) fileSystem {
	return fileSystem{
		create: func(path string, perm fs.FileMode) (file, error) {
			var made file
			err := f.call("create", func() (err error) { made, err = disk.create(path, perm); return err })
			return faultyFile{made, f}, err
		},
		link: func(from, to string) error {
			if !links {
				return errors.ErrUnsupported
			}
			return disk.link(from, to)
		},
		rename:  func(from, to string) error { return f.call("rename", func() error { return disk.rename(from, to) }) },
		syncDir: func(dir string) error { return f.call("syncDir", func() error { return disk.syncDir(dir) }) },
		exists:  disk.exists,
	}
}

func pieces(texts ...string) func(io.Writer) error {
	return func(w io.Writer) (err error) {
		for i := 0; i < len(texts) && err == nil; i++ {
			_, err = io.WriteString(w, texts[i])
		}
		return err
	}
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := Write(path, "", pieces(text)); err != nil {
		t.Fatal(err)
	}
}

func wantOneOf(t *testing.T, path string, texts ...string) {
	t.Helper()
	if got, err := os.ReadFile(path); !slices.Contains(texts, string(got)) {
		t.Fatalf("%s holds %q, %v; want one of %q", filepath.Base(path), got, err, texts)
	}
}

func TestEachFailedCallLeavesTheOldFileOrTheNewWhole(t *testing.T) {
	for links, order := range map[bool]string{
		true:  "create write write sync close rename syncDir rename syncDir",
		false: "create write write sync close create write sync close rename syncDir rename syncDir",
	} {
		steps := len(strings.Fields(order))
		for failAt := 1; failAt <= steps+1; failAt++ {
			dir := t.TempDir()
			path, backup := filepath.Join(dir, "slot"), filepath.Join(dir, "slot.bak")
			put(t, path, "old")
			put(t, backup, "older")
			whole := func() {
				wantOneOf(t, path, "old", "brand new")
				wantOneOf(t, backup, "older", "old")
			}
			f := &faulty{failAt: failAt, before: whole}
			err := f.fileSystem(links).write(path, backup, pieces("brand ", "new"))
			whole()
			if left, _ := os.ReadDir(dir); len(left) != 2 || errors.Is(err, errInjected) != (failAt <= steps) {
				t.Fatalf("failing call %d of %v gave %v and left %v", failAt, f.calls, err, left)
			}
			if err == nil {
				wantOneOf(t, path, "brand new")
				wantOneOf(t, backup, "old")
				if got := strings.Join(f.calls, " "); got != order {
					t.Errorf("the calls were %s", got)
				}
			}
		}
	}
}

func TestPermissionsAndSymbolicLinksAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("it has neither for an ordinary user")
	}
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, strings.Repeat("long", 60))
	if err := os.Symlink(filepath.Base(target), link); err != nil {
		t.Fatal(err)
	}
	put(t, link, "old")
	if err := os.Chmod(target, 0o660); err != nil {
		t.Fatal(err)
	}
	put(t, link, "new")
	wantOneOf(t, target, "new")
	if info, _ := os.Stat(target); info.Mode().Perm() != 0o660 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestOnlyStaleTemporaryFilesOfThePathAreRemoved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "slot")
	stale, fresh, other := tempName(path), tempName(path), tempName(path+"2")
	for _, name := range []string{stale, fresh, other} {
		put(t, name, "half")
	}
	long := time.Now().Add(-2 * staleAfter)
	if err := errors.Join(os.Chtimes(stale, long, long), os.Chtimes(other, long, long)); err != nil {
		t.Fatal(err)
	}
	put(t, path, "new")
	wantOneOf(t, stale, "")
	wantOneOf(t, fresh, "half")
	wantOneOf(t, other, "half")
}

func TestFolderIsNeitherReplacedNorMade(t *testing.T) {
	dir := t.TempDir()
	if err := Write(dir, "", pieces("x")); err == nil || !strings.Contains(err.Error(), "folder") {
		t.Errorf("writing over a folder gave %v", err)
	}
	if err := Write(filepath.Join(dir, "none", "slot"), "", pieces("x")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("writing into a missing folder gave %v", err)
	}
}

func TestBackupOntoTheFileItselfIsRefused(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	put(t, "slot", "old")
	for _, backup := range []string{"slot", "./slot", filepath.Join(dir, "slot")} {
		if err := Write("slot", backup, pieces("new")); err == nil || !strings.Contains(err.Error(), "same path") {
			t.Errorf("a backup at %s gave %v", backup, err)
		}
		wantOneOf(t, "slot", "old")
	}
}

func TestBackupInAnotherCaseIsRefusedWhereTheDiskIgnoresCase(t *testing.T) {
	t.Chdir(t.TempDir())
	caseless := disk
	caseless.exists = func(path string) bool { return disk.exists(strings.ToLower(path)) }
	for range 2 { // before there is a save, and after
		if err := caseless.write("slot1", "Slot1", pieces("new")); err == nil || !strings.Contains(err.Error(), "same path") {
			t.Errorf("got %v", err)
		}
		put(t, "slot1", "old")
	}
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
	long := strings.Repeat("a", tempNameBytes)
	put(t, long, "old")
	if err := caseless.write(long, long+".bak", pieces("new")); err != nil {
		t.Error(err)
	}
	wantOneOf(t, long+".bak", "old")
}

func TestFileIsReplacedWhileItIsBeingRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "slot")
	put(t, path, "old")
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	put(t, path, "new")
	if got, err := io.ReadAll(f); string(got) != "old" {
		t.Errorf("the reader got %q, %v", got, err)
	}
	wantOneOf(t, path, "new")
}

func TestCreateLeavesAReadOnlyFileAlone(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write any file")
	}
	path := filepath.Join(t.TempDir(), "match")
	put(t, path, "old")
	if err := os.Chmod(path, 0o444); err != nil {
		t.Fatal(err)
	}
	if _, err := Create(path, pieces("start")); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("got %v", err)
	}
	wantOneOf(t, path, "old")
}

func TestCreateKeepsTheOldFileUntilTheNewHasItsStart(t *testing.T) {
	path := filepath.Join(t.TempDir(), "match")
	put(t, path, "old")
	if _, err := Create(path, func(io.Writer) error { return errInjected }); !errors.Is(err, errInjected) {
		t.Errorf("got %v", err)
	}
	f, err := Create(path, func(dst io.Writer) error {
		defer wantOneOf(t, path, "old")
		return pieces("start")(dst)
	})
	if err != nil {
		t.Fatal(err)
	}
	wantOneOf(t, path, "start")
	if err := errors.Join(pieces(", more")(f), f.Close()); err != nil {
		t.Fatal(err)
	}
	wantOneOf(t, path, "start, more")
}
