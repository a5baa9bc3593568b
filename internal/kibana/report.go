package kibana

import "github.com/logbay/logbay/models"

// Status is what became of a panel.
type Status string

// The statuses.
const (
	// Converted shows the numbers that Kibana did.
	Converted Status = "converted"
	// Changed is converted, and has a list of what differs.
	Changed Status = "changed"
	Skipped Status = "skipped"
)

// Report tells what an import made, or in a dry run would make.
type Report struct {
	Dashboards []BoardReport `json:"dashboards"`
	// Converted counts panels, and includes the Changed ones.
	Converted int            `json:"converted"`
	Changed   int            `json:"changed"`
	Skipped   []SkippedPanel `json:"skipped"`
	Patterns  []Pattern      `json:"index_patterns"`
	Warnings  []string       `json:"warnings"`
	DryRun    bool           `json:"dry_run"`
}

// BoardReport is about one dashboard. A dry run gives no ID.
type BoardReport struct {
	ID     int64         `json:"id,omitempty"`
	Name   string        `json:"name"`
	Notes  []string      `json:"notes,omitempty"`
	Panels []PanelReport `json:"panels"`
}

// PanelReport is about one of a dashboard's panels.
type PanelReport struct {
	Title string `json:"title"`
	// Type is Kibana's name for it, and Kinds are those of the panels that it became.
	Type    string             `json:"type"`
	Map     bool               `json:"map,omitempty"`
	Kinds   []models.PanelKind `json:"kinds,omitempty"`
	Status  Status             `json:"status"`
	Changes []string           `json:"changes,omitempty"`
	Reason  string             `json:"reason,omitempty"`
	// Unseen are the fields that it names and that no line of its table has had yet.
	Unseen []string `json:"unseen_fields,omitempty"`
}

// SkippedPanel is one that no board has.
type SkippedPanel struct {
	Dashboard string `json:"dashboard"`
	Title     string `json:"title"`
	Reason    string `json:"reason"`
}

// Pattern is an index pattern, and the table that stands for it. Panels that name none have the empty pattern.
type Pattern struct {
	Pattern string `json:"pattern"`
	Table   string `json:"table"`
}

func (r *Report) add(board BoardReport) {
	r.Dashboards = append(r.Dashboards, board)
	for _, panel := range board.Panels {
		switch panel.Status {
		case Skipped:
			r.Skipped = append(r.Skipped, SkippedPanel{board.Name, panel.Title, panel.Reason})
		case Changed:
			r.Changed++
			fallthrough
		default:
			r.Converted++
		}
	}
}
