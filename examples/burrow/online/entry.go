package online

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/biota/biota/play/remote"
	"github.com/biota/biota/replica"
	"github.com/biota/biota/transport/hub"
)

// Where a server has these, under its page.
const (
	TokenPath = "/token" // takes a POST whose body is a name, and answers with a Pass
	PlayPath  = "/play"  // the WebSocket
)

// MaxName is how many characters a name may have.
const MaxName = 16

// Pass is a server's answer to a name, as JSON.
type Pass struct {
	Token replica.Token `json:"token"`
	Port  string        `json:"port"` // for UDP, on the page's host
}

// CheckName says what is wrong with a name, or returns nil. One that passes is one line of text,
// on which no terminal or renderer acts.
func CheckName(name string) error {
	switch n := utf8.RuneCountInString(name); {
	case n == 0 || n > MaxName:
		return fmt.Errorf("a name has from 1 to %d characters", MaxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }):
		return errors.New("a name has only letters, digits, signs and spaces")
	case strings.TrimSpace(name) != name:
		return errors.New("a name does not start or end with a space")
	case strings.HasPrefix(name, "["):
		return errors.New("only a bot's name starts with [")
	}
	return nil
}

// Dialer finds the way into a server for one name.
type Dialer struct {
	Site     *url.URL // the server's page
	Name     string
	NoWebRTC bool
}

// Dial is a [remote.DialFunc]. Natively the connection is over UDP, and in a browser over WebSocket and WebRTC.
func (d Dialer) Dial(ctx context.Context) (remote.Connection, error) {
	pass, err := d.askForPass(ctx)
	if err != nil {
		return remote.Connection{}, err
	}
	conn, err := hub.Dial(hub.DialConfig{
		UDP: net.JoinHostPort(d.Site.Hostname(), pass.Port), URL: d.Site.JoinPath(PlayPath).String(), NoWebRTC: d.NoWebRTC,
	})
	return remote.Connection{Conn: conn, Server: hub.Server, Token: pass.Token}, err
}

func (d Dialer) askForPass(ctx context.Context) (pass Pass, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.Site.JoinPath(TokenPath).String(), strings.NewReader(d.Name))
	if err != nil {
		return pass, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return pass, fmt.Errorf("no server answers at %s", d.Site.Host)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, 1024))
	switch code := response.StatusCode; {
	case err != nil:
		return pass, fmt.Errorf("the server at %s broke off", d.Site.Host)
	case code == http.StatusBadRequest:
		return pass, remote.Refuse(strings.TrimSpace(string(body)))
	case code == http.StatusTooManyRequests, code >= http.StatusInternalServerError:
		return pass, errors.New("the server is busy")
	case code != http.StatusOK || json.Unmarshal(body, &pass) != nil || pass.Port == "":
		return pass, remote.Refuse(d.Site.Host + " is not a Burrow server: check the address")
	}
	return pass, nil
}
