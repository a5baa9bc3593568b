package views

import (
	"fmt"

	"github.com/logbay/logbay/internal/kibana"
)

// KibanaImport is the page that takes an export: empty, then with a dry run's Report, then with the real one.
type KibanaImport struct {
	Team   string
	Tables []string
	// Text is the file, which a dry run's form sends again.
	Text   string
	Report kibana.Report
	Form   Form
}

// KibanaURL is the page that imports into a team.
func KibanaURL(team string) string { return TeamURL(team) + "/kibana" }

// ImportedBoardURL is the page of a board that an import made.
func ImportedBoardURL(id int64) string { return fmt.Sprint("/boards/", id) }

func (v KibanaImport) tableOptions() (options []formOption) {
	for _, table := range v.Tables {
		options = append(options, formOption{value: table, label: table})
	}
	return options
}

func (v KibanaImport) summary() string {
	verb := map[bool]string{true: "can be", false: "were"}[v.Report.DryRun]
	return fmt.Sprintf("%s of %s %s converted, %s of them with changes.",
		comma(v.Report.Converted), countOf(v.Report.Converted+len(v.Report.Skipped), "panel"), verb, comma(v.Report.Changed))
}
