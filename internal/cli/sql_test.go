package cli_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSQL(t *testing.T) {
	b, _ := newShop(t)
	run := func(stdin string, args ...string) outcome {
		return execute(t.Context(), strings.NewReader(stdin), nil, append([]string{"sql", "--url", b.url, "--token", b.admin.Token}, args...)...)
	}
	const sql = "SELECT domain, free, host FROM logs ORDER BY timestamp"
	got := run("", "--from", "now-1d", sql)
	require.NoError(t, got.err)
	assert.Equal(t, "domain  free  host\nshop      -1  a\nprobe   NULL  b\nevil    NULL  c\\x1b\n", got.stdout)
	assert.Equal(t, "3 rows.\n", got.stderr)

	got = run("\uFEFF-- from a file\r\nSELECT 9007199254740993 AS id, message\r\nFROM logs WHERE domain = 'evil';\r\n", "--output", "json")
	require.NoError(t, got.err)
	assert.Equal(t, `{"id":9007199254740993,"message":"=cmd() \u001b]0;title\u0007 \u009b2J \u202e\rdisk\nnext"}`+"\n", got.stdout)
	assert.Contains(t, got.stderr, "1 row, from the last hour")

	assert.Equal(t, "a,b\n'=1,-1\n", run("", "--output", "csv", "SELECT '=1' AS a, -1 AS b").stdout)

	got = run("SELECT 1,\n  levle\nFROM logs")
	assert.ErrorContains(t, got.err, "Did you mean level?")
	assert.Equal(t, "    levle\n    ^\n", got.stderr)
}
