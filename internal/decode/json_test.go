package decode_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
)

const (
	notClosed   = "rejected: The JSON ends before its object is closed."
	notAnObject = "rejected: The line is not a JSON object. Send text as text/plain."
)

func TestJSONBodies(t *testing.T) {
	for _, tc := range []struct {
		name, body string
		want       []string
	}{
		{"empty", " \n", nil},
		{"empty array", "[ ]", nil},
		{"lines", "\ufeff{\"msg\":\"a\"}\r\n\r\n  {\"msg\":\"b\"} \n\ufeff{\"msg\":\"c\"}", []string{`1 "a"`, `3 "b"`, `4 "c"`}},
		{"no newlines", `{"msg":"a"}{"msg":"b"}, {"msg":"c"}`, []string{`1 "a"`, `1 "b"`, `1 "c"`}},
		{"pretty objects", "{\n  \"msg\": \"a\",\n  \"n\": {\n    \"x\": 1\n  }\n}\n{\n  \"msg\": \"b\"\n}\n", []string{`1 "a" n.x=1`, `7 "b"`}},
		{"arrays", "[\n {\"msg\":\"a\"},\n {\n  \"msg\":\"b\"\n }\n]\n[{\"msg\":\"c\"}]", []string{`2 "a"`, `3 "b"`, `7 "c"`}},
		{"cut in a string", "{\"msg\":\"a\n{\"msg\":\"b\"}", []string{"1 " + notClosed, `2 "b"`}},
		{"cut before a value", "{\"msg\":\n{\"msg\":\"b\"}\n{\"msg\":\"c\"}", []string{"1 " + notClosed, `2 "b"`, `3 "c"`}},
		{"cut in an array", "{\"a\":[\n{\"msg\":\"b\"}", []string{"1 " + notClosed, `2 "b"`}},
		{"cut after the brace", "{\n{\"msg\":\"b\"}", []string{`1 rejected: The JSON of the object that starts here is not valid at "{\"msg\":\"b\"}".`, `2 "b"`}},
		{"cut at the end", "{\"msg\":\"a\"}\n{\"n\":12", []string{`1 "a"`, "2 " + notClosed}},
		{"bad value", "{\"é\":1.2.3}\n{\"msg\":\"b\"}", []string{`1 rejected: The JSON is not valid at character 6, "1.2.3}".`, `2 "b"`}},
		{"bad escape", `{"a":["C:\dir"]}`, []string{`1 rejected: The JSON is not valid at character 10, "\\dir\"]}".`}},
		{"text after the object", "{\"a\":1} oops\n{\"msg\":\"b\"}", []string{`1 rejected: The JSON is not valid at character 9, "oops".`, `2 "b"`}},
		{"not objects", "[INFO] up\n42\n[1,2]\n{\"msg\":\"b\"}", []string{"1 " + notAnObject, "2 " + notAnObject, "3 " + notAnObject, `4 "b"`}},
		{"not objects in an array", `[{"msg":"a"},5,"x,]",[{"msg":"no"}],{"msg":"b"},null]`,
			[]string{`1 "a"`, "1 " + notAnObject, "1 " + notAnObject, "1 " + notAnObject, `1 "b"`, "1 " + notAnObject}},
		{"broken pretty object", "{\n  \"a\": oops,\n  \"b\": [\n    {\"msg\":\"no\"}\n  ]\n}\n{\"msg\":\"b\"}",
			[]string{`1 rejected: The JSON of the object that starts here is not valid at "oops,".`, `7 "b"`}},
		{"unclosed element", "[\n  {\"msg\":\"a,\n  {\"msg\":\"b\"}\n]", []string{"2 " + notClosed, `3 "b"`}},
	} {
		t.Run(tc.name, func(t *testing.T) { assert.Equal(t, tc.want, read(t, "application/json; charset=utf-8", tc.body)) })
	}
}

func TestUnclosedArrayIsAnError(t *testing.T) {
	lines, _, err := readAll(strings.NewReader("\n[{\"msg\":\"a\"},"), decode.Options{ContentType: decode.JSON})
	require.ErrorContains(t, err, "array that starts at line 2 is never closed")
	assert.Equal(t, []string{`2 "a"`}, lines)
}

// The first buffer's edge falls on each byte of the object in turn.
func TestAnObjectMayCrossTheBufferAnywhere(t *testing.T) {
	const object = `{"msg":"é\u00e9\ud83d\ude00\n","n":-1.5e3,"t":true,"a":[null,{"k":"v"}],"o":{}}`
	want := []string{`1 "éé😀" n=-1500 t=true a=[null,{"k":"v"}] o={}`, `2 "z"`}
	for cut := range len(object) + 4 {
		padding := strings.Repeat(" ", 16<<10-cut)
		require.Equal(t, want, read(t, decode.JSON, padding+object+"\r\n\ufeff"+`{"msg":"z"}`), "cut at %d", cut)
	}
}

func TestLimits(t *testing.T) {
	sized := func(n int) string { return `{"msg":"` + strings.Repeat("x", n-len(`{"msg":""}`)) + `"}` }
	nested := func(n int) string { return strings.Repeat(`{"a":`, n) + "1" + strings.Repeat("}", n) }
	arrays := func(n int) string { return `{"a":` + strings.Repeat("[", n-1) + strings.Repeat("]", n-1) + "}" }
	named := func(n int) string { return `{"a":{"` + strings.Repeat("k", n-2) + `":1}}` }
	wide := func(n int) string {
		var out strings.Builder
		for i := range n {
			fmt.Fprintf(&out, `,"k%d":%d`, i, i)
		}
		return "{" + out.String()[1:] + "}"
	}
	for _, tc := range []struct {
		cause string
		line  func(int) string
		limit int
	}{
		{"4 MiB", sized, decode.MaxLineBytes}, {"32 levels", nested, decode.MaxDepth}, {"32 levels", arrays, decode.MaxDepth},
		{"2,000 fields", wide, decode.MaxFields}, {"1,024 bytes", named, decode.MaxNameBytes},
	} {
		objects := []string{tc.line(tc.limit), tc.line(tc.limit + 1), tc.line(3 * tc.limit), `{"msg":"last"}`}
		for _, body := range [][2]string{
			{decode.JSON, strings.Join(objects, "\r\n")}, {decode.Text, strings.Join(objects, "\r\n")},
			{decode.JSON, "[" + strings.Join(objects, ",") + "]"},
		} {
			var causes []string
			_, err := decode.Read(strings.NewReader(body[1]), decode.Options{ContentType: body[0]}, func(line *decode.Line) error {
				causes = append(causes, line.Rejected)
				return nil
			})
			require.NoError(t, err)
			require.Len(t, causes, 4, tc.cause)
			assert.Empty(t, causes[0]+causes[3])
			assert.Contains(t, causes[1], tc.cause)
			assert.Contains(t, causes[2], tc.cause)
		}
	}
}
