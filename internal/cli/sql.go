package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/rivo/uniseg"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/usersql"
)

// widestColumn is as far as the other cells of a column are padded.
const widestColumn = 80

// SQL prints the answer to a SELECT.
type SQL struct {
	Connection `embed:""`
	From       string   `help:"The start of the range that each table stands for: RFC 3339, epoch seconds, or relative such as now-15m. The default is the last hour."`
	To         string   `help:"The end of the range, which is not part of it. The default is now."`
	Zone       string   `name:"tz" help:"The zone of --from, --to and search(). The default is this machine's. SQL's own times are in UTC."`
	Output     string   `default:"text" enum:"text,json,csv" help:"text, json (an object on each line) or csv."`
	Statement  []string `arg:"" optional:"" name:"sql" help:"The statement. Without one, it is read from standard input."`
}

// Run prints the rows to standard output, and their number to standard error.
func (s *SQL) Run(ctx context.Context, streams Streams) error {
	text, err := s.text(streams.Stdin)
	if err != nil {
		return err
	}
	c, err := s.connect()
	if err != nil {
		return err
	}
	body, err := json.Marshal(search.SQLRequest{SQL: text, From: search.Instant(s.From), To: search.Instant(s.To), Zone: cmp.Or(s.Zone, localZone())})
	if err != nil {
		return err
	}
	var answer exactAnswer
	err = c.retry(ctx, call{
		method: http.MethodPost, path: "/sql", header: http.Header{"Content-Type": {"application/json"}},
		body: io.NewSectionReader(bytes.NewReader(body), 0, int64(len(body))),
	}, &answer, readPatience(streams.Stderr))
	if err != nil {
		return pointAtLine(streams.Stderr, text, err)
	}
	if err := s.print(streams.Stdout, answer.SQLResult); err != nil {
		return err
	}
	warn(streams.Stderr, answer.Warnings...)
	ending := "."
	if s.From == "" && s.To == "" {
		ending = ", from the last hour. To look further back, add --from now-7d."
	}
	fmt.Fprintf(streams.Stderr, "%s%s\n", english.Plural(len(answer.Rows), "row", ""), ending)
	return nil
}

func (s *SQL) text(stdin io.Reader) (string, error) {
	if text := strings.Join(s.Statement, " "); text != "" && text != "-" {
		return text, nil
	}
	if isTerminal(stdin) {
		return "", fault.New(fault.Invalid, `Give a statement, as in: logbay sql "SELECT level, count() FROM my_table GROUP BY level"`)
	}
	// One byte too many lets the server say that it is too long.
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)), usersql.MaxBytes+1))
	return string(text), err
}

// exactAnswer keeps each number's digits.
type exactAnswer struct{ search.SQLResult }

func (a *exactAnswer) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(&a.SQLResult)
}

func (s *SQL) print(stdout io.Writer, result search.SQLResult) error {
	var out strings.Builder // it takes every write
	switch s.Output {
	case "json":
		_ = result.WriteJSONLines(&out)
		lines := strings.Split(out.String(), "\n")
		for i, line := range lines {
			lines[i] = printableJSON(line)
		}
		_, err := io.WriteString(stdout, strings.Join(lines, "\n"))
		return err
	case "csv":
		if !isTerminal(stdout) {
			return result.WriteCSV(stdout)
		}
		_ = result.WriteCSV(&out)
	default:
		writeColumns(&out, result)
	}
	_, err := io.WriteString(stdout, printable(out.String(), "\n"))
	return err
}

// writeColumns lines the cells up, with numbers to the right.
func writeColumns(out *strings.Builder, result search.SQLResult) {
	rows, widths := result.Cells(), make([]int, len(result.Columns))
	isNumber := make([]bool, len(widths))
	for r, row := range rows {
		for i, cell := range row {
			if r > 0 && result.Rows[r-1][i] == nil {
				cell = "NULL"
			} else if r > 0 {
				_, isNumber[i] = result.Rows[r-1][i].(json.Number)
			}
			row[i] = strings.ReplaceAll(oneLine(cell), "\t", `\t`)
			widths[i] = max(widths[i], min(uniseg.StringWidth(row[i]), widestColumn))
		}
	}
	for _, row := range rows {
		for i, cell := range row {
			if padding := strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(cell))); isNumber[i] {
				row[i] = padding + cell
			} else if i < len(row)-1 {
				row[i] = cell + padding
			}
		}
		out.WriteString(strings.Join(row, "  ") + "\n")
	}
}

// pointAtLine is pointAt for a text of several lines.
func pointAtLine(stderr io.Writer, text string, err error) error {
	if failure, ok := errors.AsType[*callError](err); ok && failure.position > 0 {
		chars := []rune(text)
		at := min(failure.position-1, len(chars))
		start := at
		for start > 0 && chars[start-1] != '\n' {
			start--
		}
		line, _, _ := strings.Cut(string(chars[start:]), "\n")
		_ = Selection{Query: []string{strings.TrimSuffix(line, "\r")}}.pointAt(stderr, &callError{position: at - start + 1})
	}
	return err
}
