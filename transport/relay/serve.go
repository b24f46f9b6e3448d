package relay

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"time"
)

// DefaultAddr is where a relay listens unless told otherwise. Only this
// machine can reach it.
const DefaultAddr = "127.0.0.1:7780"

// Listen opens addr, or [DefaultAddr] if that is empty, and returns the URL
// that members join at. Port 0 picks a free port. Given a certificate and its
// key as PEM files, the listener speaks TLS.
func Listen(addr, certFile, keyFile string) (l net.Listener, url string, err error) {
	addr = cmp.Or(addr, DefaultAddr)
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, "", fmt.Errorf(`relay: %w: give an address such as %q, or ":7780" to let other machines in`, err, DefaultAddr)
	}
	secure, err := loadTLS(certFile, keyFile)
	if err != nil {
		return nil, "", err
	}
	if l, err = net.Listen("tcp", addr); err != nil {
		return nil, "", fmt.Errorf("relay: %w: give a free port (0 picks one), and an address of this machine", err)
	}
	// The host stays as it was given, since that is what a certificate names.
	bound := l.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		host = "localhost"
	}
	url = net.JoinHostPort(host, fmt.Sprint(bound.Port))
	if secure != nil {
		return tls.NewListener(l, secure), "wss://" + url, nil
	}
	return l, "ws://" + url, nil
}

func loadTLS(certFile, keyFile string) (*tls.Config, error) {
	if certFile == "" && keyFile == "" {
		return nil, nil
	}
	if certFile == "" || keyFile == "" {
		return nil, errors.New("relay: TLS needs both a certificate and its key, and only one was given")
	}
	cert, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("relay: cannot use certificate %s with key %s: %w: give a matching pair of PEM files", certFile, keyFile, err)
	}
	if cert.Leaf != nil && time.Now().After(cert.Leaf.NotAfter) {
		return nil, fmt.Errorf("relay: certificate %s expired on %s: renew it", certFile, cert.Leaf.NotAfter.Format(time.DateOnly))
	}
	// WebSocket upgrades an HTTP/1.1 connection.
	return &tls.Config{Certificates: []tls.Certificate{cert}, NextProtos: []string{"http/1.1"}}, nil
}

// Serve serves on l until ctx ends or l fails. It then closes l, shuts the
// relay down, and returns nil or the listener's error.
func (r *Relay) Serve(ctx context.Context, l net.Listener) error {
	server := &http.Server{
		Handler:        r,
		ReadTimeout:    r.config.Timeout,
		WriteTimeout:   r.config.Timeout,
		MaxHeaderBytes: 16 << 10,
		// Any stranger could fill a log with failed handshakes.
		ErrorLog: log.New(io.Discard, "", 0),
	}
	stop := context.AfterFunc(ctx, func() { _ = server.Close() })
	defer stop()
	err := server.Serve(l)
	_ = server.Close()
	_ = r.Shutdown(context.WithoutCancel(ctx)) // takes at most closeGrace, and fails only with its context
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return fmt.Errorf("relay: %w", err)
}
