package manifest

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
)

// Plan is the difference between a team and a file.
type Plan struct {
	// ID stands for these changes and this file.
	ID   string `json:"id"`
	Team string `json:"team"`
	// Changes are in the order in which they are made.
	Changes []Change `json:"changes"`
	// Notes say what is left alone, and what may not have been meant.
	Notes []string `json:"notes"`
}

// Verb is what a Change does to its object.
type Verb string

// The verbs.
const (
	Create Verb = "create"
	Update Verb = "update"
	Delete Verb = "delete"
)

// Change is one step of a Plan.
type Change struct {
	Verb    Verb     `json:"verb"`
	Kind    string   `json:"kind"`
	Name    string   `json:"name"`
	Details []string `json:"details"`
	// LinesRemoved can be found now and not afterwards. BytesRemoved is an estimate of their size on disk.
	LinesRemoved uint64 `json:"lines_removed"`
	BytesRemoved uint64 `json:"bytes_removed"`

	apply func(ctx context.Context) (warnings []string, err error)
}

// Loss says what the change removes, or is empty.
func (c Change) Loss() string {
	if c.LinesRemoved == 0 {
		return ""
	}
	return fmt.Sprintf("Removes %s, about %s.", countLines(c.LinesRemoved), humanize.Bytes(c.BytesRemoved))
}

// LinesRemoved sums those of the changes.
func (p Plan) LinesRemoved() (lines uint64) {
	for _, change := range p.Changes {
		lines += change.LinesRemoved
	}
	return lines
}

// Summary is such as "2 changes, which remove 1,200 lines".
func (p Plan) Summary() string {
	summary := english.Plural(len(p.Changes), "change", "")
	if lines := p.LinesRemoved(); lines > 0 {
		summary += ", removing " + countLines(lines)
	}
	return summary
}

func countLines(lines uint64) string {
	return humanize.Comma(int64(lines)) + " " + english.PluralWord(int(lines), "line", "")
}

// planner gathers a Plan, or the Mistakes that stand in its way.
type planner struct {
	owner
	*source
	prune           bool
	variables       map[string]string
	present, wanted File
	changes         []Change
	notes           []string
}

func (s *Service) planner(ctx context.Context, who access.Principal, req Request) (p *planner, err error) {
	p = &planner{prune: req.Prune, variables: req.Variables, changes: []Change{}, notes: []string{}}
	if _, err := s.cfg.Access.AuthorizeUser(ctx, who); err != nil {
		return nil, err
	}
	switch p.source = parse(req.Text, &p.wanted); {
	case len(p.mistakes) > 0:
	case p.wanted.Team == "":
		p.refuse("team", "Name the team that the file describes, as in \"team: payments\".")
	case req.Team != "" && !strings.EqualFold(req.Team, p.wanted.Team):
		p.refuse("team", "This file is for team %.100q, and not for %q.", p.wanted.Team, req.Team)
	default:
		p.owner, err = s.owner(ctx, who, p.wanted.Team)
		return p, err
	}
	return nil, p.err()
}

func (p *planner) plan(ctx context.Context) (plan Plan, err error) {
	if p.present, err = p.owner.present(ctx); err != nil {
		return Plan{}, err
	}
	for _, kind := range kinds() {
		if err := kind.plan(ctx, p); err != nil {
			return Plan{}, err
		}
	}
	if err := p.err(); err != nil {
		return Plan{}, err
	}
	// Lines age from one second to the next, so the ID holds only whether a change removes any.
	hash := sha256.New()
	for _, change := range p.changes {
		fmt.Fprintf(hash, "%s %s %q %q %t\n", change.Verb, change.Kind, change.Name, change.Details, change.LinesRemoved > 0)
	}
	err = json.NewEncoder(hash).Encode(p.wanted)
	return Plan{ID: hex.EncodeToString(hash.Sum(nil)[:10]), Team: p.team, Changes: p.changes, Notes: p.notes}, err
}

func (p *planner) add(change Change) {
	change.Details = append([]string{}, change.Details...)
	p.changes = append(p.changes, change)
}

// blame turns a use case's refusal of the object at path into a mistake in the file. Any other failure is returned.
func (p *planner) blame(path string, err error) error {
	if err == nil {
		return nil
	}
	cause := fault.From(err)
	if cause.Field == "" && cause.Code != fault.Invalid {
		return err
	}
	p.refuse(join(path, cause.Field), "%s", cause.Message)
	return nil
}
