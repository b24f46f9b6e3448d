package turn

import (
	"context"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pion/stun/v4"
	pion "github.com/pion/turn/v5"
	"golang.org/x/time/rate"

	"github.com/biota/biota/internal/seal"
	"github.com/biota/biota/transport/relay"
)

const (
	credentialLife = 5 * time.Minute

	// leaveGrace lets a path through TURN carry the match while a member reconnects to the relay.
	leaveGrace = 30 * time.Second
)

// account is a member that has been given credentials.
type account struct {
	relay.Member
	bytes *rate.Limiter
	open  context.Context // ends leaveGrace after the member has left
}

// accounts issues and checks credentials. A username is a time of expiry and a member's ID.
// Its password is derived from it, so no credential has to be stored.
type accounts struct {
	secret seal.Key
	mu     sync.Mutex
	byID   map[string]*account
}

func newAccounts() *accounts {
	return &accounts{secret: seal.RandomKey(), byID: map[string]*account{}}
}

func (s *accounts) issue(m relay.Member, byteRate int) (username, password string) {
	id := strconv.FormatUint(m.ID, 10)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byID[id] == nil {
		open, end := context.WithCancel(context.Background())
		s.byID[id] = &account{Member: m, bytes: rate.NewLimiter(rate.Limit(byteRate), byteRate), open: open}
		go func() {
			<-m.Left
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.byID, id)
			time.AfterFunc(leaveGrace, end)
		}()
	}
	username = fmt.Sprintf("%d:%s", time.Now().Add(credentialLife).Unix(), id)
	return username, s.password(username)
}

func (s *accounts) password(username string) string {
	key := s.secret.Derive(0, 0, username)
	return hex.EncodeToString(key[:16])
}

// find returns nil once the member has left.
func (s *accounts) find(id string) *account {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byID[id]
}

// authenticate returns the key that a request must be signed with. Only a new allocation needs
// credentials that are still good: a client keeps one alive with those that it began with.
func (s *accounts) authenticate(request *pion.RequestAttributes) (id string, key []byte, ok bool) {
	expiry, id, _ := strings.Cut(request.Username, ":")
	seconds, err := strconv.ParseInt(expiry, 10, 64)
	if err != nil || request.Method == stun.MethodAllocate && (time.Now().Unix() > seconds || s.find(id) == nil) {
		return "", nil, false
	}
	return id, pion.GenerateAuthKey(request.Username, realm, s.password(request.Username)), true
}
