package accounts

import (
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/metadb/metadbtest"
)

func TestTheRightKeyIsNotEnoughWithoutHS256AndAnExpiry(t *testing.T) {
	s := New(Config{Meta: metadbtest.New(t), Secret: []byte("secret"), Now: time.Now})
	authenticate := func(method jwt.SigningMethod, expiry *jwt.NumericDate) error {
		token, err := jwt.NewWithClaims(method, jwt.RegisteredClaims{ID: "unknown", ExpiresAt: expiry}).SignedString(s.signingKey)
		require.NoError(t, err)
		_, err = s.Authenticate(t.Context(), token)
		return err
	}
	later := jwt.NewNumericDate(time.Now().Add(time.Hour))
	require.ErrorContains(t, authenticate(jwt.SigningMethodHS256, later), "signed out")
	require.ErrorIs(t, authenticate(jwt.SigningMethodHS512, later), jwt.ErrTokenSignatureInvalid)
	require.ErrorIs(t, authenticate(jwt.SigningMethodHS256, nil), jwt.ErrTokenRequiredClaimMissing)
}
