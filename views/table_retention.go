package views

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
)

// maxLossRows bounds the domains that a confirmation lists.
const maxLossRows = 10

// TableRetention is the page on which an owner decides when lines go.
type TableRetention struct {
	Table    tables.Table
	Erasures []models.Erasure
	// Domains are those to suggest.
	Domains []string
	// Plan is set while a change that would delete lines waits for a yes.
	Plan  *tables.Plan
	Saved bool
	Form  Form
}

// RetentionURL is the address of a table's retention page.
func RetentionURL(table string) string { return TableURL(table) + "/retention" }

// domainDays is one row of the form, as typed.
type domainDays struct{ domain, days string }

// rows end in a blank one, so there is always room for one more.
func (v TableRetention) rows() (rows []domainDays) {
	if v.Form.Values == nil {
		for _, domain := range slices.Sorted(maps.Keys(v.Table.DomainRetentionDays)) {
			rows = append(rows, domainDays{domain, strconv.Itoa(v.Table.DomainRetentionDays[domain])})
		}
	}
	domains, days := v.Form.Values["domain"], v.Form.Values["domain_days"]
	for i := range min(len(domains), len(days)) {
		if domains[i] != "" || days[i] != "" {
			rows = append(rows, domainDays{domains[i], days[i]})
		}
	}
	return append(rows, domainDays{})
}

func anyRunning(erasures []models.Erasure) bool {
	return slices.ContainsFunc(erasures, func(erasure models.Erasure) bool { return erasure.State != models.ErasureDone })
}

func erasureProgress(erasure models.Erasure) string {
	switch erasure.State {
	case models.ErasureDeleting:
		return "Searches may still find some of the lines."
	case models.ErasureDone:
		return "Gone from disk, " + moment(*erasure.FinishedAt) + "."
	default:
		return "No search finds the lines. Their old files leave the disk within minutes."
	}
}

// sampleText is a line's message and then its other fields, each cut to a length that a preview has room for.
func sampleText(row record.Row) (message, fields string) {
	pairs := make([]string, len(row.Fields))
	for i, field := range row.Fields {
		pairs[i] = field.Name + "=" + field.String()
	}
	return shortName(row.Message), shortName(strings.Join(pairs, " "))
}
