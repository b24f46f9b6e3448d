package replica_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/biota/biota/replica"
)

func TestLoggingASecretOrATokenDoesNotGiveItAway(t *testing.T) {
	var logged strings.Builder
	secret := replica.NewSecret()
	slog.New(slog.NewTextHandler(&logged, nil)).Info("", "secret", secret, "token", replica.NewToken(secret, "room", "ann", time.Unix(1, 0)))
	if want := " secret=replica.Secret(hidden) token=replica.Token(hidden)\n"; !strings.HasSuffix(logged.String(), want) {
		t.Errorf("got %q, want it to end in %q", logged.String(), want)
	}
}
