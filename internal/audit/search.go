package audit

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const (
	defaultLimit = 50
	maxLimit     = 1000
)

// Request asks for entries, newest first. What is empty narrows nothing.
type Request struct {
	// Team is the team whose entries an owner asks for. Without it, an administrator asks for all.
	Team string `param:"team"`
	// Text is words and "quoted phrases" that must all begin somewhere in the entry.
	Text   string `query:"q"`
	Actor  string `query:"actor"`
	Target string `query:"target"`
	// Action is one such as table.create, or a noun such as table for all of its actions.
	Action string `query:"action"`
	From   string `query:"from"`
	To     string `query:"to"`
	// Zone is that of the entries' times, and of a From or To that names none.
	Zone   string `query:"tz"`
	Limit  int    `query:"limit"`
	Cursor string `query:"cursor"`
}

// Entry is an Event as it was recorded.
type Entry struct {
	ID   int64     `json:"id,string"`
	Time time.Time `json:"time"`
	// Actor is empty for a client who was not signed in and, with no Address either, for Logbay itself.
	Actor   string `json:"actor"`
	Address string `json:"address"`
	Team    string `json:"team"`
	Action  string `json:"action"`
	Target  string `json:"target"`
	Detail  string `json:"detail"`
}

// Page is one page of entries.
type Page struct {
	Entries []Entry `json:"entries"`
	// NextCursor is nil on the last page.
	NextCursor *string `json:"next_cursor"`
}

// Overview is what there is to search.
type Overview struct {
	// Team is the team's name as it spells it.
	Team string `json:"-"`
	// Actions are those that occur, in order.
	Actions  []string `json:"actions"`
	KeptDays int      `json:"kept_days"`
}

// Search returns one page of the entries that match req.
func (s *Service) Search(ctx context.Context, who access.Principal, req Request) (Page, error) {
	f, err := s.filter(ctx, who, req)
	if err != nil {
		return Page{}, err
	}
	limit := cmp.Or(req.Limit, defaultLimit)
	if limit < 1 || limit > maxLimit {
		return Page{}, fault.InField("limit", "The limit is 1 to %d entries. Follow next_cursor, or export, for more.", maxLimit)
	}
	entries, err := s.read(ctx, f, limit+1)
	if len(entries) <= limit {
		return Page{Entries: entries}, err
	}
	return Page{Entries: entries[:limit], NextCursor: new(strconv.FormatInt(entries[limit-1].ID, 10))}, nil
}

// Export gives write every entry that matches req, whatever its Limit, in at least one call. The export is itself recorded.
func (s *Service) Export(ctx context.Context, who access.Principal, req Request, write func([]Entry) error) error {
	const step = 5000
	f, err := s.filter(ctx, who, req)
	if err != nil {
		return err
	}
	event := Event{By: who, TeamID: f.team.ID, Action: "audit.export", Target: f.team.Name, Detail: req.describe()}
	if err := s.cfg.Meta.Write(ctx, event.Record); err != nil {
		return err
	}
	for {
		entries, err := s.read(ctx, f, step)
		if err == nil {
			err = write(entries)
		}
		if err != nil || len(entries) < step {
			return err
		}
		if _, err := s.authorize(ctx, who, req.Team); err != nil {
			return err
		}
		f.lastID = entries[step-1].ID - 1
	}
}

// Overview describes a team's entries or, with no team, all.
func (s *Service) Overview(ctx context.Context, who access.Principal, teamName string) (Overview, error) {
	team, err := s.authorize(ctx, who, teamName)
	if err != nil {
		return Overview{}, err
	}
	overview := Overview{Team: team.Name, Actions: []string{}, KeptDays: s.cfg.KeptDays}
	// DISTINCT would read every entry. This steps from each action to the next.
	err = s.cfg.Meta.Read(ctx).Raw(`WITH RECURSIVE seen(name) AS (
			SELECT min(action) FROM audit_entries
			UNION ALL SELECT (SELECT min(action) FROM audit_entries WHERE action > name) FROM seen WHERE name IS NOT NULL)
		SELECT name FROM seen WHERE name IS NOT NULL AND (? = 0 OR EXISTS (SELECT 1 FROM audit_entries WHERE action = name AND team_id = ?))`,
		team.ID, team.ID).Scan(&overview.Actions).Error
	return overview, err
}

// authorize returns the zero Team to an administrator who names none.
func (s *Service) authorize(ctx context.Context, who access.Principal, team string) (models.Team, error) {
	if team == "" {
		return models.Team{}, s.cfg.Access.AuthorizeAdmin(ctx, who)
	}
	return s.cfg.Access.AuthorizeTeam(ctx, who, access.Manage, team)
}

func (s *Service) read(ctx context.Context, f filter, limit int) ([]Entry, error) {
	var rows []struct {
		models.AuditEntry
		Team string
	}
	err := f.narrow(s.cfg.Meta.Read(ctx)).
		Select("e.*, coalesce((SELECT name FROM teams WHERE teams.id = e.team_id), '') AS team").Limit(limit).Scan(&rows).Error
	if err != nil {
		return nil, fmt.Errorf("search the audit log: %w", err)
	}
	entries := make([]Entry, len(rows))
	for i, row := range rows {
		entries[i] = Entry{
			ID: row.ID, Time: time.UnixMilli(row.CreatedAt).In(f.zone), Actor: row.Actor, Address: row.Address,
			Team: row.Team, Action: row.Action, Target: row.Target, Detail: row.Detail,
		}
	}
	return entries, nil
}
