//go:build !js

package main

import (
	"bufio"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/biota/biota/transport"
	"github.com/biota/biota/transport/ws"
)

// relayStart runs the command until the test ends, and returns the URL that it prints.
func relayStart(t *testing.T, args ...string) (url string, exit <-chan int) {
	t.Helper()
	out, stdout := io.Pipe()
	code := make(chan int, 1)
	go func() {
		defer close(code)
		defer stdout.Close()
		code <- run(t.Context(), append([]string{"relay", "--listen", "127.0.0.1:0"}, args...), stdout, t.Output())
	}()
	t.Cleanup(func() { <-code })
	url, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal("the relay printed no URL")
	}
	return strings.TrimSpace(url), code
}

func relayJoin(t *testing.T, url string, name transport.Addr, client *http.Client) (*ws.Conn, error) {
	t.Helper()
	conn, err := ws.Dial(ws.Config{URL: url, Room: "room", Name: name, Client: client})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	return conn, conn.Wait(ctx)
}

// relayCertificate writes a self-signed certificate, and returns a client that trusts it.
func relayCertificate(t *testing.T, expiry time.Time) (certFile, keyFile string, client *http.Client) {
	t.Helper()
	public, private, err1 := ed25519.GenerateKey(nil)
	template := &x509.Certificate{NotAfter: expiry, IPAddresses: []net.IP{{127, 0, 0, 1}}}
	cert, err2 := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, err3 := x509.MarshalPKCS8PrivateKey(private)
	certPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})
	certFile, keyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	if err := errors.Join(err1, err2, err3, os.WriteFile(certFile, certPEM, 0o600),
		os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600)); err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(certPEM)
	return certFile, keyFile, &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}}
}

func TestRelayListensOnLoopbackByDefault(t *testing.T) {
	if got := relayCommand().Flag("listen").Value.String(); !strings.HasPrefix(got, "127.0.0.1:") {
		t.Errorf("the default address is %s", got)
	}
}

func TestRelayServesTLSWithinItsLimits(t *testing.T) {
	cert, key, client := relayCertificate(t, time.Now().Add(time.Hour))
	url, _ := relayStart(t, "--tls-cert", cert, "--tls-key", key, "--max-members", "1")
	if !strings.HasPrefix(url, "wss://127.0.0.1:") {
		t.Fatalf("the URL is %s", url)
	}
	if _, err := relayJoin(t, url, "0", client); err != nil {
		t.Fatal(err)
	}
	if _, err := relayJoin(t, url, "1", client); !errors.Is(err, ws.ErrFull) {
		t.Errorf("a second member: %v", err)
	}
}

func TestRelayClosesItsMembersAndExitsZeroOnASignal(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a signal to a process")
	}
	url, exit := relayStart(t)
	// A member dials again once it has noticed that the relay closed its connection.
	var dials atomic.Int32
	redialed := make(chan struct{})
	dial := func(ctx context.Context, network, addr string) (net.Conn, error) {
		n := dials.Add(1)
		if n == 1 {
			return new(net.Dialer).DialContext(ctx, network, addr)
		}
		if n == 2 {
			close(redialed)
		}
		return nil, net.ErrClosed
	}
	conn, err := relayJoin(t, url, "0", &http.Client{Transport: &http.Transport{DialContext: dial}})
	if err != nil {
		t.Fatal(err)
	}
	self, err := os.FindProcess(os.Getpid())
	if err != nil {
		t.Fatal(err)
	}
	if err := self.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if code := <-exit; code != 0 {
		t.Errorf("exit %d", code)
	}
	select {
	case <-redialed:
	case <-time.After(30 * time.Second):
	}
	if conn.Err() == nil {
		t.Fatal("the member is still connected")
	}
}

func TestRelayExitsTwoAndSaysWhyWhenItCannotStart(t *testing.T) {
	url, _ := relayStart(t)
	cert, key, _ := relayCertificate(t, time.Now().Add(time.Hour))
	oldCert, oldKey, _ := relayCertificate(t, time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC))
	for want, args := range map[string][]string{
		"give a free port":      {"--listen", strings.TrimPrefix(url, "ws://")},
		"missing port":          {"--listen", "7780"},
		"only one was given":    {"--tls-cert", cert},
		"missing.pem":           {"--tls-cert", "missing.pem", "--tls-key", key},
		"does not match":        {"--tls-cert", cert, "--tls-key", oldKey},
		"expired on 2020-01-02": {"--tls-cert", oldCert, "--tls-key", oldKey},
		"--max-rooms is 0":      {"--max-rooms", "0"},
		"members is -1":         {"--max-members", "-1"},
		"leave out --stun":      {"--stun", "127.0.0.1:0", "--turn", "127.0.0.1:0"},
		"add --turn":            {"--stun", "127.0.0.1:0", "--max-allocations", "5"},
		"add --stun or --turn":  {"--ice-host", "localhost"},
		"is not a host":         {"--turn", "127.0.0.1:0", "--ice-host", "localhost:3478"},
		"give a free UDP port":  {"--turn", "3478"},
	} {
		var stdout, stderr strings.Builder
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		code := run(ctx, append([]string{"relay", "--listen", "127.0.0.1:0"}, args...), &stdout, &stderr)
		cancel()
		if code != 2 || stdout.Len() > 0 || !strings.Contains(stderr.String(), want) {
			t.Errorf("%v: exit %d, %q and %q, want %q", args, code, &stdout, &stderr, want)
		}
	}
}
