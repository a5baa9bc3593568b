package accounts

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestListsAsPeoplePasteThem(t *testing.T) {
	for name, text := range map[string]Addresses{
		"commas":        "a@example.com,o'b+x@example.org",
		"spaces":        " A@Example.com\u00a0o'b+x@example.org a@example.com ",
		"a saved file":  "\ufeffa@example.com\r\n\r\no'b+x@example.org\u200b\r\n",
		"old line ends": "a@example.com\ro'b+x@example.org",
		"Outlook":       "Lead, Team <a@example.com>; 'On Call' <o'b+x@example.org>;",
		"Gmail":         `"Lead, Team (SRE)" <a@example.com>, "o'b+x@example.org" <o'b+x@example.org>,`,
		"a spreadsheet": "Team Lead\ta@example.com\tSRE\nOn Call\to'b+x@example.org\t",
		"CSV":           "\"Team Lead\",\"a@example.com\",3\nOn Call,o'b+x@example.org,4",
		"Slack":         "<mailto:a@example.com|a@example.com> and <mailto:o'b+x@example.org|o'b+x@example.org>",
		"Markdown":      "- [Lead](mailto:a@example.com)\n---\n* **o'b+x@example.org**",
		"a sentence":    "Please add ‘a@example.com’ and o'b+x@example.org.",
		"code":          `['a@example.com', "o'b+x@example.org"]`,
		"Chinese":       "a@example.com，o'b+x@example.org。",
	} {
		emails, unread := text.read()
		assert.Equal(t, []string{"a@example.com", "o'b+x@example.org"}, emails, name)
		assert.Empty(t, unread, name)
	}
}

func TestWhatIsNoAddressIsReported(t *testing.T) {
	emails, unread := Addresses("Name\tE-mail\na@example.com, b.example.com, c@example,com @handle\nd@@example.com e@example.com/f@example.com").read()
	assert.Equal(t, []string{"a@example.com"}, emails)
	assert.Equal(t, []string{"Name\tE-mail", "b.example.com", "c@example", "@handle", "d@@example.com", "e@example.com/f@example.com"}, unread)

	for text, cause := range map[Addresses]string{" , ": "Enter one or more", "nobody": `"nobody" is not`} {
		_, _, err := text.clean()
		assert.ErrorContains(t, err, cause)
	}
	var many strings.Builder
	for range maxInvitedAtOnce + 1 {
		many.WriteString(newID() + "@example.com\n")
	}
	_, _, err := Addresses(many.String()).clean()
	assert.ErrorContains(t, err, "up to 1000")
}

func TestAddressesInJSONAreATextOrAnArray(t *testing.T) {
	var got struct{ Text, Array Addresses }
	require.NoError(t, json.Unmarshal([]byte(`{"text": "a@x.io\nb@x.io", "array": ["a@x.io", "b@x.io"]}`), &got))
	assert.Equal(t, Addresses("a@x.io\nb@x.io"), got.Array)
	assert.Equal(t, got.Array, got.Text)
	assert.Error(t, json.Unmarshal([]byte(`{"text": 5}`), &got))
}
