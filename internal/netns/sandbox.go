//go:build linux

// Package netns runs tests in Linux network namespaces, on a made-up internet.
//
// WebRTC probes every address that it finds, so a test of it runs in a sandbox: a copy of the
// test program with network, mount and process namespaces of its own, and no route out. The
// kernel removes all that it made and started once it exits, however that happens.
package netns

import (
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

const sandboxEnv = "BIOTA_SANDBOX"

// InSandbox reports whether this process is the one that [RunInSandbox] started.
func InSandbox() bool { return os.Getenv(sandboxEnv) != "" && os.Getpid() == 1 }

// lacks skips the test, except in CI.
func lacks(t testing.TB, what string, err error) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("it needs %s: %v", what, err)
	}
	t.Skipf("it needs %s: %v", what, err)
}

// Need skips the test unless the programs are installed. In CI it fails instead.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			lacks(t, program, err)
		}
	}
}

// RunInSandbox runs this test or benchmark again in a sandbox, and returns what it prints.
func RunInSandbox(t testing.TB, env ...string) string {
	t.Helper()
	Need(t, "ip")
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.v", "-test.timeout=4m", "-test.run="+pattern, "-test.bench="+pattern, "-test.benchtime=1x")
	cmd.Env = append(append(os.Environ(), env...), sandboxEnv+"=1", "TMPDIR="+t.TempDir())
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET | syscall.CLONE_NEWPID, Unshareflags: syscall.CLONE_NEWNS, Pdeathsig: syscall.SIGKILL}
	if os.Geteuid() != 0 {
		cmd.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	var out strings.Builder
	cmd.Stdout, cmd.Stderr = &out, &out
	runtime.LockOSThread() // Pdeathsig watches the thread
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		lacks(t, "network namespaces", err)
	}
	err := cmd.Wait()
	report := "in the sandbox:\n| " + strings.ReplaceAll(out.String(), "\n", "\n| ")
	switch {
	case err != nil || !strings.Contains(out.String(), t.Name()):
		t.Fatal(err, " ", report)
	case strings.Contains(out.String(), "--- SKIP"):
		t.Skip(report)
	case testing.Verbose():
		t.Log(report)
	}
	return out.String()
}

// Measure runs this benchmark in sandboxes, and reports the mean of what it prints there in
// lines such as "metric p99-ms 56".
func Measure(b *testing.B, env ...string) {
	sums := map[string]float64{}
	for b.Loop() {
		for line := range strings.Lines(RunInSandbox(b, env...)) {
			if f := strings.Fields(line); len(f) == 3 && f[0] == "metric" {
				value, err := strconv.ParseFloat(f[2], 64)
				if err != nil {
					b.Fatal(err)
				}
				sums[f[1]] += value
			}
		}
	}
	for unit, sum := range sums {
		b.ReportMetric(sum/float64(b.N), unit)
	}
	b.ReportMetric(0, "ns/op")
}

// FurnishSandbox gives it a /proc that matches its processes, and its own place for "ip netns".
func FurnishSandbox(t testing.TB) {
	t.Helper()
	for dir, kind := range map[string]string{"/proc": "proc", "/run": "tmpfs"} {
		if err := syscall.Mount(kind, dir, kind, 0, ""); err != nil {
			lacks(t, "to mount "+dir+" in a namespace", err)
		}
	}
	Shell(t, "ip link set lo up")
}

// Shell runs a script, and fails the test if that fails.
func Shell(t testing.TB, script string) {
	t.Helper()
	if out, err := exec.Command("sh", "-ec", script).CombinedOutput(); err != nil {
		t.Fatalf("%s\n%v: %s", script, err, out)
	}
}

// StartOn runs a program on a host until the test ends.
func StartOn(t testing.TB, host string, env []string, args ...string) {
	t.Helper()
	log, err := os.CreateTemp("", "log")
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.Command("ip", append([]string{"netns", "exec", host}, args...)...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), env...), log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		if out, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("%s printed:\n%s", host, out)
		}
	})
}
