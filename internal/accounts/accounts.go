// Package accounts knows who is calling. It owns the first setup, users, passwords, sessions,
// teams and ingest tokens. What a caller may do is left to access, and cookies to web.
package accounts

import (
	"crypto/rand"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/metadb"
	"github.com/logbay/logbay/models"
)

// Service holds the use cases about people and credentials.
type Service struct {
	db     *metadb.DB
	access *access.Control
	now    func() time.Time

	setupToken string
	signingKey []byte
	passwords  *hasher
	throttle   *throttle
	sessions   *metadb.Cache[string, models.Session]
	tokens     *metadb.Cache[string, models.IngestToken]
}

// New returns a Service that signs sessions with a key derived from secret, and reads the time from now.
func New(db *metadb.DB, control *access.Control, secret []byte, now func() time.Time) *Service {
	s := &Service{
		db: db, access: control, now: now,
		setupToken: rand.Text(),
		signingKey: deriveSigningKey(secret),
		passwords:  newHasher(),
		throttle:   newThrottle(),
	}
	s.sessions = metadb.NewCache(db, s.loadSession)
	s.tokens = metadb.NewCache(db, s.loadToken)
	return s
}
