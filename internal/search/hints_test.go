package search_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/search"
)

// hintsFor sums up each hint in a line, once it has followed the hint's links and found the promised number of lines.
func hintsFor(t *testing.T, client apptest.Client, asked url.Values) (summaries []string, messages string) {
	t.Helper()
	total := func(changes ...string) uint64 {
		linked, _ := url.ParseQuery(asked.Encode())
		for i := 0; i < len(changes); i += 2 {
			linked.Set(changes[i], changes[i+1])
		}
		var page apptest.Page
		client.Call(t, http.MethodGet, "/search?"+linked.Encode(), nil).Want(t, http.StatusOK).Decode(t, &page)
		return uint64(page.Total)
	}
	var answer search.Hints
	client.Call(t, http.MethodGet, "/hints?"+asked.Encode(), nil).Want(t, http.StatusOK).Decode(t, &answer)
	require.NotNil(t, answer.Hints)
	for _, hint := range answer.Hints {
		summary, changes := hint.Kind, []string{}
		if hint.Query != nil {
			summary, changes = summary+" «"+*hint.Query+"»", append(changes, "q", *hint.Query)
		}
		if hint.From != "" {
			changes = append(changes, "from", hint.From, "to", hint.To)
		}
		if hint.AllDomains {
			changes = append(changes, "domain", "")
		}
		if hint.AnyArrival {
			changes = append(changes, "arrived_from", "", "arrived_to", "")
		}
		if hint.Count != nil {
			summary += fmt.Sprint(" ", *hint.Count)
			assert.Equal(t, total(changes...), *hint.Count, summary)
		}
		for _, field := range hint.Fields {
			summary += fmt.Sprint(" ", field.Name, "=", field.Count)
			assert.Equal(t, total("q", field.Query), field.Count, field.Query)
		}
		summaries, messages = append(summaries, summary), messages+hint.Message+"\n"
	}
	return summaries, messages
}

func TestHints(t *testing.T) {
	admin := apptest.New(t).Admin
	line := func(age time.Duration, rest string) string {
		return fmt.Sprintf(`{"ts":%d,%s}`, time.Now().Add(-age).UnixMilli(), rest)
	}
	for _, table := range []string{"logs", "ahead", "unused", "prose"} {
		admin.CreateTable(t, table, nil)
	}
	admin.Ingest(t, "logs", append(generate(50, func(int) string { return line(time.Minute, `"msg":"served","path":"/orders"`) }),
		line(9*time.Minute, `"msg":"queued","queue":"orders","user":"bob"`),
		line(8*time.Minute, `"msg":"orders saved","level":"info","domain":"cart","host":"Web-1","http":{"status":200}`),
		line(7*time.Minute, `"msg":"ConnectionTimeout: refused by peer","level":"error","domain":"pay","host":"db-1","trace":"abc123"`),
		line(5*time.Hour, `"msg":"deadlock","job":"nightly"`), line(3*time.Hour, `"msg":"deadlock"`),
	)...)
	admin.Ingest(t, "ahead", line(-330*time.Minute, `"msg":"early"`), line(time.Minute, `"msg":"punctual"`))
	admin.Ingest(t, "prose", line(time.Minute, `"msg":"user not found: 42"`), line(time.Minute, `"msg":"user saved"`))

	for _, c := range []struct {
		asked string
		want  []string
		says  string
	}{
		{`q=saved`, nil, ""},
		{`q=orders`, []string{`other_fields «*:orders NOT orders» 51 path=50 queue=1`}, "51 more lines have “orders” in other fields: “path”, “queue”."},
		{`q=abc123`, []string{`other_fields «*:abc123» 1 trace=1`}, "1 line has “abc123” in the field “trace”."},
		{`q=queued bob`, []string{`other_fields «*:queued *:bob» 1 user=1`, `term «queued» 1`}, ""},
		{`q=host:bob`, []string{`other_fields «*:bob» 1 user=1`}, ""},
		{`q=timeout peer`, []string{`inside_words «*timeout* peer» 1`, `term «peer» 1`}, "only inside longer words"},
		{`q=levle:error`, []string{`misspelt_field «level:error» 1`}, "Did you mean “level”?"},
		{`q=status=200 hots:web`, []string{`misspelt_field «http.status=200 host:web» 1`}, ""},
		{`q=saved -levle:debug`, []string{`misspelt_field «saved NOT level:debug» 1`}, ""},
		{`q=ConnectionTimeout: refused`, []string{`unknown_field «"ConnectionTimeout: refused"» 1`}, ""},
		{`q=host=web-1`, []string{`letter_case «host=Web-1» 1`}, ""},
		{`q=host=WEB-*`, []string{`letter_case «host~"(?i)^WEB-(?s:.*)$"» 1`}, ""},
		{`q=host=db`, []string{`part_of_value «host:db» 1`}, ""},
		{`q="peer refused"`, []string{`words_apart «peer refused» 1`}, ""},
		{`q=refused level:error http.status>=500`, []string{`term «refused level:error» 1`}, "“http.status>=500” leaves none"},
		{`q=refused&domain=cart`, []string{`other_domains 1`}, "“pay”"},
		{`q=deadlock`, []string{`outside_range 2`}, "2 lines match before this range"},
		{`q=deadlock&from=now-270m&to=now-4h`, []string{`outside_range 1`, `outside_range 1`}, "after this range"},
		{`q=night`, []string{`wider «*:*night*» 1`}, ""},
		{`q=nowhere`, []string{`no_match «» 53`}, "No line matches at any other time"},
		{`q=nowhere&from=now-9h&to=now-8h`, []string{`no_match «» 55`}, "even without the query"},
		{`table=ahead&q=early`, []string{`future 1`}, "about 5h30m ahead, which means a wrong time zone"},
		{`table=ahead`, []string{`future 1`}, ""},
		{`table=prose&q=user not found`, []string{`sentence «"user not found"» 1`}, "are operators"},
		{`table=prose&q=user NOT found`, nil, ""},
		{`table=unused`, []string{`empty_table`}, ""},
		{`table=*&q=abc123`, []string{`other_fields «*:abc123» 1 trace=1`}, ""},
	} {
		t.Run(c.asked, func(t *testing.T) {
			asked := url.Values{"table": {"logs"}}
			for pair := range strings.SplitSeq(c.asked, "&") {
				name, value, _ := strings.Cut(pair, "=")
				asked.Set(name, value)
			}
			got, messages := hintsFor(t, admin, asked)
			assert.Equal(t, c.want, got)
			assert.Contains(t, messages, c.says)
		})
	}
	admin.Get(t, "logs", "hints", "q", "(a").Want(t, http.StatusBadRequest)
}
