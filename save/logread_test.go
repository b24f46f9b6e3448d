package save_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/biota/biota"
	"github.com/biota/biota/internal/bridge"
	"github.com/biota/biota/internal/logfile"
	"github.com/biota/biota/internal/savefile"
	"github.com/biota/biota/save"
)

// Farm has each kind of delta, and containers in each kind of place.
type (
	Farm struct {
		Name    string
		Crop    biota.Def[Ware]
		Marks   [3]Plot
		Signs   [2]string
		Land    biota.Grid[Plot]
		Crops   biota.Grid[biota.Def[Ware]]
		Queue   biota.List[biota.Ref[Bullet]]
		Notes   biota.List[Shelf[string]]
		Nothing biota.List[struct{}]
		Prices  biota.Map[Shelf[string], biota.Def[Ware]]
		Timers  biota.Map[int16, struct{}]
		Cellar  *Storey
		Storeys []Storey
		Attic   any
		Stock   map[string][]int8
		Shots   []biota.Own[Bullet]
	}
	Plot struct {
		Wet  bool
		Sown time.Time
		Rain float32
	}
	Storey struct {
		Tiles biota.Grid[uint8]
		Below *Storey
	}
)

var farms, farmWares = func() (*biota.Schema, []WareDef) {
	s, c := biota.NewSchema(), biota.NewCatalog[Ware]("Wares")
	wares := []WareDef{{}, c.Add("oats", Ware{}), c.Add("barley", Ware{})}
	biota.RegisterCatalog(s, c)
	biota.Register[Farm](s, "Farm", biota.Default(Farm{Name: "not zero"}))
	biota.Register[Bullet](s, "Bullet")
	biota.Register[Marker](s, "Marker")
	biota.RegisterSingleton[Diary](s, "Diary")
	biota.RegisterValue[Storey](s, "Storey")
	return s, wares
}()

func anyOf[T any](r *rand.Rand, w *biota.World) (ref biota.Ref[T]) {
	n := r.IntN(biota.All[T](w).Len() + 1)
	for ref = range biota.All[T](w).Read() {
		if n--; n < 0 {
			break
		}
	}
	return ref
}

func changeGrid[T any](r *rand.Rand, g *biota.Grid[T], v T) {
	if size := g.Bounds().Size(); size.X*size.Y == 0 || r.IntN(10) == 0 {
		*g = biota.NewGrid[T](r.IntN(20), r.IntN(20))
	} else {
		g.Set(r.IntN(size.X), r.IntN(size.Y), v)
	}
}

func changeList[T any](r *rand.Rand, l *biota.List[T], v T) {
	for range 1 + r.IntN(5) {
		switch n := r.IntN(8); {
		case n == 0:
			l.Pop()
		case n < 3:
			l.PopFront()
		case n == 3 && l.Len() > 0:
			l.Set(r.IntN(l.Len()), v)
		case n == 4:
			l.Push(*new(T))
		default:
			l.Push(v)
		}
	}
}

func changeMap[K comparable, V any](r *rand.Rand, m *biota.Map[K, V], k K, v V) {
	if r.IntN(2) == 0 || !m.Delete(k) {
		m.Set(k, v)
	}
}

func changeStorey(r *rand.Rand, s *Storey) *Storey {
	switch n := r.IntN(12); {
	case s == nil:
		return new(Storey)
	case n == 0:
		return nil
	case n < 4:
		s.Below = changeStorey(r, s.Below)
	default:
		changeGrid(r, &s.Tiles, uint8(n))
	}
	return s
}

func changeFarm(r *rand.Rand, w *biota.World, f *Farm) {
	text, ware := pageOf(r.Uint64N(3), r.IntN(3)), farmWares[r.IntN(3)]
	plot := Plot{r.IntN(2) == 0, time.Unix(r.Int64N(2), 0).UTC(), float32(r.IntN(2))}
	changes := []func(){
		func() { f.Name, f.Crop = text, ware },
		func() { f.Marks[r.IntN(3)], f.Signs[r.IntN(2)] = plot, text },
		func() { changeGrid(r, &f.Land, plot) },
		func() { changeGrid(r, &f.Crops, ware) },
		func() { changeList(r, &f.Queue, anyOf[Bullet](r, w)) },
		func() { changeList(r, &f.Notes, Shelf[string]{text, int8(r.IntN(2))}) },
		func() { changeList(r, &f.Nothing, struct{}{}) },
		func() { changeMap(r, &f.Prices, Shelf[string]{text, int8(r.IntN(2))}, ware) },
		func() { changeMap(r, &f.Timers, int16(r.IntN(5)-2)*200, struct{}{}) },
		func() { f.Cellar = changeStorey(r, f.Cellar) },
		func() {
			if len(f.Storeys) == 0 || r.IntN(6) == 0 {
				f.Storeys = make([]Storey, r.IntN(3))
			} else {
				changeStorey(r, &f.Storeys[r.IntN(len(f.Storeys))])
			}
		},
		func() {
			if s, ok := f.Attic.(Storey); ok && changeStorey(r, &s) != nil {
				f.Attic = s
			} else if s, ok := f.Attic.(*Storey); ok {
				f.Attic = changeStorey(r, s)
			} else {
				f.Attic = []any{nil, Storey{}, &Storey{}}[r.IntN(3)]
			}
		},
		func() { f.Stock = []map[string][]int8{nil, {}, {text: {1}, "b": nil}}[r.IntN(3)] },
		func() {
			f.Shots = append(f.Shots[min(r.IntN(3), len(f.Shots)):], biota.CreateOwned(w, Bullet{Live: true}))
		},
	}
	changes[r.IntN(len(changes))]()
}

// playFarms plays one tick at random.
func playFarms(r *rand.Rand, w *biota.World) {
	for range r.IntN(12) {
		farm, bullet := anyOf[Farm](r, w), anyOf[Bullet](r, w)
		switch n := r.IntN(60); {
		case farm.IsNil() || n == 0:
			biota.Create(w, Farm{})
		case n == 1:
			farm.Destroy(w)
		case n == 2:
			farm.Recycle(w)
		case n < 7:
			biota.Create(w, Bullet{Pos: Vec{X: float32(r.IntN(2))}})
			biota.Create(w, Marker{})
			anyOf[Marker](r, w).Destroy(w)
		case n < 9:
			bullet.Destroy(w)
		case n == 9 && !bullet.IsNil():
			bullet.Recycle(w)
		case n < 12 && !bullet.IsNil():
			f := farm.Write(w)
			f.Shots = append(f.Shots, bullet.Own())
			bullet.Disown(w)
		case n < 16 && !bullet.IsNil():
			bullet.Write(w).Vel.Y = w.Rand().Float32()
		default:
			changeFarm(r, w, farm.Write(w))
		}
	}
	writePage(w, r.IntN(3))
}

func TestBothWaysToApplyALogGiveTheWorldThatWroteIt(t *testing.T) {
	modes := []biota.Option{biota.Tracking(biota.Adaptive), biota.Tracking(biota.Journal), biota.Tracking(biota.Bulk), biota.Checked()}
	for seed := range 24 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r, disk := rand.New(rand.NewPCG(uint64(seed), 0)), diskWith(nil)
			w := newWorld(t, farms, modes[seed%4])
			for range seed * 4 { // so that the state has containers to change
				playFarms(r, w)
			}
			for range 3 {
				l := openLogOn(t, disk, w)
				for tick := range 60 {
					if playFarms(r, w); r.IntN(3) > 0 {
						succeed(t, l.Commit())
					}
					if tick%20 == 19 {
						succeed(t, l.Commit(), l.Sync())
						wantBothWays(t, disk.contents(), w)
					}
				}
				succeed(t, l.Close())
			}
		})
	}
}

func wantBothWays(t *testing.T, file []byte, w *biota.World) {
	t.Helper()
	typed, _ := load(t, farms, file)
	wantSame(t, typed, w)
	succeed(t, bridge.Store(typed).Validate())
	doc, summary, err := logfile.Read(bytes.NewReader(file), savefile.NewBudget(savefile.DefaultLimit))
	succeed(t, err)
	var stored bytes.Buffer
	if succeed(t, doc.Write(&stored)); !bytes.Equal(stored.Bytes(), write(t, w)) {
		got, _ := load(t, farms, stored.Bytes())
		t.Fatalf("after %d commits the stored forms differ: %v", summary.Commits, biota.Diff(got, w))
	}
}

func TestChangeToALargeGridCostsItsOwnLengthEitherWay(t *testing.T) {
	const side, commits = 1024, 600 // too few for a rewrite, even with a batch for each
	disk, w := diskWith(nil), newWorld(t, farms)
	farm := biota.Create(w, Farm{Cellar: &Storey{Tiles: biota.NewGrid[uint8](side, side)}, Crops: biota.NewGrid[WareDef](side/4, side)})
	l := openLogOn(t, disk, w)
	for i := range commits {
		f := farm.Write(w)
		f.Cellar.Tiles.Set(i, i%4, 1)
		f.Crops.Set(i%16, i/16, farmWares[1])
		succeed(t, l.Commit(), l.Sync())
	}
	succeed(t, l.Close())
	file := disk.contents()
	wantBothWays(t, file, w)
	load(t, farms, file, save.MaxBytes(3<<20))
	took := allocated(func() {
		_, summary, err := logfile.Read(bytes.NewReader(file), savefile.NewBudget(16<<20))
		if succeed(t, err); summary.Commits != commits {
			t.Fatalf("the log has %d commits", summary.Commits)
		}
	})
	if took > commits*16<<10 {
		t.Errorf("%d commits to a state of 1.3 MB have allocated %d bytes", commits, took)
	}
}

// However long a log is, it must open with about the memory that its world needs.
func TestLogNeedsNoMemoryForWhatItsCommitsHaveReplaced(t *testing.T) {
	for name, step := range map[string]func(w *biota.World, farm biota.Ref[Farm], i int){
		"objects that come and go": func(w *biota.World, farm biota.Ref[Farm], i int) {
			if i%2 == 0 {
				biota.Create(w, Farm{Name: "brief"})
				return
			}
			for other := range biota.All[Farm](w).Read() {
				if other != farm {
					other.Destroy(w)
				}
			}
		},
		"text that grows and shrinks": func(w *biota.World, farm biota.Ref[Farm], i int) { farm.Write(w).Name = pageOf(0, i%2*1000) },
		"keys that come and go": func(w *biota.World, farm biota.Ref[Farm], i int) {
			timers := &farm.Write(w).Timers
			timers.Delete(int16(i - 1))
			timers.Set(int16(i), struct{}{})
		},
		"grids that are made anew": func(w *biota.World, farm biota.Ref[Farm], i int) {
			cellar := &Storey{Tiles: biota.NewGrid[uint8](1+i%2, 9)}
			cellar.Tiles.Set(0, 0, 1)
			farm.Write(w).Cellar = []*Storey{nil, cellar, cellar}[i%3]
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, farms)
			farm := biota.Create(w, Farm{})
			state, batches := write(t, w), [][]byte(nil)
			for i := range 3000 { // as when there is no room for a rewrite
				since := w.Snapshot()
				step(w, farm, i)
				w.EndTick()
				changes, err := bridge.Store(w).AppendChanges("Commit", nil, bridge.Snapshot(since))
				succeed(t, err)
				since.Release()
				batches = append(batches, commitRecord(changes))
			}
			for _, fingerprint := range []uint64{fingerprintOf(w), 0} { // each way to apply
				got, _ := load(t, farms, frameLog(1, fingerprint, state, batches...), save.MaxBytes(256<<10))
				wantSame(t, got, w)
			}
		})
	}
}

func TestSmallChangeToEachObjectNeedsMemoryForAFewSaves(t *testing.T) {
	w := newWorld(t, farms)
	for range 4000 {
		biota.Create(w, Farm{})
	}
	state, since := write(t, w), w.Snapshot()
	for _, f := range biota.All[Farm](w).Write() {
		f.Marks[0].Wet = true
	}
	changes, err := bridge.Store(w).AppendChanges("Commit", nil, bridge.Snapshot(since))
	succeed(t, err)
	_, _, err = logfile.Read(bytes.NewReader(frameLog(1, 0, state, commitRecord(changes))), savefile.NewBudget(6*int64(len(state))))
	succeed(t, err)
}

// logOf returns a log of w with one batch for each step, and where the state and each batch end.
func logOf(t testing.TB, w *biota.World, steps ...func()) (file []byte, ends []int) {
	disk := diskWith(nil)
	l := openLogOn(t, disk, w)
	for _, step := range steps {
		ends = append(ends, len(disk.contents()))
		step()
		succeed(t, l.Commit(), l.Sync())
	}
	return disk.contents(), append(ends, len(disk.contents()))
}

func diaryLog(t testing.TB, ticks int) (file []byte, ends []int) {
	w := newWorld(t, diaries)
	return logOf(t, w, slices.Repeat([]func(){func() { writePage(w, 5) }}, ticks)...)
}

func TestLogThatIsCutAfterItsStateOpensAtTheLastWholeBatch(t *testing.T) {
	file, ends := diaryLog(t, 3)
	for n := 1; n <= len(file); n++ {
		disk, w := diskWith(file[:n]), newWorld(t, diaries)
		l, report, err := save.OpenLogOn(disk, w)
		_, metaErr := save.ReadMeta(bytes.NewReader(file[:n]))
		if n < ends[0] {
			wantError(t, err, save.ErrCut)
			wantError(t, metaErr, save.ErrCut)
			continue
		}
		succeed(t, err, metaErr)
		whole, _ := slices.BinarySearch(ends, n+1)
		if wantDiary(t, w, uint64(whole-1), uint64(whole-1)); report.Torn != int64(n-ends[whole-1]) || len(disk.contents()) != ends[whole-1] {
			t.Fatalf("cut to %d bytes, the log keeps %d and reports: %v", n, len(disk.contents()), report)
		}
		writePage(w, 1)
		succeed(t, l.Commit())
		wantLogged(t, l, disk, diaries, w)
		succeed(t, l.Close())
	}
	_, report := load(t, diaries, append(file, make([]byte, 100_000)...))
	wantReport(t, report, "dropped 100000 torn bytes from the log's end")
}

func TestFlippedBitIsDamageUnlessItIsInTheLastBatch(t *testing.T) {
	file, ends := diaryLog(t, 3)
	w := newWorld(t, diaries)
	for bit := range 8 * len(file) {
		bad := slices.Clone(file)
		bad[bit/8] ^= 1 << (bit % 8)
		disk := diskWith(bad)
		l, report, err := save.OpenLogOn(disk, w)
		if bit/8 >= ends[2] {
			succeed(t, err, l.Close())
			if wantDiary(t, w, 2, 2); report.Torn != int64(ends[3]-ends[2]) {
				t.Fatalf("with bit %d flipped: %v", bit, report)
			}
		} else if !errors.Is(err, save.ErrDamaged) || w.Tick() != 0 || !bytes.Equal(disk.contents(), bad) {
			t.Fatalf("with bit %d flipped, the world is at tick %d: %v", bit, w.Tick(), err)
		}
	}
}

func TestBatchOfAnotherFileOrPlaceIsNotTakenForOne(t *testing.T) {
	file, ends := diaryLog(t, 3)
	other, _ := diaryLog(t, 3)
	for _, stale := range [][]byte{other[ends[1]:], file[ends[0]:ends[1]], file[ends[2]:]} {
		w, _ := load(t, diaries, slices.Concat(file[:ends[1]], stale))
		wantDiary(t, w, 1, 1)
	}
}

// frameLog builds a log from docs/log-format.md alone, with right checksums round any records.
func frameLog(format uint16, fingerprint uint64, state []byte, batches ...[]byte) []byte {
	const salt = 77
	le := binary.LittleEndian
	file := le.AppendUint16([]byte("\x89BLG\r\n\x1a\n"), format)
	for _, n := range []uint64{fingerprint, salt, uint64(len(state)), uint64(len(state))} {
		file = le.AppendUint64(file, n)
	}
	file = append(le.AppendUint64(file, xxh3.Hash(file)), state...)
	for _, records := range batches {
		seed, size := salt+uint64(len(file)), le.AppendUint64(nil, uint64(len(records)))
		file = le.AppendUint64(append(file, size...), xxh3.HashSeed(size, seed))
		file = le.AppendUint64(append(file, records...), xxh3.HashSeed(records, seed))
	}
	return file
}

func commitRecord(changes []byte) []byte { return savefile.AppendText([]byte{1}, changes) }

func fingerprintOf(w *biota.World) uint64 { return bridge.Store(w).Schema().Fingerprint }

func TestEachKindOfBadLogIsNamedAndChangesNothing(t *testing.T) {
	w := newWorld(t, farms)
	biota.Create(w, Farm{})
	state, sum := write(t, w), w.Checksum()
	// Bullet, Diary and Farm are the types 1, 2 and 3. Queue and Timers are a Farm's fields 6 and 10.
	commit := func(tables string) []byte { return commitRecord([]byte("\x09sixteen bytes..." + tables + "\x00")) }
	for _, fingerprint := range []uint64{fingerprintOf(w), 0} { // each way to apply
		logWith := func(records []byte) []byte { return frameLog(1, fingerprint, state, records) }
		good, _ := load(t, farms, logWith(commit("\x02\x05\x01\x09\x00\x00\x00\x00\x00\x00\x00\x00")))
		wantDiary(t, good, 9, 9)
		for name, c := range map[string]struct {
			file []byte
			kind error
		}{
			"empty":                 {[]byte{}, save.ErrEmpty},
			"foreign":               {[]byte("\x89PNG\r\n\x1a\n and so on"), save.ErrForeign},
			"newer":                 {frameLog(2, fingerprint, state), save.ErrNewer},
			"copied as text":        {bytes.ReplaceAll(logWith(commit("")), []byte("\r\n"), []byte("\n")), save.ErrDamaged},
			"bytes after the state": {frameLog(1, fingerprint, append(slices.Clone(state), 0)), save.ErrDamaged},
			"unknown record":        {logWith([]byte{3, 0}), save.ErrDamaged},
			"record past its batch": {logWith([]byte{1, 9, 0}), save.ErrDamaged},
			"unknown type":          {logWith(commit("\x09\x00")), save.ErrDamaged},
			"singleton destroyed":   {logWith(commit("\x02\x06\x05\x00")), save.ErrDamaged},
			"delta of no object":    {logWith(commit("\x01\x05\x00\x00")), save.ErrDamaged},
			"generation goes back":  {logWith(commit("\x03\x06\x02\x00")), save.ErrDamaged},
			"bool of 2":             {logWith(commit("\x01\x07\x06\x04\x02\x00")), save.ErrDamaged},
			"missing key deleted":   {logWith(commit("\x03\x05\x00\x04\x01\x02\x01\x00\x00\x00")), save.ErrDamaged},
			"handle to the future":  {logWith(commit("\x03\x05\x40\x00\x01\x00\x01\x01\x05\x00\x00\x00\x00\x00\x04\x00\x00\x00")), save.ErrDamaged},
			"unknown name":          {logWith(commit("\x03\x05\x02\x00\x03rye\x00")), save.ErrSchema},
			"oversized":             {logWith(commit("\x02\x05\x02\x80\x80\x80\x01" + pageOf(0, 1<<21) + "\x00")), save.ErrTooLarge},
		} {
			path := logPath(t)
			succeed(t, os.WriteFile(path, c.file, 0o666))
			for range 2 { // the first must not keep the lock
				_, _, err := save.OpenLog(path, w, save.MaxBytes(1<<20))
				if !errors.Is(err, c.kind) || w.Checksum() != sum || !bytes.Equal(contentsOf(t, path), c.file) {
					t.Errorf("%s, with the fingerprint %x: %v", name, fingerprint, err)
				}
			}
		}
	}
}

func TestLogOfAnOlderGameIsConvertedAfterItsCommitsAndKeptAsTheBackup(t *testing.T) {
	old := firstGame(t)
	setHP := func(hp int16) func() {
		return func() {
			for _, h := range biota.All[hero1](old).Write() {
				h.HP = hp
			}
		}
	}
	setHP(1)()
	file, _ := logOf(t, old, setHP(2), setHP(-300), setHP(7))
	file = file[:len(file)-1]
	path, w := logPath(t), newWorld(t, version3())
	succeed(t, os.WriteFile(path, file, 0o666))
	_, _, err := save.OpenLog(path, w, save.Backup(path+".bak"))
	if wantError(t, err, save.ErrSchema, "DropTypes"); w.Len() != 0 || !bytes.Equal(contentsOf(t, path), file) {
		t.Fatal("a failed OpenLog has changed something")
	}
	l, report := openLog(t, path, w, dropOld, save.Backup(path+".bak"))
	if wantThirdGame(t, w); report.Torn == 0 || len(report.Migrated) == 0 || !bytes.Equal(contentsOf(t, path+".bak"), file) {
		t.Errorf("the backup is wrong, or the report:\n%v", report)
	}
	succeed(t, l.Commit(), l.Close())
	again, report := load(t, version3(), contentsOf(t, path))
	wantReport(t, report)
	wantSame(t, again, w)
}

func TestNamesInALogChangeOnlyAfterItsCommits(t *testing.T) {
	type pantry struct{ Jars biota.Map[WareDef, int8] }
	game := func(names ...string) (*biota.World, func(string) WareDef) {
		s, find := shopSchema(names...)
		biota.RegisterSingleton[pantry](s, "Pantry")
		return newWorld(t, s), find
	}
	w, find := game("jam", "jelly", "lard")
	change := func(name string, n int8) func() {
		return func() {
			if jars := &biota.Singleton[pantry](w).Write(w).Jars; !jars.Delete(find(name)) {
				jars.Set(find(name), n)
			}
		}
	}
	// Had jelly become jam at once, deleting it would leave no jam. Lard comes and goes.
	file, _ := logOf(t, w, change("jam", 1), change("jelly", 2), change("jelly", 0), change("lard", 3), change("lard", 0))
	for _, names := range [][]string{{"jam", "lard", "jelly=jam"}, {"jam", "jelly"}, {"spread", "jam=spread"}} {
		w, find := game(names...)
		for _, src := range []io.Reader{bytes.NewReader(file), bytes.NewBuffer(file)} { // which cannot seek
			_, err := save.Read(src, w)
			succeed(t, err)
			jars := &biota.Singleton[pantry](w).Read(w).Jars
			if n, _ := jars.Get(find("jam")); n != 1 || jars.Len() != 1 {
				t.Errorf("with %v there are %d jars, and %d of jam", names, jars.Len(), n)
			}
		}
		disk := diskWith(file)
		l := openLogOn(t, disk, w)
		biota.Singleton[pantry](w).Write(w).Jars.Delete(find("jam"))
		succeed(t, l.Commit(), l.Close())
		if _, err := save.Read(bytes.NewReader(disk.contents()), w); err != nil || biota.Singleton[pantry](w).Read(w).Jars.Len() != 0 {
			t.Errorf("with %v, commits do not follow the old log: %v", names, err)
		}
	}
}

// fuzzLogs gives each log to the game and to the tools, which must agree where both accept it.
func fuzzLogs(t *testing.T, file []byte) {
	w := newWorld(t, farms)
	_, err := save.Read(bytes.NewReader(file), w, save.MaxBytes(fuzzLimit))
	_, metaErr := save.ReadMeta(bytes.NewReader(file), save.MaxBytes(fuzzLimit))
	doc, _, docErr := logfile.Read(bytes.NewReader(file), savefile.NewBudget(fuzzLimit))
	for _, err := range []error{err, metaErr, docErr} {
		if err != nil && !slices.ContainsFunc(kinds, func(kind error) bool { return errors.Is(err, kind) }) {
			t.Fatalf("an error of no kind: %v", err)
		}
	}
	if err == nil {
		succeed(t, bridge.Store(w).Validate())
	}
	if docErr == nil {
		var stored bytes.Buffer
		succeed(t, doc.Write(&stored))
		_, againErr := savefile.Read(bytes.NewReader(stored.Bytes()), savefile.NewBudget(1<<28))
		if succeed(t, againErr); err == nil {
			got, _ := load(t, farms, stored.Bytes())
			wantSame(t, got, w)
		}
	}
	w.EndTick()
}

func FuzzLog(f *testing.F) {
	r, w := rand.New(rand.NewPCG(1, 1)), newWorld(f, farms)
	file, _ := logOf(f, w, slices.Repeat([]func(){func() { playFarms(r, w) }}, 5)...)
	f.Add(file)
	f.Fuzz(fuzzLogs)
}

func FuzzLogBehindTheChecksums(f *testing.F) {
	r, w := rand.New(rand.NewPCG(1, 1)), newWorld(f, farms)
	for range 12 {
		playFarms(r, w)
	}
	state, fingerprint := write(f, w), fingerprintOf(w)
	for range 20 {
		branch, commits := w.Clone(), [2][]byte{}
		for i := range commits {
			since := bridge.Snapshot(branch.Snapshot())
			playFarms(r, branch)
			changes, err := bridge.Store(branch).AppendChanges("Commit", nil, since)
			succeed(f, err)
			commits[i] = changes
		}
		f.Add(bodyOf(state), commits[0], commits[1], []byte{2, 1, 0})
	}
	f.Fuzz(func(t *testing.T, body, first, second, records []byte) {
		fuzzLogs(t, frameLog(1, fingerprint, frame(1, noMeta, body), commitRecord(first), append(commitRecord(second), records...)))
	})
}
