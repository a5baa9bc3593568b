package e2e_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/web"
)

// rank orders the callers of the walk. Each may know all that those before it may.
type rank int

const (
	signedOut rank = iota
	stranger       // owns another team, as do the reader, the viewer and the editor
	sender         // an ingest token of the table
	reader         // has two grants, which leave out lines and fields
	viewer
	editor
	owner
	admin
)

func (r rank) String() string {
	return [...]string{"nobody", "stranger", "sender", "reader", "viewer", "editor", "owner", "admin"}[r]
}

func upTo(last rank) (ranks []rank) {
	for r := range last + 1 {
		ranks = append(ranks, r)
	}
	return ranks
}

// mark is part of everything that was planted for this rank and those above it.
func (r rank) mark() string { return r.String() + "mark" }

// probe is one way to call a route. Its texts hold names of the world, such as $table.
type probe struct {
	// may is the lowest rank that gets its way. The sender only does where it is named, or where anyone may.
	may      rank
	bySender bool
	// path defaults to the route's, with $table for :table.
	path, query, body, contentType string
	// shows is what some caller must be shown, to prove that the probe reaches anything. It defaults to any mark.
	// Changing a record, or answering differently for a name that does not exist, proves it too.
	shows string
	// refused is set where even those who may get an error.
	refused bool
	// only, if set, are the callers who try it. It is for a slow probe, where another shows who is refused.
	only []rank
	// mails is set where the change is made after the answer, and ends in a mail with a link to reset a password.
	mails bool
	// reveals says why the answer may tell whether a name exists.
	reveals string
}

func (p probe) allows(caller rank) bool {
	return caller >= p.may && (caller != sender || p.may == signedOut) || caller == sender && p.bySender
}

// TestEveryRouteKeepsEachCallerInTheirPlace sends each probe of each route as each caller, to the same planted world.
func TestEveryRouteKeepsEachCallerInTheirPlace(t *testing.T) {
	w, probes := plantWorld(t), probesByRoute()
	// Lines that were sent cannot be taken back, so the reads go first.
	for _, route := range slices.SortedStableFunc(slices.Values(web.Routes()), func(a, b web.Route) int { return cmp.Compare(turn(a), turn(b)) }) {
		key := route.Method + " " + route.Path
		t.Run(key, func(t *testing.T) {
			assert.NotEmpty(t, probes[key], "say in walk_probes_test.go who may call this route, and how")
			for _, p := range probes[key] {
				p.path = cmp.Or(p.path, strings.ReplaceAll(route.Path, ":", "$"))
				proven := false
				for _, caller := range upTo(admin) {
					if p.only == nil || slices.Contains(p.only, caller) {
						proven = w.try(t, route.Method, p, caller, proven) || proven
					}
				}
				assert.True(t, proven, "%+v could never fail: it changed nothing, and showed nobody anything", p)
			}
		})
		delete(probes, key)
	}
	assert.Empty(t, slices.Collect(maps.Keys(probes)), "these routes are gone")
}

func turn(route web.Route) int {
	if route.Method == http.MethodGet {
		return 0
	}
	return 1
}

// try checks what one caller sees and changes, and reports whether that proves the probe.
func (w *world) try(t *testing.T, method string, p probe, caller rank, proven bool) bool {
	what := fmt.Sprintf("%s?%s %.200s as %s", p.path, p.query, p.body, caller)
	got := w.send(t, method, p, caller, nil)
	for waiting := p.mails; waiting; {
		waiting = !strings.Contains(w.post.Next(t).Text, "/reset-password")
	}
	changed := w.records.restore(t)

	turnedAway := got.status >= 400 || caller == signedOut && strings.HasPrefix(got.header.Get("Location"), "/login")
	switch {
	case got.status >= 500:
		t.Errorf("%s: status %d", what, got.status)
	case !p.allows(caller) && !turnedAway:
		t.Errorf("%s: not refused, but answered with %d", what, got.status)
	case p.allows(caller) && got.status >= 400 && !p.refused:
		t.Errorf("%s: refused with %d: %s", what, got.status, gist(got.body))
	}
	if !p.allows(caller) || p.refused || method == http.MethodGet {
		assert.Empty(t, changed, "%s: changed these records", what)
	}
	seen := strings.ToLower(got.body)
	for _, secret := range w.keptFrom(caller) {
		if at := strings.Index(seen, strings.ToLower(secret)); at >= 0 {
			t.Errorf("%s: shows %s in …%s…", what, secret, seen[max(0, at-150):min(len(seen), at+100)])
		}
	}

	// What the caller may not know of must answer as if it did not exist, in every word and count.
	unknown := func(n name) bool { return n.knownTo > caller }
	if p.reveals == "" && (len(changed) == 0 || p.mails) && w.uses(p, unknown) {
		twin := w.send(t, method, p, caller, unknown)
		w.records.restore(t)
		if differs := difference(got.body, twin.body); differs != "" {
			t.Errorf("%s: tells that a name exists: %s", what, differs)
		}
	}
	switch {
	case proven || !p.allows(caller):
		return false
	case len(changed) > 0 || regexp.MustCompile(cmp.Or(p.shows, "(sender|reader|viewer|owner|admin)mark")).MatchString(got.body):
		return true
	}
	guessed := func(n name) bool { return n.knownTo > p.may }
	defer w.records.restore(t)
	return w.uses(p, guessed) && difference(w.send(t, method, p, caller, guessed).body, got.body) != ""
}

func (w *world) uses(p probe, which func(name) bool) bool {
	return slices.ContainsFunc(placeholder().FindAllString(p.path+" "+p.query+" "+p.body, -1), func(key string) bool { return which(w.names[key]) })
}

func placeholder() *regexp.Regexp { return regexp.MustCompile(`\$[a-zA-Z]+`) }

// send swaps the absent names for ones that do not exist. The answer's body holds its status and headers too.
// The names that the caller sent are turned back into placeholders.
func (w *world) send(t *testing.T, method string, p probe, caller rank, absent func(name) bool) answer {
	var echoes []string
	fill := func(text string) string {
		return placeholder().ReplaceAllStringFunc(text, func(key string) string {
			n := w.name(t, key, caller)
			if absent != nil && absent(n) {
				n.text = n.absent()
			}
			echoes = append(echoes, n.text, key, url.QueryEscape(n.text), key, url.QueryEscape(url.QueryEscape(n.text)), key)
			return n.text
		})
	}
	as := w.callers[caller]
	as.t = t
	got := as.call(method, fill(p.path+"?"+p.query), fill(p.body), "Content-Type", cmp.Or(p.contentType, "application/x-www-form-urlencoded"))
	got.header.Del("Date")
	got.header.Del("Content-Length")
	got.body = strings.NewReplacer(echoes...).Replace(fmt.Sprintln(got.status, got.header) + got.body)
	return got
}

// difference is empty if two answers differ in no more than any two would.
func difference(a, b string) string {
	if a != b {
		// The second twin may be answered from what the first left in the cache.
		fleeting := regexp.MustCompile(`"elapsed_ms":[\d.]+|"cached":\w+|[\d.,]+ m?s\b|-\d{8}-\d{6}\.|\d\d:\d\d</code>|(?m:^id: .*$)`)
		a, b = fleeting.ReplaceAllString(a, ""), fleeting.ReplaceAllString(b, "")
	}
	if a == b {
		return ""
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return fmt.Sprintf("after …%s\n  %.200s\nagainst\n  %.200s", a[max(0, same-100):same], a[same:], b[same:])
}

// gist is the error of a page, or the start of any other answer.
func gist(body string) string {
	if at := regexp.MustCompile(`role="alert"|<h1|"detail"`).FindAllStringIndex(body, -1); at != nil {
		body = body[at[len(at)-1][0]:]
	}
	return body[:min(len(body), 400)]
}
