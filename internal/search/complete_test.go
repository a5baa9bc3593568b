package search_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/search"
)

// completeAt asks about text in which ‸ is the caret, and lists the query that each suggestion would make.
func completeAt(t *testing.T, client apptest.Client, table, marked string, parameters ...string) (queries []string, answer search.Completion) {
	t.Helper()
	before, after, _ := strings.Cut(marked, "‸")
	parameters = append(parameters, "q", before+after, "at", strconv.Itoa(utf8.RuneCountInString(before)))
	client.Get(t, table, "complete", parameters...).Want(t, http.StatusOK).Decode(t, &answer)
	text := []rune(before + after)
	for _, suggestion := range answer.Suggestions {
		queries = append(queries, strings.TrimSpace(string(text[:suggestion.Start])+suggestion.Text+string(text[suggestion.End:])))
	}
	return queries, answer
}

func TestCompletion(t *testing.T) {
	admin := apptest.New(t).Admin
	admin.CreateTable(t, "logs", nil)
	admin.Ingest(t, "logs",
		`{"msg":"paid 😀","level":"info","service":"pay","host":"Web-1","http":{"status":200},"agent":"Mac OS \"X\"","tags":["red","blue"],"code":7}`,
		`{"msg":"paid","level":"info","service":"pay","host":"Web-1","http":{"status":200},"tags":["blue"],"cached":true,"code":"7"}`,
		`{"msg":"timeout","level":"error","service":"cart","host":"web-2","http":{"status":502},"user name":"or","path":"/api/orders"}`,
	)

	t.Run("suggestions", func(t *testing.T) {
		for marked, want := range map[string][]string{
			`LEV‸`:                 {`level:`},
			`😀 -stat‸ x`:           {`😀 -http.status: x`},
			`use‸`:                 {`"user name":`},
			`timest‸`:              {`timestamp>=`},
			`hos‸x=a`:              {`host=a`},
			`_exists_:cac‸`:        {`_exists_:cached`},
			`cached‸`:              {`cached:`, `cached!=`, `cached:*`},
			`http.status‸`:         {`http.status:`, `http.status!=`, `http.status>=`, `http.status>`, `http.status<=`, `http.status<`, `http.status:*`},
			`host!‸`:               {`host!=`},
			`cached:‸`:             {`cached:true`, `cached!=`, `cached:*`},
			`paid o‸`:              {`paid OR`},
			`host=WE‸`:             {`host=Web-1`, `host=web-2`},
			`timeout host=w‸`:      {`timeout host=web-2`},
			`host=w‸ timeout`:      {`host=web-2 timeout`},
			`timeout OR host=w‸`:   {`timeout OR host=Web-1`, `timeout OR host=web-2`},
			`timestamp>x host=w‸`:  {`timestamp>x host=Web-1`, `timestamp>x host=web-2`},
			`agent:"mac o‸`:        {`agent:"Mac OS \"X\""`},
			`path:ord‸`:            {`path:"/api/orders"`},
			`http.status>=5‸`:      {`http.status>=502`},
			`"user name":o‸`:       {`"user name":"or"`},
			`tags:B‸`:              {`tags:blue`},
			`level:(info OR e‸) x`: nil,
			`level:(info OR e‸)`:   {`level:(info OR error)`},
			`nosuch:‸`:             nil,
		} {
			got, answer := completeAt(t, admin, "logs", marked)
			assert.Equal(t, want, got, marked)
			assert.False(t, answer.Partial, marked)
		}
	})

	t.Run("a value's count is what it finds", func(t *testing.T) {
		for _, field := range []string{"host", "level", "tags", "code", "agent", "message", "http.status", `"user name"`} {
			queries, answer := completeAt(t, admin, "logs", field+"=‸")
			require.Equal(t, "value", answer.Suggestions[0].Kind, field)
			for i, suggestion := range answer.Suggestions {
				if suggestion.Kind == "value" {
					assert.EqualValues(t, admin.Search(t, "logs", queries[i]).Total, suggestion.Count, queries[i])
				}
			}
		}
	})

	t.Run("types, domains and several tables", func(t *testing.T) {
		_, answer := completeAt(t, admin, "logs", "cod‸")
		assert.Equal(t, []string{"number", "string"}, answer.Suggestions[0].Types)
		got, _ := completeAt(t, admin, "logs", "host=w‸", "domain", "cart")
		assert.Equal(t, []string{"host=web-2"}, got)
		admin.CreateTable(t, "more", nil)
		admin.Ingest(t, "more", `{"host":"web-9"}`)
		assert.Contains(t, admin.Call(t, http.MethodGet, "/complete?table=*&q=host:w", nil).Want(t, http.StatusOK).Body, "web-9")
	})

	t.Run("a caret outside the text is refused", func(t *testing.T) {
		for _, at := range []string{"-1", "3", "x"} {
			admin.Get(t, "logs", "complete", "q", "连接", "at", at).Want(t, http.StatusBadRequest)
		}
	})

	t.Run("many names and values", func(t *testing.T) {
		const count = 100_000
		admin.CreateTable(t, "wide", nil)
		start := time.Now().Add(-count * time.Second).Unix()
		admin.Ingest(t, "wide", generate(count, func(i int) string { return fmt.Sprintf(`{"ts":%d,"id":"u%d","key_%d":1}`, start+int64(i), i, i) })...)
		got, _ := completeAt(t, admin, "wide", "key_9876‸5")
		assert.Equal(t, []string{"key_9876:", "key_98760:"}, got[:2])
		got, answer := completeAt(t, admin, "wide", "id=U‸")
		assert.Len(t, got, 20)
		assert.True(t, answer.Partial)
		assert.Greater(t, answer.Since.Unix(), start)
	})
}
