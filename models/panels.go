package models

// PanelKind says what question a panel answers.
type PanelKind string

// The kinds. All but the last three are Metrics, by Splits.
const (
	// HistogramPanel follows any metrics through time, with a series for each metric of each group.
	HistogramPanel PanelKind = "histogram"
	// HitsPanel counts lines: all of them, or those of each of its first split's Queries.
	HitsPanel PanelKind = "hits"
	// PercentilesPanel has only metrics such as p99(duration_ms).
	PercentilesPanel PanelKind = "percentiles"
	// RangesPanel has a first split with Ranges or a Step.
	RangesPanel PanelKind = "ranges"
	// StatsPanel has any metrics.
	StatsPanel PanelKind = "stats"
	// TermsPanel has at least one split.
	TermsPanel PanelKind = "terms"
	// UniqPanel has only metrics such as uniq(user).
	UniqPanel PanelKind = "uniq"
	// TablePanel lists log lines.
	TablePanel    PanelKind = "table"
	SQLPanel      PanelKind = "sql"
	MarkdownPanel PanelKind = "markdown"
)

// PanelKinds lists them, as the editor offers them.
func PanelKinds() []PanelKind {
	return []PanelKind{HistogramPanel, TermsPanel, StatsPanel, HitsPanel, PercentilesPanel, RangesPanel, UniqPanel, TablePanel, SQLPanel, MarkdownPanel}
}

// Display is how a panel draws its numbers.
type Display string

// The displays.
const (
	AsBars    Display = "bars"
	AsLines   Display = "lines"
	AsAreas   Display = "areas"
	AsPie     Display = "pie"
	AsTable   Display = "table"
	AsNumbers Display = "numbers"
)

// Displays are those that suit the kind. The first is its default.
func (k PanelKind) Displays() []Display {
	switch k {
	case HistogramPanel:
		return []Display{AsBars, AsLines, AsAreas, AsTable}
	case TermsPanel, RangesPanel:
		return []Display{AsBars, AsPie, AsTable, AsNumbers}
	case HitsPanel, StatsPanel, PercentilesPanel, UniqPanel:
		return []Display{AsNumbers, AsBars, AsPie, AsTable}
	case SQLPanel:
		return []Display{AsTable, AsBars, AsLines, AsAreas, AsPie, AsNumbers}
	}
	return nil
}

// Aggregates reports whether the kind has metrics and splits.
func (k PanelKind) Aggregates() bool { return k != TablePanel && k != SQLPanel && k != MarkdownPanel }

// Panel is one tile of a board.
type Panel struct {
	// ID is unique on its board. One is given to a panel that has none.
	ID          string    `json:"id,omitempty" yaml:"id,omitempty"`
	Title       string    `json:"title,omitempty" yaml:"title,omitempty"`
	Description string    `json:"description,omitempty" yaml:"description,omitempty"`
	Kind        PanelKind `json:"kind" yaml:"kind"`
	Display     Display   `json:"display,omitempty" yaml:"display,omitempty"`
	// Grid is where the panel lies. One that has no size goes to the first free place.
	Grid Place `json:"grid,omitzero" yaml:"grid,omitempty,flow"`

	// Table is the board's by default. Query applies as well as the board's.
	Table string `json:"table,omitempty" yaml:"table,omitempty"`
	Query string `json:"query,omitempty" yaml:"query,omitempty"`
	// From and To, if From is set, stand in place of the board's range.
	From string `json:"from,omitempty" yaml:"from,omitempty"`
	To   string `json:"to,omitempty" yaml:"to,omitempty"`

	// Metrics is just count by default.
	Metrics []PanelMetric `json:"metrics,omitempty" yaml:"metrics,omitempty"`
	// Splits are nested: each divides every group of the one before.
	Splits []Split `json:"splits,omitempty" yaml:"splits,omitempty"`
	// Interval is a histogram's, such as 5m. By default, or if it would give too many buckets, a round one is chosen.
	Interval string `json:"interval,omitempty" yaml:"interval,omitempty"`
	// Stack is "none" or "percent". By default, bars and areas are stacked where their metric adds up.
	Stack string `json:"stack,omitempty" yaml:"stack,omitempty"`

	// Columns, Sort, Ascending and Limit are for a table of lines, which by default has the newest 50.
	Columns   []string `json:"columns,omitempty" yaml:"columns,omitempty,flow"`
	Sort      string   `json:"sort,omitempty" yaml:"sort,omitempty"`
	Ascending bool     `json:"ascending,omitempty" yaml:"ascending,omitempty"`
	Limit     int      `json:"limit,omitempty" yaml:"limit,omitempty"`

	SQL      string `json:"sql,omitempty" yaml:"sql,omitempty"`
	Markdown string `json:"markdown,omitempty" yaml:"markdown,omitempty"`
}

// GridColumns is a board's width. A row is about a line of text high.
const GridColumns = 48

// Place is a rectangle of a board's grid, counted from 0 at the top left.
type Place struct {
	X int `json:"x" yaml:"x"`
	Y int `json:"y" yaml:"y"`
	W int `json:"w" yaml:"w"`
	H int `json:"h" yaml:"h"`
}

// PanelMetric is one number for each group of a panel.
type PanelMetric struct {
	// Metric is count, or sum, avg, min, max, uniq or a percentile of a field, such as p99(duration_ms).
	Metric string `json:"metric" yaml:"metric"`
	Label  string `json:"label,omitempty" yaml:"label,omitempty"`
	// Query narrows the lines of this metric alone.
	Query     string    `json:"query,omitempty" yaml:"query,omitempty"`
	Transform Transform `json:"transform,omitempty" yaml:"transform,omitempty"`
	// Scale, unless it is 0, multiplies the value last of all.
	Scale float64 `json:"scale,omitempty" yaml:"scale,omitempty"`
	// Unit is bytes, bits, ns, us, ms, s, percent (of 100), ratio (of 1) or none, or else a word to write after the number.
	// By default it is guessed from the field's name.
	Unit string `json:"unit,omitempty" yaml:"unit,omitempty"`
}

// Transform is what is done with a metric before it is shown.
type Transform string

// The transforms. The last two are for histograms.
const (
	// Rate divides by the seconds of the bucket or range.
	Rate Transform = "rate"
	// PartOfAll divides by the same metric without its Query, as an error rate does.
	PartOfAll Transform = "share"
	// Cumulative adds up the buckets so far.
	Cumulative Transform = "cumulative"
	// Difference takes away the bucket before.
	Difference Transform = "difference"
)

// Split divides lines into groups: by Queries, by the Ranges or Step of a Field, or else by a Field's values.
type Split struct {
	Field string `json:"field,omitempty" yaml:"field,omitempty"`
	Label string `json:"label,omitempty" yaml:"label,omitempty"`

	// Size is the number of values that get a group of their own: 10 by default.
	Size int `json:"size,omitempty" yaml:"size,omitempty"`
	// OrderBy is "key", or a metric that need not be shown. The default is the panel's first metric, with its query.
	OrderBy string `json:"order_by,omitempty" yaml:"order_by,omitempty"`
	// Ascending puts the least first.
	Ascending bool `json:"ascending,omitempty" yaml:"ascending,omitempty"`
	// Missing gives the lines that lack the field a group, which is ranked like the rest. Otherwise they are left out.
	Missing bool `json:"missing,omitempty" yaml:"missing,omitempty"`
	// HideOther leaves out the group of all remaining values.
	HideOther bool `json:"hide_other,omitempty" yaml:"hide_other,omitempty"`

	// Queries and Ranges each give a group, in their order, even an empty one. They may overlap.
	Queries []NamedQuery  `json:"queries,omitempty" yaml:"queries,omitempty"`
	Ranges  []NumberRange `json:"ranges,omitempty" yaml:"ranges,omitempty"`
	// Step gives ranges of that width, which start at its multiples.
	Step float64 `json:"step,omitempty" yaml:"step,omitempty"`
}

// ByKey is the OrderBy that sorts a split by its values.
const ByKey = "key"

// NamedQuery is a group of the lines that match. Its label is the query by default.
type NamedQuery struct {
	Label string `json:"label,omitempty" yaml:"label,omitempty"`
	Query string `json:"query" yaml:"query"`
}

// NumberRange holds From, but not To. An end that is nil is open.
type NumberRange struct {
	Label string   `json:"label,omitempty" yaml:"label,omitempty"`
	From  *float64 `json:"from,omitempty" yaml:"from,omitempty"`
	To    *float64 `json:"to,omitempty" yaml:"to,omitempty"`
}
