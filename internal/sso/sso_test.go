package sso_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/sso"
)

// The flow itself is tested with the accounts that it opens.
func TestAProviderIsNamedWholeAndReachedSafely(t *testing.T) {
	none, err := sso.New(sso.Config{}, "")
	require.NoError(t, err)
	assert.Nil(t, none)
	for _, cfg := range []sso.Config{
		{Issuer: "https://id.example.com"}, {ClientID: "logbay"},
		{Issuer: "id.example.com", ClientID: "logbay"}, {Issuer: "http://id.example.com", ClientID: "logbay"},
	} {
		_, err := sso.New(cfg, "")
		assert.ErrorContains(t, err, "--oidc-issuer")
	}
}
