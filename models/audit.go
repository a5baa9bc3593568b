package models

// AuditEntry says who did what, and when.
type AuditEntry struct {
	ID int64
	// CreatedAt is in Unix milliseconds.
	CreatedAt int64 `gorm:"autoCreateTime:milli"`
	// Actor is an e-mail address, or empty for Logbay itself. Address is the client's, on the network.
	Actor, Address string
	// TeamID is the team whose owners may see the entry, or 0 for administrators alone.
	TeamID                 int64
	Action, Target, Detail string
}
