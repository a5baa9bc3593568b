package apptest

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/loggen"
)

// Load sends a table the benchmark's structured lines, and merges its parts as time would.
func (b *Bay) Load(t testing.TB, table string, o loggen.Options) {
	t.Helper()
	lines, out := io.Pipe()
	go func() { out.CloseWithError(loggen.Services(out, o)) }()
	answer, err := b.Admin.Try(t.Context(), http.MethodPost, "/tables/"+table+"/ingest", lines)
	require.NoError(t, err)
	answer.Want(t, http.StatusOK)
	_, err = b.Engine(t).ExecContext(t.Context(), "OPTIMIZE TABLE "+b.Physical(t, table)+" FINAL")
	require.NoError(t, err)
}
