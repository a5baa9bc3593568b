package governance

import (
	"context"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"gorm.io/gorm"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/audit"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/models"
)

const maxMessageLength = 500

// BlockRequest is what the senders of a blocked query are told.
type BlockRequest struct {
	Message string `json:"message"`
}

// Blocks lists the blocked fingerprints, the newest first.
func (s *Service) Blocks(ctx context.Context, who access.Principal) (blocks []models.QueryBlock, err error) {
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return nil, err
	}
	err = s.cfg.Meta.Read(ctx).Order("created_at DESC").Find(&blocks).Error
	return blocks, err
}

// Block refuses the queries of a fingerprint from now on, or changes the message for them.
func (s *Service) Block(ctx context.Context, who access.Principal, fingerprint string, req BlockRequest) (block models.QueryBlock, err error) {
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return block, err
	}
	user, err := s.cfg.Access.AuthorizeUser(ctx, who)
	if err != nil {
		return block, err
	}
	// The message is also shown in terminals.
	words := strings.FieldsFunc(req.Message, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	block = models.QueryBlock{Fingerprint: cleanFingerprint(fingerprint), Message: strings.Join(words, " "), BlockedBy: user.Email, CreatedAt: s.cfg.Now().UTC()}
	if !regexp.MustCompile(`^[0-9a-f]{16}$`).MatchString(block.Fingerprint) {
		return block, fault.InField("fingerprint", "A fingerprint is 16 of the characters 0 to 9 and a to f. Copy it from the query log.")
	}
	if block.Message == "" || utf8.RuneCountInString(block.Message) > maxMessageLength {
		return block, fault.InField("message", "Tell those who send this query what to do instead, in at most %d characters.", maxMessageLength)
	}
	return block, s.cfg.Meta.Change(ctx, func(tx *gorm.DB) error {
		if err := tx.Save(&block).Error; err != nil {
			return err
		}
		return audit.Event{By: who, Action: "query.block", Target: block.Fingerprint, Detail: block.Message}.Record(tx)
	})
}

// Unblock lets the queries of a fingerprint run again.
func (s *Service) Unblock(ctx context.Context, who access.Principal, fingerprint string) error {
	if err := s.cfg.Access.AuthorizeAdmin(ctx, who); err != nil {
		return err
	}
	fingerprint = cleanFingerprint(fingerprint)
	return s.cfg.Meta.Change(ctx, func(tx *gorm.DB) error {
		deleted := tx.Delete(&models.QueryBlock{}, "fingerprint = ?", fingerprint)
		if deleted.Error != nil {
			return deleted.Error
		}
		if deleted.RowsAffected == 0 {
			return fault.New(fault.NotFound, "That fingerprint is not blocked.")
		}
		return audit.Event{By: who, Action: "query.unblock", Target: fingerprint}.Record(tx)
	})
}

func cleanFingerprint(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
