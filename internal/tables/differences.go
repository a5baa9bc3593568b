package tables

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/logbay/logbay/internal/catalog"
	"github.com/logbay/logbay/models"
)

// differences says in words what sets two definitions apart, for previews and the audit log.
func differences(from, to catalog.Definition) []string {
	changes := []string{}
	compare := func(what, before, after string) {
		if before != after {
			changes = append(changes, fmt.Sprintf("%s: %s → %s", what, before, after))
		}
	}
	compare("retention", days(from.Settings.RetentionDays), days(to.Settings.RetentionDays))
	for _, domain := range keysOfBoth(from.Settings.DomainRetentionDays, to.Settings.DomainRetentionDays) {
		compare(fmt.Sprintf("retention of %q", domain), ownDays(from.Settings, domain), ownDays(to.Settings, domain))
	}
	compare("time zone", cmp.Or(from.Settings.TimeZone, "UTC"), cmp.Or(to.Settings.TimeZone, "UTC"))
	compare("search fields", namesOrDefault(from.Settings.SearchFields), namesOrDefault(to.Settings.SearchFields))
	for _, column := range keysOfBoth(from.Settings.CoreKeys, to.Settings.CoreKeys) {
		compare("keys of "+column, namesOrDefault(from.Settings.CoreKeys[column]), namesOrDefault(to.Settings.CoreKeys[column]))
	}
	compare("time rounding", Rounding(from.Settings), Rounding(to.Settings))
	compare("sampled charts", Sampling(from.Settings), Sampling(to.Settings))
	if !to.Settings.SampledCharts {
		compare("threshold of sampling", threshold(from.Settings), threshold(to.Settings))
	}
	return append(changes, schemaDifferences(from.Schema, to.Schema)...)
}

func schemaDifferences(from, to models.Schema) (changes []string) {
	for _, column := range to.Columns {
		switch was, declared := typeOf(from, column.Name); {
		case !declared:
			changes = append(changes, fmt.Sprintf("add column %q (%s)", column.Name, column.Type))
		case was != column.Type:
			changes = append(changes, fmt.Sprintf("column %q: %s → %s", column.Name, was, column.Type))
		}
	}
	for _, column := range from.Columns {
		if _, kept := typeOf(to, column.Name); !kept {
			changes = append(changes, fmt.Sprintf("drop column %q", column.Name))
		}
	}
	if !slices.Equal(from.OrderBy, to.OrderBy) {
		changes = append(changes, fmt.Sprintf("ORDER BY: %s → %s", listOf(from.OrderBy), listOf(to.OrderBy)))
	}
	for _, index := range to.Indexes {
		if !slices.Contains(from.Indexes, index) {
			changes = append(changes, fmt.Sprintf("add %s index on %q", index.Type, index.Column))
		}
	}
	for _, index := range from.Indexes {
		if !slices.Contains(to.Indexes, index) {
			changes = append(changes, fmt.Sprintf("drop %s index on %q", index.Type, index.Column))
		}
	}
	return changes
}

func keysOfBoth[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func days(count int) string {
	switch count {
	case 0:
		return "for ever"
	case 1:
		return "1 day"
	}
	return fmt.Sprintf("%d days", count)
}

func ownDays(settings models.TableSettings, domain string) string {
	if count, own := settings.DomainRetentionDays[domain]; own {
		return days(count)
	}
	return "as the table"
}

func namesOrDefault(names []string) string {
	return cmp.Or(strings.Join(names, ", "), "the default")
}
