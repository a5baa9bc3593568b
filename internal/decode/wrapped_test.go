package decode_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
)

func TestPresetsReadAWrappedMessageAndTheWrappersTimeStands(t *testing.T) {
	var body string
	for _, message := range []string{"2027-01-04 18:00:00 ERROR disk full", "level=warn ms=12", "no layout", `{"msg":"inner","level":"debug"}`} {
		body += `{"message":` + quote(message) + `,"timestamp":"2027-01-04T10:00:00Z","stream":"stderr","_text":true}` + "\n"
	}
	lines, _, err := readAll(strings.NewReader(body+`{"message":"ERROR not wrapped"}`+"\n"+"ERROR plain\n"), decode.Options{Presets: decode.NewPresets()})
	require.NoError(t, err)
	const at = " @2027-01-04T10:00:00Z "
	assert.Equal(t, []string{
		"1" + at + `level=error "2027-01-04 18:00:00 ERROR disk full" stream="stderr"`,
		"2" + at + `level=warn "level=warn ms=12" ms=12 stream="stderr"`,
		"3" + at + `"no layout" stream="stderr"`,
		"4" + at + `level=debug "inner" stream="stderr"`,
		`5 "ERROR not wrapped"`,
		`6 level=error "ERROR plain"`,
	}, lines)
}
