package dashboards

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/gateway"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/models"
)

const (
	usualLines = 50
	// panelsAtOnce is how many panels of one board are read together.
	panelsAtOnce = 4
	// MostValues is the length at which a variable's list ends.
	MostValues = 200
)

// Data is what a panel shows to one viewer.
type Data struct {
	ID string `json:"id"`
	// Table, Query, From and To find the panel's lines.
	Table string    `json:"table,omitempty"`
	Query string    `json:"query"`
	From  time.Time `json:"from"`
	To    time.Time `json:"to"`

	// Metrics describe each of a group's values. Without splits the panel is its own one group.
	Metrics []models.PanelMetric `json:"metrics,omitempty"`
	Numbers
	Groups []Group `json:"groups,omitempty"`
	// Interval and Edges are a histogram's: each bucket's start, and then the last one's end.
	Interval string      `json:"interval,omitempty"`
	Edges    []time.Time `json:"edges,omitempty"`
	// EarlierFrom is the start of the period that the panel is compared with.
	EarlierFrom time.Time `json:"earlier_from,omitzero"`

	Lines []record.Row `json:"lines,omitempty"`
	// Columns and Rows are a SQL panel's.
	Columns []string `json:"columns,omitempty"`
	Rows    [][]any  `json:"rows,omitempty"`

	Stats    search.Stats `json:"stats"`
	Warnings []string     `json:"warnings,omitempty"`
}

// Reading is a panel's Data, or else why there is none.
type Reading struct {
	Data
	Err error
}

// Read answers one panel, which need not have been saved, with the caller's own rights.
func (s *Service) Read(ctx context.Context, who access.Principal, board Board, panel models.Panel, view View) (Data, error) {
	return s.read(gateway.WithOrigin(ctx, gateway.Dashboard), who, board, panel, view)
}

// ReadAll answers each of a board's panels. One that fails leaves the others whole.
func (s *Service) ReadAll(ctx context.Context, who access.Principal, board Board, view View) []Reading {
	readings := make([]Reading, len(board.Panels))
	var work errgroup.Group
	work.SetLimit(panelsAtOnce)
	for i, panel := range board.Panels {
		work.Go(func() error {
			readings[i].Data, readings[i].Err = s.Read(ctx, who, board, panel, view)
			return nil
		})
	}
	_ = work.Wait() // each has its own
	return readings
}

func (s *Service) read(ctx context.Context, who access.Principal, board Board, panel models.Panel, view View) (data Data, err error) {
	data = Data{ID: panel.ID}
	if err := cmp.Or(CheckPanel(panel, view.Now), checkTable(panel, board.Table)); err != nil {
		return data, err
	}
	scope := view.scope(board, panel)
	data.Table, data.Query = scope.Table, scope.Query
	data.From, data.To = view.of(panel).Range()
	switch panel.Kind {
	case models.MarkdownPanel:
	case models.SQLPanel:
		err = s.readSQL(ctx, who, panel, scope, &data)
	case models.TablePanel:
		err = s.readLines(ctx, who, panel, scope, &data)
	default:
		err = s.readNumbers(ctx, who, board, panel, view, &data)
	}
	return data, err
}

func (v View) scope(board Board, panel models.Panel) search.Scope {
	from, to := v.of(panel).Range()
	table := cmp.Or(panel.Table, board.Table)
	return search.Scope{
		Table: table, Query: AllOf(v.filter(board, table), panel.Query), From: timeText(from), To: timeText(to), Zone: v.Zone.String(), Cache: v.Cache,
	}
}

func (s *Service) readLines(ctx context.Context, who access.Principal, panel models.Panel, scope search.Scope, data *Data) (err error) {
	var found search.Result
	if limit := cmp.Or(panel.Limit, usualLines); panel.Sort == "" || panel.Sort == record.Timestamp {
		order := map[bool]string{true: "asc", false: "desc"}[panel.Ascending]
		found, err = s.cfg.Search.Run(ctx, who, search.Request{Scope: scope, Limit: limit, Order: order, Histogram: new(false)})
	} else {
		found, err = s.cfg.Search.Sorted(ctx, who, search.SortedRequest{Scope: scope, Field: panel.Sort, Ascending: panel.Ascending, Limit: limit})
	}
	if err == nil {
		found, err = s.cfg.Search.WithLookups(ctx, who, scope, found, panel.Columns)
	}
	data.Lines, data.Stats, data.Warnings = found.Rows, found.Stats, found.Warnings
	return err
}

// Values lists what a variable offers: the most frequent values that start with a prefix, among the lines that the rest of the view keeps.
func (s *Service) Values(ctx context.Context, who access.Principal, board Board, view View, field, prefix string) ([]search.ValueCount, error) {
	at := slices.IndexFunc(board.Variables, func(variable models.BoardVariable) bool { return variable.Field == field })
	if at < 0 {
		return nil, fault.New(fault.NotFound, "The board has no variable for the field %.60q.", field)
	}
	scope := view.without(field).scope(board, models.Panel{Table: board.Variables[at].Table})
	return s.cfg.Search.Values(ctx, who, search.ValuesRequest{Scope: scope, Field: field, Prefix: prefix, Limit: MostValues})
}
