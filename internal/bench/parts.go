package bench

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// part is one thing that a run can measure. It writes its own tables to the run's report.
type part struct {
	name    string
	measure func(*run, context.Context) error
	// apart is for a part that starts servers of its own. The others share the loaded table.
	apart bool
}

// parts are in the order in which they run. Those that write to the table come after disk.
func parts() []part {
	return []part{
		{name: "ingest", measure: func(*run, context.Context) error { return nil }}, // loading the table measures it
		{name: "search", measure: (*run).measureSearches},
		{name: "board", measure: (*run).measureBoard},
		{name: "disk", measure: (*run).measureDisk},
		{name: "width", measure: (*run).measureWidth},
		{name: "users", measure: (*run).measureUsers},
		{name: "cache", measure: (*run).measureCache},
		{name: "growth", measure: (*run).measureGrowth, apart: true},
		{name: "protocols", measure: (*run).measureProtocols, apart: true},
		{name: "alerts", measure: (*run).measureAlerts, apart: true},
	}
}

// PartNames lists what Options.Only can hold.
func PartNames() string {
	var names []string
	for _, p := range parts() {
		names = append(names, p.name)
	}
	return strings.Join(names, ", ")
}

func chooseParts(names []string) (shared, apart []part, err error) {
	for _, name := range names {
		if !slices.ContainsFunc(parts(), func(p part) bool { return p.name == name }) {
			return nil, nil, fmt.Errorf("--only has no part %q; the parts are %s", name, PartNames())
		}
	}
	for _, p := range parts() {
		switch chosen := slices.Contains(names, p.name); {
		case chosen && p.apart:
			apart = append(apart, p)
		case chosen:
			shared = append(shared, p)
		}
	}
	return shared, apart, nil
}
