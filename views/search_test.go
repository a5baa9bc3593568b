package views

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/a-h/templ"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/syntax"
)

func utcTime(t testing.TB, text string) time.Time {
	parsed, ok := record.ParseTime(text, time.UTC)
	require.True(t, ok, text)
	return parsed
}

// searchOf is a search between two times in UTC, seen at noon on 4 January 2027.
func searchOf(t testing.TB, zoneName, from, to string) Search {
	zone, err := record.ParseZone(zoneName)
	require.NoError(t, err)
	s := Search{Zone: zone, Now: utcTime(t, "2027-01-04 12:00:00")}
	s.Result.From, s.Result.To = utcTime(t, from), utcTime(t, to)
	s.Request.Scope = search.Scope{Table: "shop", From: TimeParameter(s.Result.From), To: TimeParameter(s.Result.To)}
	return s
}

func searchFinding(t testing.TB, query string, lines ...record.Record) Search {
	s := searchOf(t, "UTC", "2027-01-04 10:00:00", "2027-01-04 11:00:00")
	var err error
	s.Request.Query = query
	s.Result.Query, err = syntax.Parse(query)
	require.NoError(t, err)
	for i, line := range lines {
		s.Result.Rows = append(s.Result.Rows, record.Row{ID: uint64(i), Record: line})
	}
	return s
}

func renderedHTML(t *testing.T, component templ.Component) string {
	var html strings.Builder
	require.NoError(t, component.Render(t.Context(), &html))
	return html.String()
}

func rangeOf(t *testing.T, address string) string {
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	return parsed.Query().Get("from") + " " + parsed.Query().Get("to")
}

func TestLinksKeepTheViewAndTheNextPagePinsItsRange(t *testing.T) {
	s := searchFinding(t, "a&b")
	s.Request.From, s.Request.To, s.Request.Domains = "now-1h", "", []string{"x", "y"}
	s.Request.Zone, s.Request.Order, s.Request.Limit, s.Request.Cursor = "+05:45", "asc", 50, "this"
	s.Result.NextCursor = new("next")

	assert.Equal(t, "/tables/shop/search?cursor=this&domain=x&domain=y&from=now-1h&limit=50&order=asc&q=a%26b&tz=%2B05:45", s.URL())
	assert.Equal(t, "/tables/other/search?from=now-1h&limit=50&order=asc&q=a%26b&tz=%2B05:45", s.otherTableURL("other"))
	assert.Equal(t, "2027-01-04T10:00:00Z 2027-01-04T11:00:00Z", rangeOf(t, s.nextPageURL()))
	assert.Contains(t, s.nextPageURL(), "cursor=next&domain=x&domain=y")
}

func TestSteppingThroughTime(t *testing.T) {
	s := searchOf(t, "UTC", "2027-01-04 10:00:00", "2027-01-04 11:00:00")
	assert.Equal(t, "2027-01-04T09:00:00Z 2027-01-04T10:00:00Z", rangeOf(t, s.earlierURL()))
	assert.Equal(t, "2027-01-04T11:00:00Z 2027-01-04T12:00:00Z", rangeOf(t, s.laterURL()))
	assert.Equal(t, "2027-01-04T09:30:00Z 2027-01-04T11:30:00Z", rangeOf(t, s.zoomOutURL()))

	s.Now = utcTime(t, "2027-01-04 11:10:00")
	assert.Equal(t, "2027-01-04T09:10:00Z 2027-01-04T11:10:00Z", rangeOf(t, s.zoomOutURL()), "not into the future")

	s.Request.From, s.Request.To = "", ""
	assert.Equal(t, "now-2h ", rangeOf(t, s.zoomOutURL()), "a range that ends now goes on doing so")
	assert.Empty(t, s.laterURL())

	s = searchOf(t, "UTC", "1980-01-01 00:00:00", "2020-01-01 00:00:00")
	assert.Equal(t, "1970-01-01T00:00:00Z 1980-01-01T00:00:00Z", rangeOf(t, s.earlierURL()))
}

func TestRangesReadOnTheViewersClock(t *testing.T) {
	for _, tc := range []struct{ zone, from, to, want string }{
		{"Asia/Kathmandu", "2027-01-04 10:00:00", "2027-01-04 11:00:00", "Jan 4, 15:45 – 16:45"},
		{"Asia/Tokyo", "2027-01-04 10:00:00", "2027-01-04 16:00:30", "Jan 4, 19:00:00 – Jan 5, 01:00:30"},
		{"UTC", "2020-03-01 10:00:00.25", "2020-03-01 10:00:01", "Mar 1, 2020, 10:00:00.250 – 10:00:01.000"},
	} {
		assert.Equal(t, tc.want, searchOf(t, tc.zone, tc.from, tc.to).rangeLabel())
	}
	s := searchOf(t, "Europe/Berlin", "2027-01-04 10:00:00", "2027-01-04 11:00:00")
	for from, want := range map[string]string{"": "Last hour", "now-90m": "Last 90 minutes", "now-1h30m": "Jan 4, 11:00 – 12:00"} {
		s.Request.From, s.Request.To = from, ""
		assert.Equal(t, want, s.rangeLabel())
	}
	assert.Equal(t, "now-5m", s.timeInput("now-5m"))
	assert.Equal(t, "2027-01-04 11:00:00.5", s.timeInput("2027-01-04T10:00:00.5Z"))
	for _, repeated := range []string{"2026-10-25T00:30:00Z", "2026-10-25T01:30:00Z"} {
		typed, _ := record.ParseTime(s.timeInput(repeated), s.Zone)
		assert.Equal(t, repeated, TimeParameter(typed), "sending the form again must not move the range")
	}
}

func TestAMistakeIsMarkedWhereItStands(t *testing.T) {
	for query, want := range map[string]string{
		`连接😀 (a`:                       `连接😀 «(»a `,
		`n:[1`:                         `n:[1« »`,
		strings.Repeat("a", 100) + ")": "…" + strings.Repeat("a", 60) + "«)» ",
	} {
		_, err := syntax.Parse(query)
		s := Search{Problem: fault.From(err)}
		s.Request.Query = query
		before, at, after := s.mistake()
		assert.Equal(t, want, before+"«"+at+"»"+after)
	}
}

func TestLogTextStaysText(t *testing.T) {
	const hostile = "<script>a</script>\x1b[31m\u202egpj\x00\r\n\u009b"
	s := searchFinding(t, "script", record.Record{
		Message: hostile, Level: `"><img>`, Domain: "<img>", Host: "<img>",
		Fields: []record.Field{{Name: `"><img>`, Value: record.Text("<img>")}},
	})
	for _, component := range []templ.Component{SearchRows(s), LineDetail(Line{Search: s, Row: s.Result.Rows[0], Query: s.Result.Query})} {
		html := renderedHTML(t, component)
		assert.Contains(t, html, "&lt;<mark>script</mark>&gt;a&lt;/<mark>script</mark>&gt;‹U+001B›[31m‹U+202E›gpj‹U+0000›\n‹U+009B›")
		assert.NotContains(t, html, "<img")
		assert.NotContains(t, html, "<script")
	}
}

func TestARowShowsTheFieldsThatMatter(t *testing.T) {
	fields := []record.Field{{Name: "status", Value: record.Integer(200)}, {Name: "err.stack", Value: record.Text("socket hangup")}}
	s := searchFinding(t, "hangup", record.Record{Message: "failed", Fields: fields}, record.Record{Fields: fields})
	rows := s.layOut(s.Result.Rows)
	for i, want := range [][]string{{"  err.stack"}, {"err.stack", "  status"}} {
		var names []string
		for _, field := range rows[i].fields {
			names = append(names, field.gap+field.name)
		}
		assert.Equal(t, want, names)
	}
}

func TestTheLargestLineIsCutAndTheRestOffered(t *testing.T) {
	line := record.Record{Message: strings.Repeat("连 ", 1<<19)}
	for i := range 2000 {
		line.Fields = append(line.Fields, record.Field{Name: fmt.Sprintf("f%04d", i), Value: record.Text(strings.Repeat("x", 1000))})
	}
	s := searchFinding(t, "连", line)
	row := renderedHTML(t, SearchRows(s))
	assert.Less(t, len(row), 10_000)
	assert.Contains(t, row, "2.1 MB more")

	first, omitted := Line{Search: s, Row: s.Result.Rows[0], Brief: true}.shownFields()
	assert.Len(t, first, briefFields)
	assert.Equal(t, 2002-briefFields, omitted)
	assert.Contains(t, first[1].wholeURL, "part=text&field=message")

	all, _ := Line{Search: s, Row: s.Result.Rows[0]}.shownFields()
	require.Len(t, all, 2002)
	assert.Equal(t, 1000-rowValueBytes, all[2001].value.omitted)
}

func TestEachElementOfAShortListHasItsOwnFilter(t *testing.T) {
	s := searchFinding(t, "", record.Record{Fields: []record.Field{
		{Name: "a", Value: record.Value{Kind: record.Array, Text: `["dark green",5]`}},
		{Name: "b", Value: record.Value{Kind: record.Array, Text: `["x",{"y":1}]`}},
	}})
	fields, _ := Line{Search: s, Row: s.Result.Rows[0]}.shownFields()
	require.Len(t, fields[1].elements, 2)
	assert.Equal(t, `a="dark green"`, fields[1].elements[0].keep)
	assert.Equal(t, `a!=5`, fields[1].elements[1].drop)
	assert.Empty(t, fields[2].elements, "listing only some elements would hide the others")
}

func BenchmarkSearchView(b *testing.B) {
	var lines []record.Record
	for i := range 100 {
		line := record.Record{Level: "info", Domain: fmt.Sprint("app", i%20), Host: fmt.Sprint("web-", i), Message: "read timeout after 3000ms calling order-service for user 17"}
		for j := range 12 {
			line.Fields = append(line.Fields, record.Field{Name: fmt.Sprint("field", j), Value: record.Integer(int64(i * j))})
		}
		lines = append(lines, line)
	}
	s := searchFinding(b, "timeout level:info", lines...)
	s.Result.Histogram = &search.Histogram{}
	for start := s.Result.From; start.Before(s.Result.To); start = start.Add(time.Minute) {
		s.Result.Histogram.Buckets = append(s.Result.Histogram.Buckets, search.Bucket{
			Start: start, End: start.Add(time.Minute), Count: 6, Levels: map[string]uint64{"info": 3, "warn": 2, "error": 1},
		})
	}
	for b.Loop() {
		require.NoError(b, SearchView(s).Render(context.Background(), io.Discard))
	}
}
