package models

import "time"

// AlertRule is a rule, and how far it has been evaluated. Times that are numbers are in Unix seconds, here and below.
type AlertRule struct {
	ID         int64
	TeamID     int64
	Team       Team
	Name       string
	AuthorID   int64
	Author     User
	Definition AlertDefinition `gorm:"serializer:json"`
	Paused     bool
	// Version rises with each edit, so that an evaluation of an older one is not stored.
	Version   int64
	UpdatedAt time.Time `gorm:"autoUpdateTime:false"`
	// WatchedSince is when it was made or resumed, and EvaluatedTo the time up to which no window is left to evaluate.
	WatchedSince, EvaluatedTo int64
	DueAt                     int64
	// Failure is why the last evaluation failed, if it did.
	Failure string
	// Capped says that the last window had too many groups, and Held that it resolved nothing because lines may be missing.
	Capped, Held bool
}

// AlertDefinition says what a rule measures, and when that is an alert. Durations are text, such as 5m.
type AlertDefinition struct {
	Table string `json:"table" yaml:"table"`
	// Kind is threshold, ratio, change or absence.
	Kind  string `json:"kind" yaml:"kind,omitempty"`
	Query string `json:"query" yaml:"query,omitempty"`
	// TotalQuery is what a ratio divides by. CompareTo is how much earlier the window lies that a change, in percent, is from.
	TotalQuery string   `json:"total_query,omitempty" yaml:"total_query,omitempty"`
	CompareTo  string   `json:"compare_to,omitempty" yaml:"compare_to,omitempty"`
	Metric     string   `json:"metric" yaml:"metric,omitempty"`
	By         []string `json:"by" yaml:"by,omitempty,flow"`
	Window     string   `json:"window" yaml:"window,omitempty"`
	Every      string   `json:"every" yaml:"every,omitempty"`

	Op        string   `json:"op" yaml:"op,omitempty"`
	Threshold *float64 `json:"threshold" yaml:"threshold,omitempty"`
	// RecoveryThreshold takes the place of Threshold for a group that fires.
	RecoveryThreshold *float64 `json:"recovery_threshold,omitempty" yaml:"recovery_threshold,omitempty"`
	For               string   `json:"for,omitempty" yaml:"for,omitempty"`
	// NoData is resolve, keep or fire.
	NoData string `json:"no_data" yaml:"no_data,omitempty"`
	// ForgetAfter is how long a group may be without lines before it is given up.
	ForgetAfter string `json:"forget_after,omitempty" yaml:"forget_after,omitempty"`

	// Time is arrival, which goes with Lateness, or event, which goes with Delay.
	Time     string `json:"time" yaml:"time,omitempty"`
	Lateness string `json:"lateness,omitempty" yaml:"lateness,omitempty"`
	Delay    string `json:"delay,omitempty" yaml:"delay,omitempty"`

	Severity    string            `json:"severity" yaml:"severity,omitempty"`
	Labels      map[string]string `json:"labels,omitempty" yaml:"labels,omitempty"`
	Description string            `json:"description,omitempty" yaml:"description,omitempty"`
	Runbook     string            `json:"runbook,omitempty" yaml:"runbook,omitempty"`
	Repeat      string            `json:"repeat,omitempty" yaml:"repeat,omitempty"`
}

// AlertRuleChannel is a channel that a rule notifies.
type AlertRuleChannel struct {
	RuleID    int64 `gorm:"primaryKey"`
	ChannelID int64 `gorm:"primaryKey"`
}

// AlertPhase is where a group stands.
type AlertPhase string

// The phases. A pending group is past its threshold, but not yet for long enough.
const (
	AlertOK      AlertPhase = "ok"
	AlertPending AlertPhase = "pending"
	AlertFiring  AlertPhase = "firing"
)

// AlertGroup is the state of one of a rule's groups. One that is ok is only kept if its silence would matter.
type AlertGroup struct {
	RuleID      int64  `gorm:"primaryKey"`
	Fingerprint string `gorm:"primaryKey"`
	Phase       AlertPhase
	State       AlertState `gorm:"serializer:json"`
}

// AlertState is what an evaluation remembers of a group.
type AlertState struct {
	By []string `json:"by,omitempty"`
	// Since is when its phase began, and EmptySince the end of the first of its present run of windows without lines.
	Since      int64 `json:"since,omitempty"`
	EmptySince int64 `json:"empty_since,omitempty"`
	// Value is that of the window that ends at At.
	Value *float64 `json:"value,omitempty"`
	At    int64    `json:"at,omitempty"`
	// Labels are fixed when it fires. Told are the channels that know of that, and so are owed its resolution.
	Labels map[string]string `json:"labels,omitempty"`
	Told   []int64           `json:"told,omitempty"`
	ToldAt int64             `json:"told_at,omitempty"`
}

// Firing is one time that a group fired. EndsAt is 0 while it still does.
type Firing struct {
	ID          int64
	RuleID      int64
	Fingerprint string
	GroupName   string
	Labels      map[string]string `gorm:"serializer:json"`
	// Summary and LinesPath are of the window in which it began.
	Summary, LinesPath string
	StartsAt, EndsAt   int64
	AcknowledgedBy     string
	AcknowledgedAt     int64
}

// TableName is gorm's way to ask for it.
func (Firing) TableName() string { return "alert_firings" }

// Silence keeps a team's alerts that pass all of its matchers from being announced.
type Silence struct {
	ID       int64
	TeamID   int64
	Team     Team
	AuthorID int64
	Author   User
	Comment  string
	Matchers []Matcher `gorm:"serializer:json"`
	// Weekly, if set, narrows it to some hours of each week. Only then may EndsAt be 0, for never.
	Weekly           *Weekly `gorm:"serializer:json"`
	StartsAt, EndsAt int64
}

// Matcher tests a label. Op is =, !=, or for a regular expression =~ or !~. A missing label is empty.
type Matcher struct {
	Label string `json:"label"`
	Op    string `json:"op"`
	Value string `json:"value"`
}

// Weekly is the time from From to To, such as 22:00 and 02:30, that starts on each of some Days, such as mon.
type Weekly struct {
	Days []string `json:"days"`
	From string   `json:"from"`
	To   string   `json:"to"`
	Zone string   `json:"tz"`
}
