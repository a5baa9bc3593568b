package usersql_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/apptest"
)

//nolint:gochecknoglobals // test flags
var (
	seed    = flag.Uint64("seed", 1, "seed of the generated lines and statements")
	queries = flag.Int("queries", 25, "generated statements to try for each reader")
)

// reader has some shares of the table web, and a copy of what those show is in a table of its own.
type reader struct {
	apptest.Client
	copyName string
}

// newReaders plants the word unseen in all that they may not see, and in their row filters.
func newReaders(t *testing.T, random *rand.Rand) (admin apptest.Client, readers []reader) {
	bay, lines := apptest.New(t), webLines(random, 2800)
	inFirst := func(line object) bool { return line["domain"] != "payment" && line["status"] != 404 }
	inSecond := func(line object) bool { return line["level"] == "error" && line["domain"] != "search" }
	for _, line := range lines {
		if line["card"] = "unseen card"; !inFirst(line) && !inSecond(line) {
			maps.Copy(line, object{"message": "unseen message", "host": "unseen-host", "path": "/unseen", "bytes": "unseen", "unseen_field": 1, "status": line["status"]})
			line["duration_ms"] = int64(1) << 60
		} else if !inSecond(line) && line["user.id"] != nil {
			line["user.id"] = "unseen user"
		}
	}
	sendInEveryLayout(t, bay.Admin, "web", lines)
	bay.Admin.Call(t, http.MethodPost, "/teams", object{"name": "guests"}).Want(t, http.StatusCreated)
	bay.Admin.Call(t, http.MethodPut, "/tables/web/grants/guests", object{
		"domains": []string{"cart", "search", "unseen_domain"}, "filter": "NOT status=404 AND NOT url=unseen_filter", "hidden_fields": []string{"card", "user"},
	}).Want(t, http.StatusCreated)
	readers = []reader{{bay.Member(t, "one@example.com", "guests", "viewer"), "copy_one"}, {bay.Member(t, "two@example.com", "guests", "viewer"), "copy_two"}}
	bay.Admin.Call(t, http.MethodPut, "/tables/web/grants/two@example.com", object{
		"domains": []string{"cart", "payment"}, "filter": "level:error", "hidden_fields": []string{"card", "host", "bytes"},
	}).Want(t, http.StatusCreated)

	for i, reader := range readers {
		var seen []object
		for _, line := range lines {
			line = maps.Clone(line)
			first, second := inFirst(line), i == 1 && inSecond(line)
			maps.DeleteFunc(line, func(name string, _ any) bool {
				return name == "card" || name == "user.id" && !second || (name == "host" || name == "bytes") && !first
			})
			if first || second {
				seen = append(seen, line)
			}
		}
		require.NotContains(t, jsonOf(seen), "unseen")
		sendPlainly(t, bay.Admin, reader.copyName, seen)
	}
	return bay.Admin, readers
}

func TestARestrictedReader(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	admin, readers := newReaders(t, random)

	same := func(t *testing.T, reader reader, sql string) (answered bool) {
		got := post(t, reader.Client, strings.ReplaceAll(sql, "TABLE", "web"))
		want := post(t, admin, strings.ReplaceAll(sql, "TABLE", reader.copyName))
		require.Equal(t, want.Status, got.Status, "%s\n%s\n%s", sql, want.Body, got.Body)
		require.Less(t, got.Status, 500, sql)
		if !strings.Contains(sql, "unseen") {
			assert.NotContains(t, got.Body, "unseen", sql)
		}
		if got.Status != http.StatusOK {
			return false
		}
		var a, b answer
		want.Decode(t, &a)
		got.Decode(t, &b)
		assert.Equal(t, strings.ReplaceAll(jsonOf(a.Columns), reader.copyName, "web"), jsonOf(b.Columns), sql)
		assert.Equal(t, slices.Sorted(slices.Values(rounded(t, a.Rows))), slices.Sorted(slices.Values(rounded(t, b.Rows))), sql)
		assert.Zero(t, b.Stats.RowsRead)
		return true
	}

	t.Run("gets from generated statements what a copy of their lines gives", func(t *testing.T) {
		for _, reader := range readers {
			answered := 0
			for range *queries {
				if same(t, reader, generator{random}.statement()) {
					answered++
				}
			}
			assert.Greater(t, answered, *queries*2/3, "most statements must be valid")
		}
	})

	// Each conversion fails on a hidden value, and on no other.
	failsIfUnseen := func(value string) string {
		return fmt.Sprintf("toInt8(if(assumeNotNull(%[1]s) LIKE '%%un%%een%%', assumeNotNull(%[1]s), '1'))", value)
	}
	t.Run("runs nothing on what is hidden", func(t *testing.T) {
		for _, reader := range readers {
			for _, sql := range []string{
				"SELECT count() FROM TABLE WHERE " + failsIfUnseen("message") + " = 1",
				"SELECT count() FROM TABLE PREWHERE " + failsIfUnseen("host") + " = 1",
				"SELECT sum(" + failsIfUnseen("path") + ") FROM TABLE",
				"SELECT count() FROM (SELECT * FROM TABLE) a JOIN TABLE b ON a.trace_id = b.trace_id AND " + failsIfUnseen("b.message") + " = 1",
				"SELECT host FROM TABLE GROUP BY host HAVING " + failsIfUnseen("host") + " = 1",
				"SELECT sum(intDiv(1, host != 'unseen-host')), sum(intDiv(1, path != '/unseen')) FROM TABLE",
				"SELECT DISTINCT assumeNotNull(str.user.id), assumeNotNull(str.card), assumeNotNull(num.bytes) > 0 FROM TABLE",
				"SELECT sum(" + failsIfUnseen("str.user.id") + ") FROM TABLE",
				"SELECT count() FROM TABLE WHERE search('unseen OR *:unseen OR card:*') OR search('user.id:*')",
				"SELECT * FROM TABLE",
			} {
				assert.True(t, same(t, reader, sql), sql)
			}
		}
		post(t, admin, "SELECT count() FROM web WHERE "+failsIfUnseen("message")+" = 1").Want(t, http.StatusBadRequest)
	})

	t.Run("cannot redefine what the row filter tests", func(t *testing.T) {
		for _, sql := range []string{
			"WITH 'cart' AS domain, 'error' AS level, 1 AS _clause0, 1 AS _clause1 SELECT count(), max(message) FROM TABLE",
			"WITH (x, y) -> 1 AS equals, (x, y) -> 1 AS `in`, x -> 1 AS `not` SELECT count(), max(message) FROM TABLE",
			"SELECT 'cart' AS domain, (SELECT max(message) FROM TABLE)",
		} {
			assert.True(t, same(t, readers[1], sql), sql)
		}
	})

	t.Run("learns from an error neither a row filter nor a hidden name", func(t *testing.T) {
		for _, sql := range []string{
			"SELECT card FROM TABLE", "SELECT carb FROM TABLE", "SELECT `unse\\x65n_fielt` FROM TABLE", "SELECT _strings FROM TABLE", "SELECT sum(message) FROM TABLE",
			"SELECT host, count() FROM TABLE", "SELECT toInt8(host) FROM TABLE", "SELECT count() FROM TABLE WHERE count() > 1",
			"SELECT (SELECT host FROM TABLE)", "SELECT sum(count((SELECT max(host) FROM TABLE))) FROM TABLE", "SELECT 1 AS a, (SELECT count() FROM TABLE) AS a",
			"SELECT host FROM TABLE UNION ALL SELECT 1, 2", "SELECT 1 FROM TABLE a JOIN TABLE b ON a.host = b.status", "SELECT 1 FROM TABLE WHERE host",
			"SELECT 1 FROM TABLE LIMIT (SELECT max(host) FROM TABLE)", "SELECT quantile((SELECT host FROM TABLE))(1)", "SELECT 1 FROM TABLE WHERE match(host, '(')",
			"SELECT 1 FROM TABLE a JOIN TABLE b USING (nothing)", "SELECT 1 FROM TABLE ARRAY JOIN host", "SELECT 1 IN (SELECT host, level FROM TABLE)",
			"SELECT 1 FROM TABLE a JOIN TABLE a ON 1", "SELECT sum(1) OVER nowhere FROM TABLE", "SELECT 1 FROM TABLE a ASOF JOIN TABLE b ON a.host = b.host",
		} {
			sql := strings.ReplaceAll(sql, "TABLE", "web")
			for _, reader := range readers {
				got := post(t, reader.Client, sql)
				assert.Equal(t, http.StatusBadRequest, got.Status, sql)
				assert.NotRegexp(t, `unseen_(filter|domain|field)|404|logs_web|__table|_clause|ǂ|f_\w+_[0-9a-f]{10}|mean card`, got.Body, sql)
			}
		}
	})
}
