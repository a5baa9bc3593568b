package models

import "time"

// Broker is a Kafka cluster, and the account with which Logbay reads from it.
type Broker struct {
	ID                int64
	Name              string
	Addresses         []string `gorm:"serializer:json"`
	GroupPrefix       string
	SASL              string `gorm:"column:sasl"`
	Username          string
	SealedPassword    []byte
	TLS               bool
	CA                string `gorm:"column:ca"`
	ClientCertificate string
	SealedClientKey   []byte
}

// BrokerRight lets a team, or with a nil TeamID every team, read the topics that match a pattern.
type BrokerRight struct {
	BrokerID int64
	TeamID   *int64
	Topics   []string `gorm:"serializer:json"`
}

// Topic is a Kafka topic that is attached to a table.
type Topic struct {
	ID, TableID, BrokerID int64
	Name, Domain, Start   string
	Paused                bool
	// GroupSeed keeps its consumer group apart from those of other tables and installations.
	GroupSeed  string
	AttachedAt time.Time
}
