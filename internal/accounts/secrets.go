package accounts

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

const idLength = 12

// newID names a token or an invitation. It is no secret.
func newID() string { return strings.ToLower(rand.Text()[:idLength]) }

// hashSecret can be a fast hash: the secret is 128 random bits, so there is nothing to guess from.
func hashSecret(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// newLink returns a path on this server that carries a new secret, and the secret's hash.
func newLink(page string) (path, hash string) {
	secret := rand.Text()
	return page + "?token=" + secret, hashSecret(secret)
}

// hashOfLink forgives the punctuation that a link picks up from the sentence around it.
func hashOfLink(secret string) string { return hashSecret(strings.Trim(secret, " \t\r\n.,;)>")) }
