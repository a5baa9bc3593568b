package decode_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
)

func TestCSVAsPeopleSaveIt(t *testing.T) {
	const clean = "time,level,message,n\n2027-01-04 10:00:00,INFO,\"a, b; \"\"c\"\"\",1\n2027-01-04 10:00:01,warn,d,\n"
	separated := func(by string) string {
		return strings.ReplaceAll(strings.ReplaceAll(clean, ",", by), "a"+by+" b", "a, b")
	}
	want := []string{`@2027-01-04T10:00:00Z level=info "a, b; \"c\"" n="1"`, `@2027-01-04T10:00:01Z level=warn "d"`}
	for name, body := range map[string]string{
		"clean": clean, "BOM": "\ufeff" + clean, "UTF-16": utf16(t, clean), "no last newline": strings.TrimSpace(clean),
		"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons": separated(";"), "tabs": separated("\t"), "bars": separated("|"), "spaces": separated(", "),
		"empty rows": "\n,,,\n" + strings.ReplaceAll(clean, "\n", "\n\n , ,,\n"),
		"title":      "Export of logs, January\nHost:,web-1\n\n" + clean, "padded title": "Log,,,\n" + clean, "hint": "sep=;\n" + separated(";"),
		"header case":   strings.Replace(clean, "time,level,message", "Time ,LEVEL,Message", 1),
		"joined files":  clean + "time,level,message,n\n",
		"trailing cell": strings.ReplaceAll(clean, "\n", ",\n"),
	} {
		var got []string
		for _, line := range read(t, decode.CSV, body) {
			_, described, _ := strings.Cut(line, " ")
			got = append(got, described)
		}
		assert.Equal(t, want, got, name)
	}
}

func TestCSVRows(t *testing.T) {
	const badQuote = `rejected: A quoted cell is not closed properly. Write a quote inside a cell as "".`
	for _, tc := range []struct {
		name, body string
		want       []string
	}{
		{"nothing", "\n", nil},
		{"only a header", "a,b\n", nil},
		{"one column", "message\nhello, world\nbye, world\n", []string{`2 "hello, world"`, `3 "bye, world"`}},
		{"short and long", "a,b\n1\n1,2,3\n4,5\n", []string{`2 "" a="1"`, `3 "" a="1" b="2" column_3="3"`, `4 "" a="4" b="5"`}},
		{"odd names", "a,,a,_id\n1,2,3,4\n,,3,\n", []string{`2 "" a="1" column_2="2" original.a="3" original._id="4"`, `3 "" original.a="3"`}},
		{"title, no core keys", "Report\na,b,c\n1,2,3\n", []string{`3 "" a="1" b="2" c="3"`}},
		{"data that looks like keys", "kind,source,n\nevent,app,1\n", []string{`2 "" kind="event" source="app" n="1"`}},
		{"newline in a cell", "msg,n\n\"a\nb\",1\nc,2", []string{`2 "a\nb" n="1"`, `4 "c" n="2"`}},
		{"bare quote", "msg,n\n5\" disk,1", []string{`2 "5\" disk" n="1"`}},
		{"stray quote", "msg,n\n\"a,1\nb,2\n\"c\",3\n\"d", []string{"2 " + badQuote, `3 "b" n="2"`, `4 "c" n="3"`, "5 " + badQuote}},
		{"quotes between tabs", "msg\tn\n\"GET /\" 200\t1\n", []string{`2 "\"GET /\" 200" n="1"`}},
		{"decimal commas", "a;b\n1,5;2,5\n3,5;4,5\n", []string{`2 "" a="1,5" b="2,5"`, `3 "" a="3,5" b="4,5"`}},
		{"date and time", "Date,Time,msg\n2027-01-04,\"10:00:00,747\",a\xff", []string{`2 @2027-01-04T10:00:00.747Z "a�"`}},
	} {
		t.Run(tc.name, func(t *testing.T) { assert.Equal(t, tc.want, read(t, decode.CSV, tc.body)) })
	}
}

func TestOnlyCSVCellsAreUntyped(t *testing.T) {
	var untyped []bool
	_, err := decode.Read(strings.NewReader("n,msg\n1,\"{\"\"s\"\":\"\"2\"\"}\""), decode.Options{ContentType: decode.CSV}, func(line *decode.Line) error {
		for _, field := range line.Record.Fields {
			untyped = append(untyped, field.Untyped)
		}
		return nil
	})
	require.NoError(t, err)
	assert.Equal(t, []bool{false, true}, untyped)
}

func TestCSVSaysWhatItSkips(t *testing.T) {
	_, warnings, err := readAll(strings.NewReader("Report\ntime,msg\n1799056800,a\n"), decode.Options{ContentType: decode.CSV})
	require.NoError(t, err)
	assert.Equal(t, []string{`Line 1: "Report" is above the header, and is skipped as a title.`}, warnings)

	_, _, err = readAll(strings.NewReader("2027-01-04 10:00:00,info,a\n"), decode.Options{ContentType: decode.CSV})
	assert.True(t, fault.Is(err, fault.Invalid))
	assert.ErrorContains(t, err, "data and not a header")
}

func TestCSVLimits(t *testing.T) {
	long := strings.Repeat("x", decode.MaxLineBytes)
	lines := read(t, decode.CSV, "msg,n\n"+long+",1\n\"\n"+long+"\"\"\n"+long+"\",2\n"+strings.Repeat("1,", decode.MaxFields)+"1\nlast,3")
	require.Len(t, lines, 4)
	assert.Equal(t, "2 rejected: The line is longer than the limit of 4 MiB.", lines[0])
	assert.Contains(t, lines[1], "3 rejected: The line is longer than the limit of 4 MiB. Its quotes hold 3 lines")
	assert.Equal(t, "6 rejected: The line has more than the limit of 2,000 fields.", lines[2])
	assert.Equal(t, `7 "last" n="3"`, lines[3])
}
