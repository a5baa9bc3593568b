package decode_test

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/record"
)

// FuzzRead checks what Record promises, on any bytes and in every kind of body.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		`{"time":"2027-01-04T10:00:00Z","log":"{\"level\":30,\"a\":{\"b\":[1,\"\\u00e9\"]}}\n","_id":1,"a.b":2}`,
		"[\n {\"MESSAGE\":[104,255]},\n {\"a\":\n]", "Title\ndate;time;msg;;msg\r\n2027-01-04;10:00;\"a\n\"\"b\";1;2;3\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, contentType := range []string{decode.JSON, decode.CSV, decode.Text} {
			previous := 1
			_, _ = decode.Read(strings.NewReader(body), decode.Options{ContentType: contentType}, func(line *decode.Line) error {
				require.GreaterOrEqual(t, line.Number, previous)
				previous = line.Number
				requireSound(t, line)
				return nil
			})
		}
	})
}

func requireSound(t *testing.T, line *decode.Line) {
	rec := line.Record
	require.GreaterOrEqual(t, rec.Time, int64(0))
	texts := []string{line.Rejected, rec.Message, rec.Level, rec.Domain, rec.Host}
	names := []string{"", "_id", "_table", "timestamp", "message", "level", "domain", "host"}
	for _, field := range rec.Fields {
		require.NotContains(t, names, field.Name)
		require.True(t, field.Kind != record.Array || json.Valid([]byte(field.Text)), field.Text)
		names, texts = append(names, field.Name), append(texts, field.Name, field.Text)
	}
	require.True(t, utf8.ValidString(strings.Join(texts, " ")), "%q", texts)
}

// FuzzJSONValue holds the parser to encoding/json: both accept the same values, and read them alike.
func FuzzJSONValue(f *testing.F) {
	for _, seed := range []string{`"a\u00e9\ud83d\ude00\ud83d\n"`, `[1, -0.5e+3, {"k": [null, true, "\"\\"]}]`, `01`, `[1,]`, "\"\t\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		array := "[" + value + "]"
		lenient := strings.Contains(value, "NaN") || strings.Contains(value, "Infinity") || !utf8.ValidString(value)
		if lenient || strings.ContainsAny(value, "\n\x1b") || strings.Count(value, "[")+strings.Count(value, "{") > 30 {
			t.Skip()
		}
		line := `{"v":` + array + "}"
		_, err := decode.Read(strings.NewReader(line), decode.Options{}, func(got *decode.Line) error {
			if !json.Valid([]byte(line)) {
				require.Equal(t, line, got.Record.Message)
			} else if json.Valid([]byte(array)) {
				require.Equal(t, unmarshal(t, array), unmarshal(t, got.Record.Fields[0].Text))
			}
			return nil
		})
		require.NoError(t, err)
	})
}

func unmarshal(t *testing.T, text string) (value any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&value))
	return value
}

// FuzzCSVCells reads back what encoding/csv wrote.
func FuzzCSVCells(f *testing.F) {
	f.Add("a, \"b\"\r\n", " c;d")
	f.Fuzz(func(t *testing.T, first, second string) {
		if !utf8.ValidString(first) || !utf8.ValidString(second) || first == "" || second == "" {
			t.Skip()
		}
		var body strings.Builder
		require.NoError(t, csv.NewWriter(&body).WriteAll([][]string{{"level", "msg", "a", "b"}, {"info", "m", first, second}}))
		var got []string
		_, err := decode.Read(strings.NewReader(body.String()), decode.Options{ContentType: decode.CSV}, func(line *decode.Line) error {
			for _, field := range line.Record.Fields {
				got = append(got, strings.Clone(field.Text))
			}
			return nil
		})
		require.NoError(t, err)
		require.Equal(t, []string{first, second}, got)
	})
}
