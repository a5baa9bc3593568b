package secrets_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/secrets"
)

func TestOnlyTheSameSecretOpensWhatWasSealed(t *testing.T) {
	box := secrets.New([]byte("the server's secret"))
	sealed := box.Seal("hunter2")
	require.NotContains(t, string(sealed), "hunter2")
	require.NotEqual(t, sealed, box.Seal("hunter2"))

	plain, err := secrets.New([]byte("the server's secret")).Open(sealed)
	require.NoError(t, err)
	require.Equal(t, "hunter2", plain)

	_, err = secrets.New([]byte("another secret")).Open(sealed)
	require.ErrorContains(t, err, "--secret")
	for _, damaged := range [][]byte{nil, sealed[:5], sealed[:len(sealed)-1]} {
		_, err = box.Open(damaged)
		require.Error(t, err)
	}
}
