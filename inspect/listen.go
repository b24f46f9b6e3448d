package inspect

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"time"
)

// Listen serves the inspector on a TCP address until [Inspector.Close], and returns
// the URL to open. With no host, as in ":7777" or "7777", it is loopback; port 0
// picks a free one. Another host, such as "0.0.0.0", implies [AllowRemote].
func (in *Inspector) Listen(addr string) (url string, err error) {
	host, port, err := splitAddress(addr)
	if err != nil {
		return "", err
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.queue.isClosed() {
		return "", errors.New("inspect: Listen was called after Close: make a new inspector")
	}
	l, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return "", fmt.Errorf("inspect: %w: give another address, or port 0 for a free one", err)
	}
	bound := l.Addr().(*net.TCPAddr)
	switch {
	case bound.IP.IsUnspecified():
		in.access.allowRemote()
		host = "localhost"
	case !bound.IP.IsLoopback():
		in.access.allowRemote(net.JoinHostPort(host, port))
	case !isLoopback(host):
		host = bound.IP.String()
	}
	server := &http.Server{Handler: in, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	in.closers = append(in.closers, runningServer{server, l})
	go server.Serve(l) //nolint:errcheck // it returns only once closed
	return "http://" + net.JoinHostPort(host, strconv.Itoa(bound.Port)) + in.Path(), nil
}

type runningServer struct {
	server   *http.Server
	listener net.Listener
}

// Close frees the port at once, even if the server has yet to start.
func (l runningServer) Close() error {
	defer l.listener.Close()
	return l.server.Close()
}

func splitAddress(addr string) (host, port string, err error) {
	if host, port, err = net.SplitHostPort(addr); err != nil {
		host, port = "", addr
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", "", fmt.Errorf("inspect: %q is not an address: give one such as localhost:7777, or :0 for a free port", addr)
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return host, port, nil
}
