package accounts

import (
	"net/mail"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/models"
)

// Limits on what people type, in characters.
const (
	MinPasswordLength = 8
	maxPasswordLength = 1024
	maxEmailLength    = 254
	maxLabelLength    = 255
	maxTeamNameLength = 64
)

func foldEmail(email string) string { return strings.ToLower(strings.TrimSpace(email)) }

func cleanEmail(text string) (string, error) {
	email := foldEmail(text)
	if utf8.RuneCountInString(email) > maxEmailLength {
		return "", fault.InField("email", "An e-mail address can have up to %d characters.", maxEmailLength)
	}
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email || !printable(email) {
		return "", fault.InField("email", "Enter an e-mail address, such as name@example.com.")
	}
	return email, nil
}

func checkPassword(password string) error {
	if n := utf8.RuneCountInString(password); n < MinPasswordLength {
		return fault.InField("password", "Choose a password of at least %d characters.", MinPasswordLength)
	} else if n > maxPasswordLength {
		return fault.InField("password", "A password can have up to %d characters.", maxPasswordLength)
	}
	return nil
}

// cleanLabel checks one short line of free text, which may be empty.
func cleanLabel(field, text string) (string, error) {
	label := strings.TrimSpace(text)
	if utf8.RuneCountInString(label) > maxLabelLength {
		return "", fault.InField(field, "The %s can have up to %d characters.", field, maxLabelLength)
	}
	if !printable(label) {
		return "", fault.InField(field, "The %s must be one line of text, without control characters.", field)
	}
	return label, nil
}

func printable(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

func cleanTeamName(field, text string) (string, error) {
	name := strings.TrimSpace(text)
	// Browsers rewrite a path segment that is "." or "..".
	if strings.Trim(name, ".") == "" || len(name) > maxTeamNameLength || strings.ContainsFunc(name, needsEscapeInURL) {
		return "", fault.InField(field,
			"A team's name is 1 to %d letters (A to Z), digits or the signs - _ . ~ and has no spaces, such as site-reliability.",
			maxTeamNameLength)
	}
	return name, nil
}

func needsEscapeInURL(r rune) bool {
	return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.~", r)
}

func cleanRole(text models.Role) (models.Role, error) {
	role := models.Role(strings.ToLower(strings.TrimSpace(string(text))))
	if !slices.Contains(models.Roles(), role) {
		return "", fault.InField("role", "The role must be viewer, editor or owner.")
	}
	return role, nil
}

// expiry is the end of a lifetime such as 7d, which starts now.
func (s *Service) expiry(text string, usual, longest time.Duration) (time.Time, error) {
	lifetime, ok := usual, true
	if text = strings.TrimSpace(text); text != "" {
		lifetime, ok = query.ParseDuration(text)
	}
	if !ok || lifetime < time.Second || lifetime > longest {
		return time.Time{}, fault.InField("expires_in", "Give expires_in as a duration such as 12h or 7d, of up to %dd.", longest/day)
	}
	return s.moment().Add(lifetime), nil
}

// about marks the request key that err is about, for codes other than Invalid.
func about(field string, err *fault.Error) error {
	err.Field = field
	return err
}
