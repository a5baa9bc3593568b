package ingest

import (
	"io"
	"time"

	"github.com/logbay/logbay/internal/decode"
)

// Request is a body of log lines for one table.
type Request struct {
	Table         string `param:"table"`
	Domain        string `query:"domain"`
	Zone          string `query:"tz"`
	Format        string `query:"format"`
	DefaultDomain string `query:"default_domain"`
	DefaultHost   string `query:"default_host"`

	ContentType     string `header:"Content-Type"`
	ContentEncoding string `header:"Content-Encoding"`
	IdempotencyKey  string `header:"Idempotency-Key"`

	Body io.Reader
	// FileName is set for an uploaded file, whose name and first bytes then stand for ContentType.
	FileName string
	// Decode reads a Body that is in another system's protocol. The default is decode.Read.
	Decode Decoder
	// Via names the way in, such as elasticsearch or kafka. It is empty for Logbay's own call.
	Via string
	// Whole is for a shipper's batch, which has no IdempotencyKey. It is read into memory before any of it is stored.
	// If it then fails, is over a quota in part or loses its sender, the same body stores only the missing lines next time.
	Whole bool
	// Length is that of a Whole body as it is sent, or 0 if that is not known.
	Length int64
	// Source names the listener or topic, for a caller that is neither a token nor a user.
	Source string
	// Sequence takes the place of IdempotencyKey for a source that numbers its own lines.
	Sequence *Sequence
	// OnReject, if set, hears of every rejected line, which is then the caller's to keep.
	OnReject func(LineError)
}

// Decoder calls emit for each line of a body, which has been decompressed, as decode.Read does.
type Decoder func(body io.Reader, opts decode.Options, emit func(*decode.Line) error) (warnings []string, err error)

// Result says what became of a Request's lines. The accepted ones are on disk.
type Result struct {
	Accepted int `json:"accepted"`
	Rejected int `json:"rejected"`
	// Dropped counts the lines that the table's pipeline left out, as it was told to.
	Dropped int `json:"dropped,omitempty"`
	// Formats counts the lines of text that each preset read, and Format is the one that read the most.
	Format  string         `json:"format,omitempty"`
	Formats map[string]int `json:"formats,omitempty"`
	// Errors holds the first MaxErrors rejections.
	Errors   []LineError `json:"errors"`
	Warnings []string    `json:"warnings"`
	// RejectedLines holds the numbers of all the rejected lines of a Whole request.
	RejectedLines []int `json:"-"`
	// Oldest and Newest are the times of the accepted lines, if there are any.
	Oldest time.Time `json:"oldest,omitzero"`
	Newest time.Time `json:"newest,omitzero"`
	// Expired counts the rejected lines that were older than the table's retention, and
	// RetentionNeeded is the number of days that would have let them all in.
	Expired         int `json:"expired,omitempty"`
	RetentionNeeded int `json:"retention_days_needed,omitempty"`
	// OverQuota is set if some lines were rejected for a quota, while others were stored.
	OverQuota *OverQuota `json:"over_quota,omitempty"`
}

// OverQuota says which lines of a request to send again once there is room.
type OverQuota struct {
	Lines int `json:"lines"`
	// Reason is that of the first.
	Reason string `json:"reason"`
	// Runs holds the first and last place of each run of such lines. Places count the
	// request's accepted, rejected and dropped lines from 1, so blank lines and a CSV header have none, and a stack trace has one.
	Runs       [][2]int `json:"runs"`
	RetryAfter int      `json:"retry_after_seconds"`
}

// MaxErrors bounds Result.Errors.
const MaxErrors = 100

// LineError is why one line was rejected.
type LineError struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}
