package decode_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/decode"
)

func TestSniff(t *testing.T) {
	for _, tc := range [][3]string{
		{"a.JSONL.gz", "", decode.JSON}, {"a.tsv.zst", "", decode.CSV}, {"a.log", "{\"level\":1,\"time\":2}\n", decode.Text},
		{"-", "{\r\n  \"a\": 1", decode.JSON}, {"-", `[{"a":1}]`, decode.JSON}, {"-", "[\n", decode.JSON}, {"-", "[{\n", decode.JSON},
		{"-", "[INFO] up\n", decode.Text}, {"-", "Time;Message\n", decode.CSV}, {"-", "hello, message\n", decode.Text}, {"-", "", decode.Text},
	} {
		assert.Equal(t, tc[2], decode.Sniff(tc[0], tc[1]), tc)
	}
}

func TestSplitterFindsEveryPlaceAndNoOther(t *testing.T) {
	for _, tc := range []struct {
		contentType, header string
		pieces              []string
	}{
		{decode.CSV, "time;msg\r\n", []string{"Title\n\ntime;msg\r\n", "1; \"a\n\"\"\nb\"\n", "2;5\" disk\n", "3;a,\"b\n"}},
		{decode.JSON, "", []string{"{\"a\":\"}\\\"{\"}\n", "{\n\"a\": [\n{},\n{}\n]\n}\n", "[\n{}\n{}\n]\n", "text ]\n", "{\"cut\":\"a\n{}\n", "{}\n"}},
		{decode.JSON, "", []string{"\x1b[31mred\n", "[oops\n", "{oops,\n", "[{oops\n", "a { b\n", "{} [x\n", "{}\n", "\ufeff[{\n\"a\":1}\n]\n"}},
	} {
		stream := strings.Join(tc.pieces, "")
		splitter := decode.NewSplitter(tc.contentType, stream)
		var pieces []string
		start := 0
		for i := range len(stream) {
			if _, found := splitter.Scan([]byte{stream[i]}); found {
				pieces, start = append(pieces, stream[start:i+1]), i+1
			}
		}
		assert.Equal(t, tc.pieces, pieces)
		assert.Equal(t, tc.header, splitter.Header)
	}
}

func TestSplitterGuessesAtWhatWillNeverClose(t *testing.T) {
	for _, tc := range []struct{ contentType, head, held, freed string }{
		{decode.CSV, "level,msg\n", "info,\"stray\ninfo,b\ninfo,c", "info,\"stray\ninfo,b\n"},
		{decode.CSV, "level,msg\n", "info,\"a cell\nof lines\n", ""},
		{decode.JSON, "", "{\"cut\":[1,\n{\"a\":1}\n", "{\"cut\":[1,\n{\"a\":1}\n"},
		{decode.JSON, "", "{\n \"a\": [\n  {}\n", ""},
		{decode.JSON, "", "[\n{}\n", ""},
	} {
		splitter := decode.NewSplitter(tc.contentType, tc.head)
		splitter.Scan([]byte(tc.head))
		_, found := splitter.Scan([]byte(tc.held))
		assert.False(t, found)
		assert.Equal(t, tc.freed, tc.held[:splitter.Stray([]byte(tc.held))])
	}
}
