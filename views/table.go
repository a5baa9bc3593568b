package views

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/logbay/logbay/alerting"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
)

// maxFieldRows bounds the page of a table that has seen a great many names.
const maxFieldRows = 200

// TableDetail is a table's page.
type TableDetail struct {
	Table  tables.Table
	Tokens []models.IngestToken
	Fields []search.FieldInfo
	// Readers are only counted for an owner.
	Readers alerting.Readers
	// FieldFilter keeps the fields whose names hold it.
	FieldFilter string

	// NewToken is set on the one page that shows its secret.
	NewToken *accounts.NewToken
	Form     Form
	// Saved says that the form of time rounding and sampling has just been.
	Saved bool
}

// shownFields returns the first fields that match the filter, columns before map entries, and how many match.
func (d TableDetail) shownFields() (shown []search.FieldInfo, matches int) {
	filter := strings.ToLower(strings.TrimSpace(d.FieldFilter))
	for _, field := range d.Fields {
		if strings.Contains(strings.ToLower(field.Name), filter) {
			shown = append(shown, field)
		}
	}
	order := []string{"core", "declared", "promoted", "map"}
	slices.SortStableFunc(shown, func(a, b search.FieldInfo) int {
		return cmp.Compare(slices.Index(order, a.Storage), slices.Index(order, b.Storage))
	})
	return shown[:min(len(shown), maxFieldRows)], len(shown)
}

// command is a line for a POSIX shell, and what it does.
type command struct{ purpose, text string }

// sendCommands use the token that was just made, or else the one in $LOGBAY_TOKEN.
func (d TableDetail) sendCommands(baseURL string) []command {
	bearer, token := `"Authorization: Bearer $LOGBAY_TOKEN"`, `"$LOGBAY_TOKEN"`
	if d.NewToken != nil {
		bearer, token = shellQuote("Authorization: Bearer "+d.NewToken.Token), shellQuote(d.NewToken.Token)
	}
	curl := fmt.Sprintf("curl %s \\\n  -H %s \\\n ", shellQuote(baseURL+"/api/v1"+TableURL(d.Table.Name)+"/ingest"), bearer)
	send := fmt.Sprintf("logbay send --url %s --table %s \\\n  --token %s", shellQuote(baseURL), shellQuote(d.Table.Name), token)
	return []command{
		{"One line, with curl", curl + ` -d '{"level":"info","service":"demo","message":"hello from curl"}'`},
		{"A file, with curl", curl + " --data-binary @app.log"},
		{"Files or a pipe, with progress and safe retries", send + " app.log"},
	}
}

// shellQuote makes text one word that a POSIX shell takes literally.
func shellQuote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
