package access

// Principal says who is calling: a user, an ingest token or, as the zero value, nobody.
// It holds no rights. They are looked up at each use, so a Principal that is kept never outlives them.
type Principal struct {
	userID  int64
	tokenID string
}

// User returns the Principal of a user whose identity has been checked.
func User(id int64) Principal { return Principal{userID: id} }

// IngestToken returns the Principal of an ingest token whose secret has been checked.
// The token's record gives its table and its fixed domain.
func IngestToken(id string) Principal { return Principal{tokenID: id} }

// UserID is the user's id, or 0 for any other caller.
func (p Principal) UserID() int64 { return p.userID }
