package views

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/lookups"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/syntax"
	"github.com/logbay/logbay/models"
)

// Lookup is a lookup table's page.
type Lookup struct {
	Table lookups.Lookup
	Role  models.Role
	Asked lookups.RowsRequest
	Page  lookups.Page
	// Outcome is set after rows were sent.
	Outcome *lookups.Outcome
	Form    Form
}

// LookupsURL is the list of a team's lookup tables.
func LookupsURL(team string) string { return TeamURL(team) + "/lookups" }

// LookupURL is a lookup table's page.
func LookupURL(name string) string { return "/lookups/" + url.PathEscape(name) }

func (v Lookup) address() string { return LookupURL(v.Table.Name) }

func (v Lookup) mayEdit() bool { return v.Role != models.Viewer }

func (v Lookup) nextPage() string {
	return v.address() + "?" + url.Values{"prefix": {v.Asked.Prefix}, "cursor": {*v.Page.NextCursor}}.Encode()
}

// exampleColumn is the first that holds more than a version.
func (v Lookup) exampleColumn() string {
	if at := slices.IndexFunc(v.Table.Columns, func(column string) bool { return column != v.Table.Version }); at >= 0 {
		return v.Table.Columns[at]
	}
	return "owner"
}

func (v Lookup) exampleField() string {
	field := syntax.Field{Scope: syntax.Named, Name: query.LookupPrefix + v.Table.Name + "." + v.exampleColumn()}
	return strings.TrimSuffix(syntax.Print(syntax.Term{Field: field, Op: syntax.Exists}), ":*")
}

func (v Lookup) exampleHeader() string {
	columns := []string{v.Table.Key, v.exampleColumn(), v.Table.Version}
	return strings.TrimSuffix(strings.Join(columns, ","), ",")
}

func (v Lookup) command() string { return fmt.Sprintf("logbay lookup %s rows.csv", v.Table.Name) }
