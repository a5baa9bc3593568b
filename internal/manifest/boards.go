package manifest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/dashboards"
	"github.com/logbay/logbay/models"
)

const boardsKey = "dashboards"

// Board is a dashboard. A panel that has no id or no grid is given them.
type Board struct {
	dashboards.Spec `yaml:",inline"`

	// id is that of a board that exists.
	id int64
}

func (b Board) key() string { return foldName(strings.TrimSpace(b.Name)) }

func readBoards(ctx context.Context, o owner, file *File) error {
	boards, err := o.Boards.List(ctx, o.who, o.team)
	for _, board := range boards {
		file.Boards = append(file.Boards, Board{board.Spec, board.ID})
	}
	return err
}

func planBoards(ctx context.Context, p *planner) error {
	present, listed := map[string]Board{}, map[string]int{}
	for _, board := range p.present.Boards {
		present[board.key()] = board
	}
	for i, board := range p.wanted.Boards {
		path := item(boardsKey, i)
		if line := listed[board.key()]; line != 0 && board.key() != "" {
			p.refuse(join(path, "name"), "The board %.100q is already on line %d.", board.Name, line)
		} else if err := p.blame(path, planBoard(ctx, p, path, board, present[board.key()])); err != nil {
			return err
		}
		listed[board.key()] = p.lines[path]
	}
	// A file that does not mention boards leaves them to the portal.
	for _, board := range p.present.Boards {
		switch {
		case listed[board.key()] != 0 || !p.has(boardsKey):
		case p.prune:
			p.add(Change{
				Verb: Delete, Kind: "dashboard", Name: board.Name, Details: []string{"with " + english.Plural(len(board.Panels), "panel", "")},
				apply: func(ctx context.Context) ([]string, error) { return nil, p.Boards.Delete(ctx, p.who, board.id) },
			})
		default:
			p.notes = append(p.notes, fmt.Sprintf("Board %s is not in the file, and stays as it is. Pruning would delete it.", board.Name))
		}
	}
	return nil
}

// planBoard takes a zero present for a new board.
func planBoard(ctx context.Context, p *planner, path string, board, present Board) error {
	spec := dashboards.Complete(board.Spec)
	spec.Team, spec.Version = p.team, present.Version
	if err := p.Boards.Check(spec); err != nil {
		return err
	}
	for _, table := range spec.Tables() {
		if _, err := p.Access.Authorize(ctx, p.who, access.Read, table); err != nil && p.wanted.table(table) == nil && !slices.Contains(present.Tables(), table) {
			p.refuse(path, "The board reads %.100q, which is no table that you can use. Check the name, or add it under tables.", table)
		}
	}
	change := Change{Verb: Create, Kind: "dashboard", Name: spec.Name, Details: []string{english.Plural(len(spec.Panels), "panel", "")}}
	if present.id != 0 {
		if change.Verb, change.Details = Update, boardChanges(present.Spec, spec); len(change.Details) == 0 {
			return nil
		}
	}
	change.apply = func(ctx context.Context) (_ []string, err error) {
		if present.id == 0 {
			_, err = p.Boards.Create(ctx, p.who, spec)
		} else {
			_, err = p.Boards.Update(ctx, p.who, present.id, spec)
		}
		return nil, err
	}
	p.add(change)
	return nil
}

func boardChanges(was, now dashboards.Spec) (changes []string) {
	before, after := was.Panels, now.Panels
	was.Panels, now.Panels = nil, nil
	changes = keyChanges(was, now)
	named := func(panel models.Panel) string {
		return fmt.Sprintf("panel %s (%s)", panel.ID, dashboards.Title(panel))
	}
	for _, panel := range after {
		if at := slices.IndexFunc(before, func(old models.Panel) bool { return old.ID == panel.ID }); at < 0 {
			changes = append(changes, "add "+named(panel))
		} else if keys := keyChanges(before[at], panel); len(keys) > 0 {
			changes = append(changes, named(panel)+": "+strings.Join(keys, "; "))
		}
	}
	for _, old := range before {
		if !slices.ContainsFunc(after, func(panel models.Panel) bool { return old.ID == panel.ID }) {
			changes = append(changes, "remove "+named(old))
		}
	}
	return changes
}

// keyChanges takes objects that have been checked, and so can be written as JSON.
func keyChanges(was, now any) []string {
	before, _ := settingsOf(was)
	after, _ := settingsOf(now)
	return settingChanges(before, after)
}
