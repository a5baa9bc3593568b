package models

import "time"

// Channel is somewhere that a team's notifications go.
type Channel struct {
	ID     int64
	TeamID int64
	Name   string
	Type   string
	// Sealed is the address, the secret and the headers, encrypted.
	Sealed     []byte
	Settings   ChannelSettings `gorm:"serializer:json"`
	FallbackID *int64
	// Error is why the latest try failed, and FailingSince when the first of those in a row did. A success clears both.
	Error        string
	FailingSince *time.Time
	DeliveredAt  *time.Time
	CreatedAt    time.Time
}

// ChannelSettings are those that may be shown.
type ChannelSettings struct {
	Template string   `json:"template,omitempty"`
	To       []string `json:"to,omitempty"`
	Keyword  string   `json:"keyword,omitempty"`
	// HasURL, HasSecret and HeaderNames tell what is sealed.
	HasURL      bool     `json:"has_url"`
	HasSecret   bool     `json:"has_secret"`
	HeaderNames []string `json:"header_names,omitempty"`
}

// DeliveryState is how far a Delivery has come.
type DeliveryState string

// The states.
const (
	DeliveryWaiting DeliveryState = "waiting"
	DeliveryDone    DeliveryState = "delivered"
	DeliveryFailed  DeliveryState = "failed"
)

// Delivery is one message to one channel: first a place in the queue, and then an entry in the log.
type Delivery struct {
	ID        int64
	ChannelID int64
	// MessageKey is shared by the deliveries of one message, so no channel gets it twice.
	MessageKey string
	// RuleID is 0 for a test.
	RuleID           int64
	RuleName         string
	Firing, Resolved int
	GroupNames       string
	State            DeliveryState
	// DueAt is when to try, in Unix milliseconds. Only the oldest waiting delivery of a channel and rule has one.
	DueAt    *int64
	Attempts int
	Progress int64
	// Error is why the latest try failed, and Answer what the receiver said.
	Error, Answer string
	// OriginID is the channel that this one stands in for. HandedTo names the fallback that was given this message.
	OriginID   *int64
	HandedTo   string
	CreatedAt  time.Time
	FinishedAt *time.Time
}

// DeliveryBody is the message of a waiting Delivery, as JSON.
type DeliveryBody struct {
	DeliveryID int64 `gorm:"primaryKey"`
	Message    []byte
}

// DivertedAlert is an alert whose firing went to a fallback, which is therefore owed its resolution.
type DivertedAlert struct {
	ChannelID   int64  `gorm:"primaryKey"`
	Fingerprint string `gorm:"primaryKey"`
	FallbackID  int64  `gorm:"primaryKey"`
}

// StandingAlert is an alert that a channel must be told of again and again until it resolves.
type StandingAlert struct {
	ChannelID   int64  `gorm:"primaryKey"`
	Fingerprint string `gorm:"primaryKey"`
	RuleID      int64
	OriginID    *int64
	// Message holds this alert alone, as JSON.
	Message []byte
}
