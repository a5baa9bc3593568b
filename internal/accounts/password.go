package accounts

import (
	"context"
	"time"

	"github.com/alexedwards/argon2id"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"

	"github.com/logbay/logbay/internal/fault"
)

const (
	hashMemoryKiB    = 19 * 1024
	concurrentHashes = 2
	maxWaitForHash   = 15 * time.Second
)

// hasher hashes passwords a few at a time, because each hash takes hashMemoryKiB.
type hasher struct {
	slots *semaphore.Weighted
}

func newHasher() *hasher { return &hasher{slots: semaphore.NewWeighted(concurrentHashes)} }

// inTurn runs work, which may hash one password, once a slot is free.
func (h *hasher) inTurn(ctx context.Context, work func() error) error {
	ctx, cancel := context.WithTimeout(ctx, maxWaitForHash)
	defer cancel()
	if err := h.slots.Acquire(ctx, 1); err != nil {
		return fault.Wrap(err, fault.Busy, "Too many people are signing in at once. Try again in a moment.")
	}
	defer h.slots.Release(1)
	return work()
}

// hash checks a new password and hashes it, which is too slow to do inside a transaction.
func (h *hasher) hash(ctx context.Context, password string) (hash string, err error) {
	if err := checkPassword(password); err != nil {
		return "", err
	}
	err = h.inTurn(ctx, func() error {
		hash, err = hashPassword(password)
		return err
	})
	return hash, err
}

// hashPassword normalises first, because keyboards differ in how they spell an accented letter.
func hashPassword(password string) (string, error) {
	return argon2id.CreateHash(norm.NFC.String(password), &argon2id.Params{
		Memory: hashMemoryKiB, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32,
	})
}

// passwordMatches takes as long without a hash as with one, so timing does not tell who has an account.
func passwordMatches(password, hash string) (bool, error) {
	if hash == "" {
		_, err := hashPassword(password)
		return false, err
	}
	return argon2id.ComparePasswordAndHash(norm.NFC.String(password), hash)
}
