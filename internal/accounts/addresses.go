package accounts

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/logbay/logbay/internal/fault"
)

// Addresses is a list of e-mail addresses as someone pasted it. In JSON it is a string, or an array of them.
type Addresses string

// UnmarshalJSON takes an array's items for lines.
func (a *Addresses) UnmarshalJSON(data []byte) error {
	lines := []string{""}
	if json.Unmarshal(data, &lines[0]) != nil {
		if err := json.Unmarshal(data, &lines); err != nil {
			return err
		}
	}
	*a = Addresses(strings.Join(lines, "\n"))
	return nil
}

// A dot in the domain tells a whole address from one cut short, as in name@example,com.
var (
	wholeDomain = regexp.MustCompile(`@(localhost|[\pL\pN-]+(\.[\pL\pN-]+)+)$`)
	lacksItsAt  = regexp.MustCompile(`^[^\s@]+\.\pL{2,}$`)
)

// read finds the addresses in the recipients of a mail, rows of a spreadsheet, a chat message or a plain list, once each.
// Names around them are passed over. What was probably meant for an address, and any line that has none, is unread.
func (a Addresses) read() (emails, unread []string) {
	seen := map[string]bool{}
	text := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) { // byte order marks, and the invisible characters that come with copied text
			return -1
		}
		return r
	}, string(a))
	for line := range strings.FieldsFuncSeq(text, oneOf("\r\n\u2028")) {
		if !strings.Contains(line, "@") {
			if strings.ContainsFunc(line, unicode.IsLetter) {
				unread = append(unread, strings.TrimSpace(line))
			}
			continue
		}
		for cell := range strings.FieldsFuncSeq(line, oneOf(",;\t，；、")) {
			if cell = strings.TrimSpace(cell); lacksItsAt.MatchString(cell) {
				unread = append(unread, cell)
			}
			for _, word := range wordsWithAt(cell) {
				if email, err := cleanEmail(word); err != nil || !wholeDomain.MatchString(email) {
					unread = append(unread, word)
				} else if !seen[email] {
					seen[email], emails = true, append(emails, email)
				}
			}
		}
	}
	return emails, unread
}

func wordsWithAt(cell string) []string {
	words := strings.FieldsFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("<>()[]\"“”|:`（）", r) })
	words = slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(word, "@") })
	for i, word := range words {
		words[i] = strings.Trim(word, "'‘’.*•-!?。")
	}
	return words
}

func oneOf(runes string) func(rune) bool {
	return func(r rune) bool { return strings.ContainsRune(runes, r) }
}

func (a Addresses) clean() (emails, unread []string, err error) {
	switch emails, unread = a.read(); {
	case len(emails) == 0 && len(unread) > 0:
		err = fault.InField("emails", "%.80q is not an e-mail address. Write one as name@example.com.", unread[0])
	case len(emails) == 0:
		err = fault.InField("emails", "Enter one or more e-mail addresses.")
	case len(emails) > maxInvitedAtOnce:
		err = fault.InField("emails", "That is %d addresses. Invite up to %d at a time.", len(emails), maxInvitedAtOnce)
	}
	return emails, append([]string{}, unread...), err
}
