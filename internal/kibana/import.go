// Package kibana makes boards of the dashboards in a Kibana export.
//
// A panel either shows the numbers that it did, or its report and its description say what differs, or it is skipped
// with a reason. One whose filter cannot be translated is skipped. Searches are left to esquery, and storing to dashboards.
package kibana

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

// Config is what a Service needs.
type Config struct {
	Access *access.Control
	Boards *dashboards.Service
	Search *search.Service
	// Address is the path of a board's page.
	Address func(id int64) string
	Now     func() time.Time
}

// Service imports.
type Service struct{ cfg Config }

// New returns a Service.
func New(cfg Config) *Service { return &Service{cfg} }

// Request says where an export's dashboards go.
type Request struct {
	Team string `param:"team"`
	// Map has entries such as nginx-*=web. Table stands for every other index pattern.
	Map   []string `query:"map"`
	Table string   `query:"table"`
	// DryRun only reports.
	DryRun bool `query:"dry_run"`
}

// Allow fails unless who may import into a team, as its editors may.
func (s *Service) Allow(ctx context.Context, who access.Principal, team string) error {
	_, err := s.cfg.Access.AuthorizeTeam(ctx, who, access.Write, team)
	return err
}

// Import makes a board of each dashboard, all or none.
func (s *Service) Import(ctx context.Context, who access.Principal, req Request, file io.Reader) (Report, error) {
	report := Report{Skipped: []SkippedPanel{}, Patterns: []Pattern{}, Warnings: []string{}, DryRun: req.DryRun}
	if err := s.Allow(ctx, who, req.Team); err != nil {
		return report, err
	}
	drafts, err := convert(file, req, s.cfg.Now(), &report)
	if err == nil {
		err = s.noteUnseen(ctx, who, drafts, &report)
	}
	if err == nil && !req.DryRun {
		err = s.store(ctx, who, req.Team, drafts)
	}
	for _, d := range drafts {
		report.add(d.report)
	}
	return report, err
}

// convert checks every board, and lists the index patterns in the report.
func convert(file io.Reader, req Request, now time.Time, report *Report) ([]draft, error) {
	chosen, used := map[string]string{}, map[string]string{}
	for _, entry := range req.Map {
		at := strings.LastIndex(entry, "=")
		if at < 0 {
			return nil, fault.InField("map", "Write %.60q as an index pattern and its table, such as nginx-*=web.", entry)
		}
		chosen[strings.TrimSpace(entry[:at])] = strings.TrimSpace(entry[at+1:])
	}
	e, err := readExport(file)
	if err != nil {
		return nil, err
	}
	drafts, err := converter{e, now, func(pattern string) string {
		table, mapped := chosen[pattern]
		if used[pattern] = table; !mapped {
			used[pattern] = req.Table
		}
		return used[pattern]
	}}.drafts()
	if err != nil {
		return nil, fault.InField("file", "%s", sentence(err))
	}
	patterns := slices.Sorted(maps.Keys(used))
	for _, pattern := range patterns {
		report.Patterns = append(report.Patterns, Pattern{pattern, used[pattern]})
	}
	for _, pattern := range slices.Sorted(maps.Keys(chosen)) {
		if _, known := used[pattern]; !known {
			return nil, fault.InField("map", "No panel reads the index pattern %.100q. The file has: %s.", pattern, listed(patterns))
		}
	}
	if !req.DryRun && len(used) > 0 && strings.Join(slices.Collect(maps.Values(used)), "") == "" {
		return nil, fault.InField("table", "Name the table that stands for the file's index patterns: %s.", listed(patterns))
	}
	for _, d := range drafts {
		if err := dashboards.Check(dashboards.Complete(d.spec), now); err != nil {
			return nil, fault.InField("file", "The dashboard %.80q cannot be a board. %s", d.spec.Name, fault.From(err).Message)
		}
	}
	return drafts, nil
}

// noteUnseen warns of the fields that the tables lack. Their lines may be yet to come.
func (s *Service) noteUnseen(ctx context.Context, who access.Principal, drafts []draft, report *Report) error {
	seen, unseen := map[string]map[string]bool{}, map[string][]string{}
	for _, pattern := range report.Patterns {
		if pattern.Table == "" || seen[pattern.Table] != nil {
			continue
		}
		fields, err := s.cfg.Search.Fields(ctx, who, search.Scope{Table: pattern.Table})
		if err != nil {
			return err
		}
		seen[pattern.Table] = map[string]bool{}
		for _, field := range fields {
			seen[pattern.Table][field.Name] = true
		}
	}
	for _, d := range drafts {
		for i, made := range d.made {
			for _, panel := range made {
				names := slices.Concat(fieldsOf(panel), fieldsOf(models.Panel{Query: d.spec.Query}))
				names = slices.DeleteFunc(names, func(name string) bool { return panel.Table == "" || seen[panel.Table][name] || name == "_id" })
				d.report.Panels[i].Unseen, unseen[panel.Table] = distinct(append(d.report.Panels[i].Unseen, names...)), append(unseen[panel.Table], names...)
			}
		}
	}
	for _, table := range slices.Sorted(maps.Keys(unseen)) {
		if names := distinct(unseen[table]); len(names) > 0 {
			report.Warnings = append(report.Warnings, fmt.Sprintf("No line of table %s has had these fields yet, so panels that need them are empty: %s.", table, listed(names)))
		}
	}
	return nil
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// store makes the boards, and then the links between them. If one fails, it takes back the others.
func (s *Service) store(ctx context.Context, who access.Principal, team string, drafts []draft) (err error) {
	var boards []dashboards.Board
	defer func() {
		for _, board := range boards {
			if err != nil {
				_ = s.cfg.Boards.Delete(context.WithoutCancel(ctx), who, board.ID) // the first failure is the one to tell of
			}
		}
	}()
	addresses := map[string]string{}
	for i := range drafts {
		d := &drafts[i]
		board, err := s.create(ctx, who, team, d.spec)
		if err != nil {
			return err
		}
		boards, addresses[d.kibanaID], d.report.ID, d.report.Name = append(boards, board), s.cfg.Address(board.ID), board.ID, board.Name
	}
	for _, board := range boards {
		if slices.ContainsFunc(board.Panels, func(panel models.Panel) bool { return dashboardLink().MatchString(panel.Markdown) }) {
			relink(board.Panels, func(id string) string { return addresses[id] })
			if _, err := s.cfg.Boards.Update(ctx, who, board.ID, board.Spec); err != nil {
				return err
			}
		}
	}
	return nil
}

// create numbers a name that the team already uses, so that an import never replaces a board.
func (s *Service) create(ctx context.Context, who access.Principal, team string, spec dashboards.Spec) (dashboards.Board, error) {
	spec.Team = team
	for name, number := spec.Name, 2; ; number++ {
		board, err := s.cfg.Boards.Create(ctx, who, spec)
		if !fault.Is(err, fault.Conflict) || fault.From(err).Field != "name" {
			return board, err
		}
		spec.Name = fmt.Sprintf("%.*s (%d)", dashboards.MaxName-8, name, number)
	}
}
