package access

// Principal says who is calling: a user, an ingest token or, as the zero value, nobody.
// It holds no rights. They are looked up at each use, so a Principal that is kept never outlives them.
type Principal struct {
	userID     int64
	tokenID    string
	byAPIToken bool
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
