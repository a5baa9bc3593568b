package bench_test

import (
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/bench"
	"github.com/logbay/logbay/internal/engine"
)

// TestMain lets the test binary stand as the logbay executable, which saves building one.
func TestMain(m *testing.M) {
	engine.RunIfChild()
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		os.Exit(app.Main("test", os.Args[1:]))
	}
	os.Exit(m.Run())
}

func TestRunKeepAndReuse(t *testing.T) {
	executable, err := os.Executable()
	require.NoError(t, err)
	scratch := t.TempDir()
	run := func(o bench.Options) (report string, folders []string) {
		o.Logbay, o.Dir, o.Lines = executable, scratch, 10_000
		var out strings.Builder
		require.NoError(t, bench.Run(t.Context(), o, &out, log.New(t.Output(), "", 0)))
		folders, err := filepath.Glob(filepath.Join(scratch, "*"))
		require.NoError(t, err)
		return out.String(), folders
	}
	// The median range ends 201 s early, and lines are 8.64 s apart.
	const everything = "| everything |  | 9,977 |"

	report, kept := run(bench.Options{Shape: "services", Keep: true, Only: []string{"search", "disk", "width"}, Features: "export"})
	require.Len(t, kept, 1)
	assert.Contains(t, report, "| lines a second |")
	assert.Regexp(t, `export of an hour as CSV (\|  \| [\d.]+ \| [\d.]+ ){2}`, report)
	assert.Contains(t, report, everything)

	report, _ = run(bench.Options{Reuse: kept[0], Only: []string{"users"}})
	assert.Regexp(t, `\| pages a second over 24 h \| [1-9]`, report)
	assert.NotContains(t, report, "| lines a second |")
	assert.Contains(t, report, everything)

	report, folders := run(bench.Options{Shape: "wide", Only: []string{"search"}})
	assert.Contains(t, report, "| id in a rare field |")
	assert.Equal(t, kept, folders, "only the kept folder is left")
}

func TestAlerts(t *testing.T) {
	executable, err := os.Executable()
	require.NoError(t, err)
	var out strings.Builder
	err = bench.Run(t.Context(), bench.Options{Logbay: executable, Dir: t.TempDir(), Only: []string{"alerts"}, AlertRules: 6, AlertWindow: 5 * time.Second}, &out, log.New(t.Output(), "", 0))
	require.NoError(t, err)
	assert.Contains(t, out.String(), "to the webhook, with a rule every 1 s | at most")
	assert.Contains(t, out.String(), "| next two: evaluations |")
}

// The run is void unless every line of every protocol is found.
func TestRunProtocols(t *testing.T) {
	executable, err := os.Executable()
	require.NoError(t, err)
	var out strings.Builder
	o := bench.Options{Logbay: executable, Dir: t.TempDir(), Shape: "services", Only: []string{"protocols"}}
	require.NoError(t, bench.Run(t.Context(), o, &out, log.New(t.Output(), "", 0)))
	assert.Regexp(t, "(?s)_bulk` \\| [1-9].*OTLP.*Loki, protobuf.*Loki, JSON", out.String())
}

func TestGrowth(t *testing.T) {
	executable, err := os.Executable()
	require.NoError(t, err)
	var out strings.Builder
	o := bench.Options{Logbay: executable, Dir: t.TempDir(), Only: []string{"growth"}, GrowthLines: 20_000, GrowthMemory: "2GiB", GrowthPasses: 1, GrowthWait: time.Minute}
	require.NoError(t, bench.Run(t.Context(), o, &out, log.New(t.Output(), "", 0)))
	assert.Contains(t, out.String(), "| lines | 2,000 | 20,000 |")
	assert.Regexp(t, `newest rows of a 7-day search.* \| under 300 ms \| [1-9]`, out.String())
}
