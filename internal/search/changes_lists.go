package search

import (
	"github.com/logbay/logbay/internal/contrast"
	"github.com/logbay/logbay/internal/patterns"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// Change is a field's value, or a pattern, whose share of the lines differs inside the spike.
type Change struct {
	// Op is =, >=, < or exists. The last has no Value.
	Field string        `json:"field,omitempty"`
	Op    string        `json:"op,omitempty"`
	Value *record.Value `json:"value,omitempty"`
	// Pattern and Example are set in place of those.
	Pattern string `json:"pattern,omitempty"`
	Example string `json:"example,omitempty"`
	// Among is the level of the lines that the shares are of, if they are not of all lines.
	Among string `json:"among,omitempty"`
	// Inside and Outside are from 0 to 1.
	Inside  float64 `json:"inside"`
	Outside float64 `json:"outside"`
	// Score is the divergence of the inside from the outside that this accounts for, in nats for each line.
	Score float64 `json:"score"`
	// Query finds the lines, and Filter is what it adds to the request's.
	Query  string `json:"query"`
	Filter string `json:"filter"`
	// Related changed too, but only in this change's lines.
	Related []Change `json:"related,omitempty"`
}

func fieldChanges(lines []contrast.Line, limit int, search string) []Change {
	findings := contrast.Compare(lines, contrast.FieldTraits(lines), true, limit)
	return changesOf(findings, search, func(finding contrast.Finding) (Change, syntax.Node) {
		change := Change{Field: finding.Field, Op: finding.Op, Among: finding.Among}
		if finding.Op != contrast.Exists {
			change.Value = &finding.Value
		}
		if finding.Among == "" {
			return change, finding.Test()
		}
		return change, syntax.AllOf(syntax.Having(record.Level, record.Text(finding.Among)), finding.Test())
	})
}

func patternChanges(lines []contrast.Line, limit int, search string) []Change {
	messages := make([]string, len(lines))
	for i, line := range lines {
		messages[i] = line.Message
	}
	set, numbers := patterns.Find(messages)
	traits := make([]*contrast.Trait, set.Len())
	for i := range traits {
		traits[i] = &contrast.Trait{Field: record.Message}
	}
	for i, number := range numbers {
		if number != patterns.None {
			traits[number].Lines = append(traits[number].Lines, i)
		}
	}
	return changesOf(contrast.Compare(lines, traits, false, limit), search, func(finding contrast.Finding) (Change, syntax.Node) {
		line := finding.Lines[0]
		filter, _ := set.Query(numbers[line], finding.Outside == 0)
		return Change{Pattern: set.Text(numbers[line]), Example: exampleOf(messages[line])}, filter
	})
}

// changesOf leaves out what describe gives no filter for. The list is never nil.
func changesOf(findings []contrast.Finding, search string, describe func(contrast.Finding) (Change, syntax.Node)) []Change {
	changes := []Change{}
	for _, finding := range findings {
		change, filter := describe(finding)
		if filter == nil {
			continue
		}
		change.Inside, change.Outside, change.Score = finding.Inside, finding.Outside, finding.Score
		change.Filter = syntax.Print(filter)
		change.Query, change.Related = narrowedBy(search, change.Filter), changesOf(finding.Related, search, describe)
		changes = append(changes, change)
	}
	return changes
}
