package lookups

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/models"
)

// DeletedColumn marks a row that deletes its key.
const DeletedColumn = "_deleted"

// update is one version of a row.
type update struct {
	row     models.LookupRow
	columns []string
	// present says that the update has no version, and outranks whatever is stored when it is applied.
	present bool
}

// cell is a column's text. An empty one is missing.
type cell struct{ column, text string }

// newUpdate makes a row of its cells. Its error goes after the name of a line or message.
func newUpdate(table models.Lookup, cells []cell) (u update, err error) {
	texts := map[string]string{}
	for _, c := range cells {
		column := columnName(c.column)
		switch earlier := texts[column]; {
		case c.text == "" || c.text == earlier:
		case !isName(column):
			return u, fmt.Errorf("the value %.40q is in a column with no name, or one that is not a line of up to %d bytes", c.text, maxNameBytes)
		case earlier != "":
			return u, fmt.Errorf("there are two columns named %q", column)
		case len(c.text) > maxCellBytes:
			return u, fmt.Errorf("the value of %s is over %d bytes", column, maxCellBytes)
		case !utf8.ValidString(c.text) || strings.Contains(c.text, "\x00"):
			return u, fmt.Errorf("the value of %s is not UTF-8 text. Save the file as UTF-8", column)
		default:
			texts[column], u.columns = c.text, append(u.columns, column)
		}
	}
	if u.row.Key = texts[table.KeyColumn]; u.row.Key == "" {
		return u, fmt.Errorf("the key column %q has no value", table.KeyColumn)
	}
	if u.row.Deleted, err = strconv.ParseBool(cmp.Or(texts[DeletedColumn], "false")); err != nil {
		return u, errors.New(DeletedColumn + " must be true or false")
	}
	version := texts[table.VersionColumn]
	if u.present = table.VersionColumn == "" || version == "" && u.row.Deleted; !u.present {
		if u.row.Version, err = parseVersion(version); err != nil {
			return u, fmt.Errorf("the version %.40q in column %q is neither a whole number nor a time such as 2027-01-04T10:00:00Z", version, table.VersionColumn)
		}
	}
	if u.row.Deleted {
		u.columns = nil
		return u, nil
	}
	delete(texts, table.KeyColumn)
	delete(texts, DeletedColumn)
	u.columns = slices.DeleteFunc(u.columns, func(column string) bool { return texts[column] == "" })
	encoded, err := json.Marshal(texts)
	u.row.Cells = string(encoded)
	return u, err
}

func parseVersion(text string) (int64, error) {
	number, err := strconv.ParseInt(text, 10, 64)
	if _, isNumber := record.ParseNumber(text); isNumber {
		return number, err
	}
	at, ok := record.ParseTime(text, time.UTC)
	if !ok {
		at, err = time.Parse(time.DateOnly, text)
		ok = err == nil
	}
	if !ok || !time.Unix(0, at.UnixNano()).Equal(at) {
		return 0, strconv.ErrSyntax
	}
	return at.UnixNano(), nil
}

// newer orders all versions of a key, so that the same one wins in any order of arrival. Of equal versions a deletion wins.
func newer(a, b models.LookupRow) bool {
	if a.Version != b.Version || a.Deleted == b.Deleted {
		return cmp.Or(cmp.Compare(a.Version, b.Version), strings.Compare(a.Cells, b.Cells)) > 0
	}
	return a.Deleted
}

func bytesOf(row models.LookupRow) int {
	if row.Deleted {
		return 0
	}
	return len(row.Key) + len(row.Cells)
}
