package models

// SourceKey names one way by which lines reach a table.
type SourceKey struct {
	TableID int64
	// Sender is the id of a token or user, or the name of a listener or topic. Kind says which.
	Via, Kind, Sender string
}

// The kinds of source.
const (
	TokenSource = "token"
	UserSource  = "user"
	BoundSource = "bound" // a listener or a topic
)

// FlowSource is what is known of a source beside its counts. Its times are Unix nanoseconds, or 0 for never.
type FlowSource struct {
	SourceKey
	FirstSeen, LastSeen, RefusedAt int64
	Refusal                        string
	Domains                        Names `gorm:"serializer:json"`
	Hosts                          Names `gorm:"serializer:json"`
}

// Names are the values that a core column has had in a source's lines.
type Names struct {
	List []string `json:"list"`
	// Many is set, in place of List, once there are too many.
	Many bool `json:"many"`
}

// FlowMinute is what a source sent in one minute, counted from 1970.
type FlowMinute struct {
	SourceKey
	Minute int64
	FlowCounts
}

// FlowCounts are the lines that were stored, those that were rejected, and the requests that were refused whole.
type FlowCounts struct {
	Lines, Bytes int64
	// Dropped counts the lines that the pipeline left out.
	Dropped int64
	// Timed counts the lines that had a time of their own. The delays are theirs, in seconds.
	Timed                                     int64
	DelayTotal, DelayMax                      float64
	Unreadable, TooLarge, Expired, OverQuota  int64
	RefusedInvalid, RefusedQuota, RefusedBusy int64
}

// Add adds other to c.
func (c *FlowCounts) Add(other FlowCounts) {
	c.Lines, c.Bytes, c.Timed = c.Lines+other.Lines, c.Bytes+other.Bytes, c.Timed+other.Timed
	c.DelayTotal, c.DelayMax = c.DelayTotal+other.DelayTotal, max(c.DelayMax, other.DelayMax)
	c.Unreadable, c.TooLarge = c.Unreadable+other.Unreadable, c.TooLarge+other.TooLarge
	c.Expired, c.OverQuota = c.Expired+other.Expired, c.OverQuota+other.OverQuota
	c.RefusedInvalid, c.RefusedQuota = c.RefusedInvalid+other.RefusedInvalid, c.RefusedQuota+other.RefusedQuota
	c.RefusedBusy, c.Dropped = c.RefusedBusy+other.RefusedBusy, c.Dropped+other.Dropped
}

// Cause is why a line was rejected.
type Cause string

// The causes.
const (
	Unreadable Cause = "unreadable"
	TooLarge   Cause = "too_large"
	Expired    Cause = "expired"
	OverQuota  Cause = "over_quota"
)

// Kept says how much of a rejected line there is.
type Kept string

// The states of a rejected line.
const (
	KeptWhole Kept = "whole"
	KeptStart Kept = "start"
	KeptNone  Kept = "none"
	// Replayed stays behind, without text, so that a repeat of the request does not bring the line back.
	Replayed Kept = "replayed"
)

// RejectedLine is a line that is kept for a few days, to be looked at and replayed.
type RejectedLine struct {
	ID int64
	SourceKey
	// At is in Unix nanoseconds.
	At    int64
	Cause Cause
	State Kept
	// Origin is the same each time that a request with a key is repeated. It is nil for any other.
	Origin  *int64
	Size    int
	Reason  string
	Reading Reading `gorm:"serializer:json"`
	Text    []byte
}

// Reading is what decided, beside its text, what a line became.
type Reading struct {
	Header        string `json:"header,omitempty"`
	Format        string `json:"format,omitempty"`
	Zone          string `json:"zone,omitempty"`
	Domain        string `json:"domain,omitempty"`
	DefaultDomain string `json:"default_domain,omitempty"`
	DefaultHost   string `json:"default_host,omitempty"`
	Found         Found  `json:"found,omitzero"`
}

// Found is what a line had before the pipeline. Its way in may have given that, as a Kafka
// message does its time, and then the text alone would not give it again.
type Found struct {
	// Time is in Unix nanoseconds.
	Time   int64  `json:"time,omitempty"`
	Domain string `json:"domain,omitempty"`
	Host   string `json:"host,omitempty"`
}
