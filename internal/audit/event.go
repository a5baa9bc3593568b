// Package audit records who changed what, in the transaction that changes it, and lets those who may search the record.
package audit

import (
	"context"
	"fmt"
	"strings"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/models"
)

const maxDetailBytes = 4096

// Event is something that was done. None of its text may hold a secret.
type Event struct {
	// By is nobody for what Logbay does by itself.
	By access.Principal
	// TeamID is the team whose owners may see it, or 0 for administrators alone.
	TeamID int64
	// Action is a noun and a verb, such as table.create, and Target the name of what it was done to.
	Action, Target string
	// Detail says in a few words what changed, from what to what.
	Detail string
}

type addressKey struct{}

// WithAddress has the events of a request name its client.
func WithAddress(ctx context.Context, address string) context.Context {
	return context.WithValue(ctx, addressKey{}, address)
}

// AddressOf is the client of the request that ctx belongs to, if any.
func AddressOf(ctx context.Context) string {
	address, _ := ctx.Value(addressKey{}).(string)
	return address
}

// Record writes the event as part of tx.
func (e Event) Record(tx *gorm.DB) error {
	entry := models.AuditEntry{TeamID: e.TeamID, Action: e.Action, Target: shorten(e.Target), Detail: shorten(e.Detail)}
	entry.Address = AddressOf(tx.Statement.Context)
	err := tx.Raw("SELECT email FROM users WHERE id = ?", e.By.UserID()).Scan(&entry.Actor).Error
	if err == nil {
		err = tx.Create(&entry).Error
	}
	if err != nil {
		return fmt.Errorf("record %s in the audit log: %w", e.Action, err)
	}
	return nil
}

func shorten(text string) string {
	if len(text) <= maxDetailBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxDetailBytes], "") + "…"
}
