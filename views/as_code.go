package views

import (
	"strings"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/manifest"
)

// AsCode is a team's file, and what came of sending it.
type AsCode struct {
	Team, Text string
	// Empty is set for a team that has no table.
	Empty, Prune bool

	// Plan has an ID once there is one to show.
	Plan     manifest.Plan
	Applied  bool
	Mistakes manifest.Mistakes
	Problem  *fault.Error
}

func (a AsCode) address() string { return TeamURL(a.Team) + "/as-code" }

func (a AsCode) rows() int { return min(max(strings.Count(a.Text, "\n")+3, 14), 40) }

// line quotes the file, because a text area has no line numbers.
func (a AsCode) line(number int) string {
	if lines := strings.SplitN(a.Text, "\n", number+1); number <= len(lines) {
		return strings.TrimSpace(lines[number-1])
	}
	return ""
}

func (a AsCode) commands() string {
	return "logbay get --team " + a.Team + " \\\n  > logbay.yaml\nlogbay apply logbay.yaml"
}

const exampleTable = `tables:
  - name: checkout
    retention_days: 30
    domain_retention_days:
      audit: 365
    columns:
      - name: status
        type: int
    grants:
      - grantee: support
        filter: level:error
        hidden_fields: [email]
    size_cap: 50 GB`
