//go:build linux

package ws

import (
	"net"
	"strings"
	"sync"
	"testing"
)

// proxy is a TCP proxy in front of a relay, whose connections can freeze without closing.
type proxy struct {
	url    string
	mu     sync.Mutex
	epoch  int // connections from earlier ones pass nothing
	conns  []net.Conn
	target string
	ignore bool // the next connection is never answered
}

func newProxy(t *testing.T, relayURL string) *proxy {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := &proxy{url: "ws://" + l.Addr().String(), target: strings.TrimPrefix(relayURL, "http://")}
	t.Cleanup(func() { l.Close(); p.disconnect() })
	go func() {
		for client, err := l.Accept(); err == nil; client, err = l.Accept() {
			if p.ignores(client) {
				continue
			}
			server, err := net.Dial("tcp", p.target)
			if err != nil {
				client.Close()
				continue
			}
			p.mu.Lock()
			p.conns = append(p.conns, client, server)
			go p.forward(client, server, p.epoch)
			go p.forward(server, client, p.epoch)
			p.mu.Unlock()
		}
	}()
	return p
}

func (p *proxy) forward(from, to net.Conn, epoch int) {
	buf := make([]byte, 4096)
	for {
		n, err := from.Read(buf)
		p.mu.Lock()
		dead := p.epoch != epoch
		p.mu.Unlock()
		if dead {
			return
		}
		if _, failed := to.Write(buf[:n]); err != nil || failed != nil {
			to.Close()
			return
		}
	}
}

func (p *proxy) ignoreNext() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ignore = true
}

func (p *proxy) ignores(client net.Conn) (ignored bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if ignored, p.ignore = p.ignore, false; ignored {
		p.conns = append(p.conns, client)
	}
	return ignored
}

func (p *proxy) freeze() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.epoch++
}

func (p *proxy) disconnect() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.conns {
		c.Close()
	}
}
