package search

// AllTables stands for every table that the caller may read.
const AllTables = "*"

// Scope says which lines a read is about. Every read takes one.
type Scope struct {
	// Table is the one table to read. Without it, Tables are read as one, and each row names its own.
	Table string `param:"table"`
	// Tables may be just AllTables.
	Tables []string `query:"table"`
	Query  string   `query:"q"`
	// From and To are RFC 3339, epoch seconds or milliseconds, or relative such as now-15m.
	// A time with no zone is in Zone. The default is the last hour.
	From string `query:"from"`
	To   string `query:"to"`
	// Domains keeps only the lines of these domains, if any are given.
	Domains []string `query:"domain"`
	// ArrivedFrom and ArrivedTo narrow by the time at which lines arrived. They are written as From and To are.
	ArrivedFrom string `query:"arrived_from"`
	ArrivedTo   string `query:"arrived_to"`
	// Lateness, such as 15m, leaves out the lines that were older than that when they arrived.
	Lateness string `query:"lateness"`
	// As shows an owner the table as its shares show it to a team, or to the user with that e-mail address.
	As string `query:"view_as"`
	// Zone is an IANA name or an offset such as +05:45. The default is UTC.
	Zone string `query:"tz"`
	// Cache set to false computes the answer afresh, for the true present.
	Cache *bool `query:"cache"`
	// Sample set to false gives exact charts where a table allows sampled ones.
	Sample *bool `query:"sample"`

	// statement is the SQL that reads the Tables, which may then be none.
	statement string
}

// Request asks for one page of lines.
type Request struct {
	Scope
	Limit  int    `query:"limit"` // the default is 100
	Order  string `query:"order"` // desc, the default, or asc
	Cursor string `query:"cursor"`
	// Histogram set to false leaves out the total and the histogram, as a Cursor does.
	Histogram *bool `query:"histogram"`
}

// AggregateRequest asks for metrics, by fields, over a Scope.
type AggregateRequest struct {
	Scope
	Metrics  []string `query:"metric"` // the default is count
	By       []string `query:"by"`
	Interval string   `query:"interval"`
	Limit    int      `query:"limit"`
}

// ValuesRequest asks for the most frequent values of a field within a Scope.
type ValuesRequest struct {
	Scope
	Field  string `query:"field"`
	Prefix string `query:"prefix"`
	Limit  int    `query:"limit"`
}
