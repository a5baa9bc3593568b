package decode_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
)

// fuzzProtocol checks that a body is refused whole and with a cause, or else gives sound lines whose Raw can be read again.
func fuzzProtocol(f *testing.F, name string, seeds ...string) {
	protocol := protocolBodies(f, 2)[name]
	for _, seed := range append(seeds, protocol.body) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		lines := 0
		_, err := protocol.read(strings.NewReader(body), decode.Options{}, func(line *decode.Line) error {
			lines++
			require.Equal(t, lines, line.Number)
			requireSound(t, line)
			if line.Rejected == "" {
				require.True(t, name == "bulk" || json.Valid(line.Raw), "%s", line.Raw) // a document may hold NaN
				_, err := decode.ReadDocument(bytes.NewReader(line.Raw), decode.Options{}, func(again *decode.Line) error {
					require.Empty(t, again.Rejected)
					require.Equal(t, line.Record.Message, again.Record.Message)
					return nil
				})
				require.NoError(t, err)
			}
			return nil
		})
		if err != nil {
			require.True(t, fault.Is(err, fault.Invalid), err)
			require.Zero(t, lines)
		}
	})
}

func FuzzBulk(f *testing.F) {
	fuzzProtocol(f, "bulk", "{\"delete\":{}}\n{\"update\":{}}\n{}\n{\"index\":{}}")
}

func FuzzOTLP(f *testing.F) { fuzzProtocol(f, "otlp") }

func FuzzOTLPJSON(f *testing.F) {
	fuzzProtocol(f, "otlp-json", `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"body":{"arrayValue":{"values":[{"bytesValue":"AA=="}]}}}],"scope":{"name":"a"}}]}]}`)
}

func FuzzLoki(f *testing.F) {
	fuzzProtocol(f, "loki", nested(1, nested(1, "{a=\"\\xff\", \"b.c\"=`d`}"), lokiEntry("\xff\n", "a", "b")))
}

func FuzzLokiJSON(f *testing.F) {
	fuzzProtocol(f, "loki-json", `{"streams":[{"values":[["1","a",{"b":"c"}],[1]],"stream":{"job":"a"}}]}`)
}

// FuzzWhole checks that no body takes more memory than it has reserved, or expands past the limit.
func FuzzWhole(f *testing.F) {
	for _, p := range packings() {
		f.Add(p.pack([]byte(strings.Repeat("a line\n", 50))), p.encoding)
	}
	var decompressor decode.Decompressor
	f.Fuzz(func(t *testing.T, body []byte, encoding string) {
		plain, reserved, err := unpack(&decompressor, body, encoding)
		require.False(t, fault.Is(err, fault.Internal), err)
		require.LessOrEqual(t, len(plain), min(wholeLimit, int(reserved)))
	})
}
