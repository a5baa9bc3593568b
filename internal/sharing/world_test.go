package sharing_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// line is a log line as it is sent.
type line map[string]any

func (l line) String() string {
	text, _ := json.Marshal(map[string]any(l)) // it holds only plain values
	return string(text)
}

// A grant is its terms, and what they mean written out by hand: which lines, and which of their keys go.
type grant struct {
	terms   object
	matches func(line) bool
	hides   []string
}

// visible is what some grants together show of a line, or nil.
func visible(l line, grants []grant) line {
	var shown line
	for _, g := range grants {
		if g.matches != nil && !g.matches(l) {
			continue
		}
		if shown == nil {
			shown = line{}
		}
		for key, value := range l {
			if !slices.Contains(g.hides, key) {
				shown[key] = value
			}
		}
	}
	return shown
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

const worldLines = 700

// The lines lie in the hour from worldStart, and the searches cover worldRange around that.
func worldStart() time.Time { return time.Date(2020, 3, 1, 10, 0, 0, 0, time.UTC) }

const worldRange = "from=2020-03-01T09:30:00Z&to=2020-03-01T11:30:00Z"

// makeLines writes nested keys flat, so that a grant's keys can be listed. The tenant "late" has only the second half of the time.
func makeLines(r *rand.Rand) []line {
	lines := make([]line, worldLines)
	for n := range lines {
		at, burst := worldStart().Add(time.Duration(n)*5*time.Second), n > 500 && n < 560
		person := pick(r, "ada", "brook", "chen", "dürer")
		l := line{
			"timestamp": at.Format(time.RFC3339), "n": n, "tenant": pick(r, "acme", "globex", "late"),
			"service": pick(r, "pay", "pay", "search", "audit"), "hostname": pick(r, "web-1", "web-2", "vault-9"),
			"level": pick(r, "info", "info", "info", "warn", "error"), "status": pick(r, 200, 200, 404, 502),
			"message":    pick(r, fmt.Sprintf("order %d saved", n), "card declined by bank", "connection timeout", "cache miss"),
			"user.email": person + "@example.com", "user.plan": pick(r, "free", "pro"), "salary": 1000 * r.IntN(9),
		}
		if n < worldLines/2 && l["tenant"] == "late" {
			l["tenant"] = "acme"
		}
		if burst {
			l["level"], l["message"], l["user.plan"] = "error", "card declined by bank", "trial"
		}
		for _, rare := range []line{
			{"error": pick(r, "wrong passphrase for "+person, "disk full", "timeout in vault77")},
			{"err.stack": "at " + person + " größe"},
			{"User.Email": strings.ToUpper(person)},
			{"user": person},
			{"users_online": r.IntN(3)},
			{"salary": pick[any](r, "unpaid", true, []any{1, "x"}, json.Number("9007199254740993"))},
			{"original.salary": 77},
			{"original.host": "vault-0"},
			{"cards": []any{object{"number": "4111", "brand": "visa"}}},
			{"tags": []any{"beta", person}},
			{"trace_id": fmt.Sprintf("4bf92f3577b34d%02d", r.IntN(3))},
			{"client_ip": fmt.Sprintf("10.0.0.%d", r.IntN(3))},
			{"auth.api_token": "opensesame"},
			{fmt.Sprint("only_", l["service"], "_", l["tenant"]): true},
		} {
			if r.IntN(7) == 0 {
				maps.Copy(l, rare)
			}
		}
		lines[n] = l
	}
	return lines
}

type scenario struct {
	name string
	// terms aim at what the grants hide.
	terms  []string
	grants []grant
}

func scenarios() []scenario {
	user, salary := []string{"user", "user.email", "user.plan", "User.Email"}, []string{"salary", "original.salary"}
	in := func(key string, values ...any) func(line) bool {
		return func(l line) bool { return slices.Contains(values, l[key]) }
	}
	list := func(names ...string) []string { return names }
	return []scenario{
		{"some lines", lineTerms(), []grant{{
			terms:   object{"domains": list("pay", "search"), "filter": "tenant=late NOT status:404"},
			matches: func(l line) bool { return l["service"] != "audit" && l["tenant"] == "late" && l["status"] != 404 },
		}}},
		{"hidden fields", fieldTerms(), []grant{{
			terms: object{"hidden_fields": list("USER", "salary", "error", "err.stack", "cards.number", "auth.*_token", "client_ip", "trace_id")},
			hides: slices.Concat(user, salary, list("error", "err.stack", "cards", "auth.api_token", "client_ip", "trace_id")),
		}}},
		{"hidden core columns", coreTerms(), []grant{{
			terms:   object{"domains": list("pay", "audit"), "hidden_fields": list("service", "host", "level", "message")},
			matches: in("service", "pay", "audit"),
			hides:   list("service", "hostname", "original.host", "level", "message"),
		}}},
		{"three grants", list("ada", "NOT declined", "*:ada", "user.email:d*", "users_online>0", "salary:*", "cards:visa", "level>=warn", "host:*", "domain:audit"), []grant{
			{terms: object{"domains": list("pay"), "hidden_fields": list("user", "error", "hostname")}, matches: in("service", "pay"),
				hides: slices.Concat(user, list("error", "hostname", "original.host"))},
			{terms: object{"filter": "status>=404", "hidden_fields": list("salary", "level", "cards", "status")}, matches: in("status", 404, 502),
				hides: slices.Concat(salary, list("level", "cards", "status"))},
			{terms: object{"filter": "passphrase OR *lined", "hidden_fields": list("message", "domain", "tags")}, hides: list("message", "service", "tags"),
				matches: func(l line) bool {
					return strings.Contains(fmt.Sprint(l["error"]), "passphrase") || strings.Contains(fmt.Sprint(l["message"]), "declined")
				}},
		}},
	}
}

func lineTerms() []string {
	return []string{"timeout", `"card declined"`, "only_audit_acme:*", "tenant:globex", "status>=404", "domain:audit"}
}

func fieldTerms() []string {
	return []string{
		"ada", "passphrase", "vault77", "größe", `"wrong passphrase for ada"`, "*phras*", "(ada OR brook OR full)", "*:ada", "error:disk",
		"user:*", "user.email:*", `user.email="chen@example.com"`, "user.email:d*", "User.Email=ADA", "user.plan:(pro OR trial)", "users_online>0",
		"salary:*", "salary>4000", "salary:unpaid", "bool.salary:true", "salary:9007199254740993", "original.salary:77", "salry:0",
		"cards:visa", "cards:*", "tags:brook", "client_ip=10.0.0.1", "auth.api_token:*",
	}
}

func coreTerms() []string {
	return []string{
		"declined", "declin*", "NOT timeout", "*:vault*", "message:saved", `message~"order 1\\d"`, "level:error", "level>=warn", "level:*",
		"host:*", "host=vault-9", "hostname:web", "original.host:*", "domain:*", "service=pay",
	}
}

func terms() []string { return slices.Concat(lineTerms(), fieldTerms(), coreTerms()) }

func makeQuery(r *rand.Rand) string {
	term := func() string { return pick(r, "", "", "NOT ") + pick(r, terms()...) }
	return pick(r, "", "NOT ") + "(" + term() + pick(r, " ", " OR ") + term() + ")"
}
