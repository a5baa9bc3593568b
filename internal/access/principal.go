package access

// Principal says who is calling: a user, an ingest token, work that the server does for a team or a table or, as the zero value, nobody.
// It holds no rights. They are looked up at each use, so a Principal that is kept never outlives them.
type Principal struct {
	userID     int64
	tokenID    string
	byAPIToken bool
	// teamID is set for a team's own background work, and tableID for a source that is bound to a table.
	teamID, tableID int64
}

// User returns the Principal of a user whose identity has been checked.
func User(id int64) Principal { return Principal{userID: id} }

// APIToken returns the Principal of a user's program. It has the user's rights.
func APIToken(userID int64) Principal { return Principal{userID: userID, byAPIToken: true} }

// ByAPIToken reports whether the caller showed a personal API token, and did not sign in.
func (p Principal) ByAPIToken() bool { return p.byAPIToken }

// IngestToken returns the Principal of an ingest token whose secret has been checked.
// The token's record gives its table and its fixed domain.
func IngestToken(id string) Principal { return Principal{tokenID: id} }

// UserID is the user's id, or 0 for any other caller.
func (p Principal) UserID() int64 { return p.userID }

// TokenID is the ingest token's id, or empty for any other caller.
func (p Principal) TokenID() string { return p.tokenID }

// Team returns the Principal of what runs in a team's name, such as its alert rules.
// It may read the team's tables, and what is shared with the team.
func Team(id int64) Principal { return Principal{teamID: id} }

// TeamID is the id of the team in whose name the server works, or 0 for any other caller.
func (p Principal) TeamID() int64 { return p.teamID }

// Source returns the Principal of a listener or consumer that has been bound to a table. It may only write there.
func Source(tableID int64) Principal { return Principal{tableID: tableID} }

func (p Principal) onlyWrites() bool { return p.tokenID != "" || p.tableID != 0 }
