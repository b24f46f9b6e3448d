//go:build !js

package online

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/biota/biota/replica"
)

func TestOnlyAServerThatMayYetAnswerIsAskedAgain(t *testing.T) {
	for _, answer := range []struct {
		code       int
		body, says string
		refused    bool
	}{
		{http.StatusOK, "<html>", "not a Burrow server", true},
		{http.StatusOK, `{"ok": true}`, "not a Burrow server", true},
		{http.StatusNotFound, "", "not a Burrow server", true},
		{http.StatusBadRequest, "a bad name", "a bad name", true},
		{http.StatusTooManyRequests, "", "busy", false},
		{http.StatusBadGateway, "", "busy", false},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(answer.code)
			_, _ = io.WriteString(w, answer.body)
		}))
		site, err := url.Parse(server.URL)
		must(t, err)
		_, err = Dialer{Site: site, Name: "ann"}.askForPass(t.Context())
		if err == nil || !strings.Contains(err.Error(), answer.says) || errors.Is(err, replica.ErrRefused) != answer.refused {
			t.Errorf("%d %q gave %v", answer.code, answer.body, err)
		}
		server.Close()
	}
}
