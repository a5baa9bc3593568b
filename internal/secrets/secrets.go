// Package secrets encrypts the credentials that Logbay must be able to use again, such as a webhook's address.
package secrets

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"

	"github.com/logbay/logbay/internal/fault"
)

// Box seals and opens text under one key.
type Box struct{ aead cipher.AEAD }

// New derives a key of its own from the server's secret, which also signs sessions.
func New(serverSecret []byte) *Box {
	key := must(hkdf.Key(sha256.New, serverSecret, nil, "logbay stored secrets", 32))
	return &Box{aead: must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(key))))}
}

// must is for calls that fail only on a wrong key size.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Seal encrypts plain, differently each time.
func (b *Box) Seal(plain string) []byte { return b.aead.Seal(nil, nil, []byte(plain), nil) }

// Open returns what was sealed.
func (b *Box) Open(sealed []byte) (string, error) {
	plain, err := b.aead.Open(nil, nil, sealed, nil)
	if err != nil {
		return "", fault.New(fault.Conflict, "A stored secret cannot be read, because it was saved under another --secret. "+
			"Enter it again, or start Logbay with the earlier --secret.")
	}
	return string(plain), nil
}
