package syslog

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func framesOf(t *testing.T, stream io.Reader) (messages []string) {
	reserved := 0
	err := newFramer(stream, func() func() {
		reserved++
		return func() { reserved-- }
	}).run(func(message []byte) { messages = append(messages, string(message)) })
	require.ErrorIs(t, err, io.EOF)
	require.Zero(t, reserved)
	return messages
}

func TestEachMessageHasItsOwnFraming(t *testing.T) {
	for stream, want := range map[string][]string{
		"6 <1>a\nb<2>line\n4 <3>c2 hi": {"<1>a\nb", "<2>line\n", "<3>c", "hi"},
		"200 OK\n2027-01-04 x\n7\n":    {"200 OK\n", "2027-01-04 x\n", "7\n"},
		"0 <1>\n12345678901 <1>\n":     {"0 <1>\n", "12345678901 <1>\n"},
		"999999999 <1>cut short":       {"<1>cut short"},
		"<1>no line feed":              {"<1>no line feed"},
	} {
		assert.Equal(t, want, framesOf(t, strings.NewReader(stream)))
		assert.Equal(t, want, framesOf(t, iotest.OneByteReader(strings.NewReader(stream))))
	}
}

func TestALongMessageIsWholeUpToTheLimitAndThenInPieces(t *testing.T) {
	for size, pieces := range map[int]int{readBytes: 1, readBytes + 1: 1, maxMessageBytes: 1, 2*maxMessageBytes + 5: 3} {
		long := "<1>" + strings.Repeat("x", size-4) + "\n"
		for _, count := range []string{"", fmt.Sprint(size, " ")} {
			got := framesOf(t, strings.NewReader(count+long+"<2>next\n"))
			require.Len(t, got, pieces+1)
			assert.True(t, long == strings.Join(got[:pieces], ""))
			assert.Equal(t, "<2>next\n", got[pieces])
		}
	}
}

func FuzzFramingLosesOnlyTheCounts(f *testing.F) {
	f.Add("6 <1>a\nb<2>line\n4 <3>c2 hi")
	f.Add("200 OK\n99999 <1>")
	f.Fuzz(func(t *testing.T, stream string) {
		got := framesOf(t, strings.NewReader(stream))
		require.Equal(t, got, framesOf(t, iotest.OneByteReader(strings.NewReader(stream))))
		withoutCounts := strings.NewReplacer("0", "", "1", "", "2", "", "3", "", "4", "", "5", "", "6", "", "7", "", "8", "", "9", "", " ", "").Replace
		require.Equal(t, withoutCounts(stream), withoutCounts(strings.Join(got, "")))
	})
}
