package models

import "time"

// Lookup is a team's small table with one row for each key.
type Lookup struct {
	ID, TeamID int64
	Team       Team
	Name       string
	// Without a VersionColumn, a row's version is the time at which it was sent.
	KeyColumn, VersionColumn string
	// Field is the one in which log lines usually have the key.
	Field string
	// Columns are all but the key's, in the order in which they first came.
	Columns []string `gorm:"serializer:json"`
	// Revision rises with each write that changes a row.
	Revision                     int64
	LiveRows, DeletedRows, Bytes int
	ChangedAt                    time.Time
	// Broker and Topic are set if rows come from Kafka.
	Broker, Topic string
	Progress      TopicProgress `gorm:"serializer:json"`
}

// TopicProgress is how far a topic has been read. It is stored with the rows, so no message counts twice.
type TopicProgress struct {
	// TopicID tells a topic from an earlier one of its name.
	TopicID string `json:"topic_id,omitempty"`
	// Next is each partition's first unread offset.
	Next map[int32]int64 `json:"next,omitempty"`
	// Rejected counts the messages that were no rows, and Reason is the last one's.
	Rejected int    `json:"rejected,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

// LookupRow is the newest version of a key. A deleted one is kept, so that an older version cannot come back.
type LookupRow struct {
	LookupID int64
	Key      string
	Version  int64
	Deleted  bool
	// Cells is a JSON object of texts, with its keys in order.
	Cells string
	// Revision is the Lookup's when the row last changed.
	Revision int64
}
