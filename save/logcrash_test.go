package save_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/biota/biota"
	"github.com/biota/biota/save"
)

// powerCut is a file that a power cut could have left, and the tick of the last Sync before it.
type powerCut struct {
	file   []byte
	synced int64 // -1 if there need be no file yet
	call   string
}

// playOnFailingDisk plays through appends, rewrites of both kinds and a whole state, while the
// disk's calls fail from the first-th on, count times. It returns the calls that were made.
func playOnFailingDisk(t *testing.T, start []byte, first, count int) (calls []string) {
	var cuts []powerCut
	var synced atomic.Int64
	disk, w, r := diskWith(start), newWorld(t, diaries), rand.New(rand.NewPCG(uint64(first), uint64(count)))
	if start == nil {
		synced.Store(-1)
	}
	cut := func(call string) {
		for _, file := range disk.afterPowerCut(r) {
			cuts = append(cuts, powerCut{file, synced.Load(), call})
		}
	}
	disk.before = func(call string) error {
		n := len(calls)
		if calls = append(calls, call); count == 0 || n > first && n < first+count+4 {
			cut(call)
		}
		if n >= first && n < first+count {
			return errDiskFull
		}
		return nil
	}
	l, _, err := save.OpenLogOn(disk, w)
	for ; err != nil; l, _, err = save.OpenLogOn(disk, w) {
		if wantError(t, err, errDiskFull); w.Tick() != 0 || !bytes.Equal(disk.contents(), start) {
			t.Fatalf("with call %d failing, OpenLog has failed and changed something", first)
		}
	}
	commit := func() error {
		err := errors.Join(l.Commit(), l.Sync())
		if err == nil {
			synced.Store(int64(w.Tick()))
		}
		return err
	}
	for _, size := range []int{700, 25_000, 25_000, 700, 700, 70_000, 0, 700} {
		if writePage(w, size); size == 0 {
			succeed(t, w.CopyFrom(w.Clone()))
		}
		if err := commit(); err != nil && count == 0 {
			t.Fatal(err)
		}
	}
	for tries := 0; commit() != nil; tries++ {
		if tries > count+2 {
			t.Fatalf("with call %d failing, the log does not recover: %v", first, commit())
		}
	}
	_ = l.Close() // a rewrite may yet fail
	cut("the end")

	got := newWorld(t, diaries)
	for _, c := range cuts {
		if c.file == nil && c.synced < 0 {
			continue
		}
		if _, err := save.Read(bytes.NewReader(c.file), got); err != nil {
			t.Fatalf("with %d calls failing from call %d, after a power cut before %s: %v", count, first, c.call, err)
		}
		wantDiary(t, got, uint64(max(c.synced, 0)), w.Tick())
	}
	return calls
}

func TestLogOpensAtASyncedCommitWhicheverCallFailsAndWheneverThePowerDoes(t *testing.T) {
	file, _ := diaryLog(t, 2)
	for _, start := range [][]byte{nil, file[:len(file)-5], write(t, newWorld(t, diaries))} {
		calls := playOnFailingDisk(t, start, 0, 0)
		if renames := len(slices.DeleteFunc(slices.Clone(calls), func(call string) bool { return call != "rename" })); renames < 3 {
			t.Fatalf("the game has not caused every kind of rewrite: %v", calls)
		}
		for first := range calls {
			playOnFailingDisk(t, start, first, 1)
			playOnFailingDisk(t, start, first, 4)
		}
	}
}

func TestFullDiskIsReportedAndTheLogRecoversWhenThereIsRoom(t *testing.T) {
	disk, w := diskWith(nil), newWorld(t, diaries)
	l := openLogOn(t, disk, w)
	writePage(w, 10)
	succeed(t, l.Commit(), l.Sync())
	disk.setBefore(func(call string) error { return map[string]error{"write": errDiskFull}[call] })
	writePage(w, 10)
	wantError(t, errors.Join(l.Commit(), l.Sync()), errDiskFull, "world.log")
	for range 20 { // more than the queue holds
		writePage(w, 1<<20)
		wantError(t, l.Commit(), errDiskFull)
	}
	wantError(t, l.Sync(), errDiskFull)
	got, _ := load(t, diaries, disk.contents())
	wantDiary(t, got, 1, 1)

	disk.setBefore(nil)
	wantError(t, l.Sync(), nil, "Commit again")
	succeed(t, l.Commit())
	wantLogged(t, l, disk, diaries, w)
}

func TestCommitsAreKeptWhileThereIsNoRoomForARewrite(t *testing.T) {
	disk, w := diskWith(nil), newWorld(t, diaries)
	l, failures := openLogOn(t, disk, w), 0
	disk.setBefore(func(call string) error { return map[string]error{"create": errDiskFull}[call] })
	for range 40 {
		writePage(w, 5000)
		if err := errors.Join(l.Commit(), l.Sync()); err != nil {
			wantError(t, err, errDiskFull, "rewriting")
			failures++
		}
	}
	got, _ := load(t, diaries, disk.contents())
	if wantSame(t, got, w); failures == 0 || failures > 6 {
		t.Errorf("%d rewrites have failed", failures)
	}
	disk.setBefore(nil)
	for range 10 {
		writePage(w, 5000)
		_, _ = l.Commit(), l.Sync() // the last failure may be yet to be reported
	}
	if wantLogged(t, l, disk, diaries, w); len(disk.contents()) > 72_000 {
		t.Errorf("the log still has %d bytes", len(disk.contents()))
	}
}

const logOfTheKilled = "BIOTA_TEST_LOG_TO_BE_KILLED"

// commitUntilKilled prints the tick of each Sync.
func commitUntilKilled(t *testing.T, path string) {
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1) // the test has gone
	}()
	w := newWorld(t, diaries)
	for l, _ := openLog(t, path, w); ; {
		for range 2 {
			writePage(w, 9000)
			succeed(t, l.Commit())
		}
		succeed(t, l.Sync())
		fmt.Println(w.Tick())
	}
}

// killWhileCommitting returns the last tick that a process had synced, and whether it was rewriting.
func killWhileCommitting(t *testing.T, path string, r *rand.Rand, awaitRewrite bool) (synced uint64, rewriting bool) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
	cmd.Env = append(os.Environ(), logOfTheKilled+"="+path)
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	succeed(t, inErr, outErr, cmd.Start())
	defer stdin.Close()
	lines := bufio.NewScanner(stdout)
	next := func() bool {
		ok := lines.Scan()
		if _, err := fmt.Sscan(lines.Text(), &synced); ok && err != nil {
			rest, _ := io.ReadAll(stdout)
			t.Fatalf("the process says: %s\n%s", lines.Text(), rest)
		}
		return ok
	}
	isRewriting := func() bool {
		_, err := os.Stat(filepath.Join(filepath.Dir(path), ".world.log.biota-new"))
		return err == nil
	}
	next()
	_, _, err := save.OpenLog(path, newWorld(t, diaries))
	wantError(t, err, save.ErrLocked)
	for deadline := time.Now().Add(10 * time.Second); awaitRewrite && !isRewriting() && time.Now().Before(deadline); {
		time.Sleep(20 * time.Microsecond)
	}
	if !awaitRewrite {
		time.Sleep(time.Duration(r.IntN(3000)) * time.Microsecond)
	}
	succeed(t, cmd.Process.Kill())
	for next() {
	}
	_ = cmd.Wait() // it was killed
	return synced, isRewriting()
}

func TestKilledProcessLeavesALogThatOpensEvenInTheNextVersion(t *testing.T) {
	if path := os.Getenv(logOfTheKilled); path != "" {
		commitUntilKilled(t, path)
	}
	if runtime.GOOS == "js" {
		t.Skip("it starts processes")
	}
	path, r, w, duringRewrites := logPath(t), rand.New(rand.NewPCG(1, 2)), newWorld(t, diaries), 0
	for kill := range 200 {
		synced, rewriting := killWhileCommitting(t, path, r, kill%2 == 0)
		if rewriting {
			duringRewrites++
		}
		_, err := save.ReadFile(path, w)
		succeed(t, err)
		wantDiary(t, w, synced, math.MaxUint64)
	}
	if t.Logf("%d kills were during a rewrite", duringRewrites); duringRewrites == 0 {
		t.Error("want some")
	}

	type journal struct {
		Week float64
		Text string
	}
	s := biota.NewSchema()
	biota.RegisterSingleton[journal](s, "Journal", biota.Was("Diary"), biota.Version(2),
		biota.Migrate(1, func(d Diary) journal { return journal{float64(d.Day) / 7, d.Page} }))
	updated := newWorld(t, s)
	openLog(t, path, updated, save.DropTypes("Bullet"))
	if got := *biota.Singleton[journal](updated).Read(updated); got != (journal{float64(w.Tick()) / 7, pageOf(w.Tick(), 9000)}) {
		t.Errorf("the next version is in week %v at tick %d", got.Week, w.Tick())
	}
}
