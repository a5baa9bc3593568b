package usersql

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/logdb"
)

// UnknownName is the error for a name that is no field of the tables, and no alias.
type UnknownName struct {
	Fault *fault.Error
	Name  string
}

func (e *UnknownName) Error() string { return e.Fault.Error() }
func (e *UnknownName) Unwrap() error { return e.Fault }

// Explain puts ClickHouse's refusal of the statement in the user's terms. Its message goes on to quote the statement
// as it was sent, row filters and all, so only its start is shown, and only for codes whose start is about the user's own SQL.
func (s Statement) Explain(refusal logdb.Refusal) error {
	const unknownIdentifier, badRegexp = 47, 427
	start, _ := before(refusal.Message, whereabouts)
	start, unfinished := before(start, injected)
	name, offset, located := s.firstMention(start)
	if start = strings.TrimRight(strings.ToValidUTF8(Unmark(start), "\uFFFD"), " .,:;(\n"); unfinished && start != "" {
		start += " … (" + refusal.Name() + ")"
	}
	var err *fault.Error
	switch {
	case refusal.Code == unknownIdentifier && located:
		err = s.source.mistake(offset, "There is no field or column %.100s here.", Spell(name))
		if strings.HasPrefix(s.source.tokens.at(s.source.tokenAt(offset)).text, `"`) {
			err.Message += " Text goes in single quotes."
		}
		return &UnknownName{err, name}
	case refusal.Code == badRegexp: // it may be a row filter's
		return fault.InField("sql", "A regular expression in the statement is not valid. They are written as for RE2, which has no look-ahead.")
	case !isAboutUsersSQL(refusal.Code) || start == "":
		return fault.InField("sql", "ClickHouse cannot run this statement: %s.", refusal.Name())
	case located:
		return s.source.mistake(offset, "%.400s.", start)
	}
	return fault.InField("sql", "%.400s.", start)
}

const (
	// whereabouts matches the words with which a message goes on to say where it arose.
	whereabouts = `(?i:\bin (scope|query|expression|table expression)\b|\bwhile (executing|processing|reading|converting)\b)|\bWhile\b|, in |Maybe you meant`
	// injected matches the start of whatever the user did not write.
	injected = `\bSELECT\b|__table|(^|[^\w` + mark + `])(logs_|f_\w*_[0-9a-f]{10}|_(clause|strings|numbers|integers|booleans|arrays|words|class))`
)

// before is a text up to the first match of a pattern.
func before(text, pattern string) (start string, matched bool) {
	if at := regexp.MustCompile(pattern).FindStringIndex(text); at != nil {
		return text[:at[0]], true
	}
	return text, false
}

// isAboutUsersSQL holds for wrong arguments, types, names and grouping, and for values that cannot be converted.
func isAboutUsersSQL(code int) bool {
	return slices.Contains([]int{
		6, 20, 26, 27, 34, 35, 36, 38, 41, 42, 43, 44, 46, 47, 48, 50, 53, 59, 63, 69, 70, 72, 121, 122, 124, 125, 127, 128, 131, 133, 134, 135, 153, 174, 179,
		182, 184, 190, 207, 215, 258, 264, 309, 349, 352, 376, 377, 386, 403, 407, 440, 467, 475, 675, 676,
	}, code)
}

// firstMention finds the first of the user's names in a text. Of a qualified one, that is the column's.
func (s Statement) firstMention(text string) (name string, offset int, found bool) {
	for _, rest := range strings.Split(text, mark)[1:] {
		if strings.HasSuffix(strings.TrimRight(rest, "`"), ".") {
			continue
		}
		for mention, at := range s.mentions {
			if after, ok := strings.CutPrefix(rest, mention); ok && len(mention) > len(name) && (after == "" || !isWordRune(rune(after[0]))) {
				name, offset, found = mention, at, true
			}
		}
		if found {
			break
		}
	}
	return name, offset, found
}

// AtTable gives an error about one of the query's Tables the place where that is named.
func (q *Query) AtTable(name string, err error) error {
	if database, _, _ := strings.Cut(strings.ToLower(name), "."); fault.Is(err, fault.NotFound) && (database == "system" || database == "information_schema") {
		return q.source.mistake(q.places[name], "System tables such as %.60s cannot be read. Read one of your tables by its name.", name)
	}
	return q.source.place(err, q.places[name])
}

// place gives a position to an error that came from elsewhere.
func (s source) place(err error, offset int) error {
	known, ok := errors.AsType[*fault.Error](err)
	if !ok || known.Code != fault.Invalid && known.Code != fault.NotFound {
		return err
	}
	placed := *known
	placed.Field, placed.Position = "sql", s.position(offset)
	return &placed
}
