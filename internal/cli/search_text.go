package cli

import (
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/syntax"
)

// The parameters of the terminal's colour codes.
const (
	plain    = ""
	faint    = "2"
	red      = "31"
	green    = "32"
	yellow   = "33"
	magenta  = "35"
	cyan     = "36"
	reversed = "7"
)

// textPrinter writes a row as its time, level, table, domain, host, message and fields.
type textPrinter struct {
	out  io.Writer
	zone *time.Location
	// newline stands for one in a message. A pipe gets one line for each row; a terminal gets
	// an indented line, which log text cannot pass off as another row.
	newline     string
	coloured    bool
	highlighter *syntax.Highlighter // nil without colour
}

func newTextPrinter(out io.Writer, zone *time.Location, query string, onTerminal bool) *textPrinter {
	p := &textPrinter{out: out, zone: zone, newline: `\n`}
	if onTerminal {
		p.newline = "\n    "
		p.coloured = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	// Whether a query is wrong is for the server to say.
	if tree, err := syntax.Parse(query); err == nil && p.coloured {
		p.highlighter = syntax.NewHighlighter(tree)
	}
	return p
}

func (p *textPrinter) print(row record.Row) error {
	words := []string{p.paint(faint, row.When().In(p.zone).Format("2006-01-02T15:04:05.000Z07:00"))}
	if row.Level != "" {
		words = append(words, p.paint(levelColour(row.Level), oneLine(strings.ToUpper(row.Level))))
	}
	for _, core := range []struct{ name, text, colour string }{
		{record.Table, row.Table, magenta}, {record.Domain, row.Domain, cyan}, {record.Host, row.Host, faint}, {record.Message, row.Message, plain},
	} {
		if core.text != "" {
			words = append(words, p.highlight(core.name, core.text, core.colour))
		}
	}
	for _, field := range row.Fields {
		text := field.String()
		if field.Kind == record.String && (text == "" || strings.ContainsAny(text, " \"=\n")) {
			text = strconv.Quote(text)
		}
		words = append(words, p.paint(faint, oneLine(field.Name)+"=")+p.highlight(field.Name, text, plain))
	}
	_, err := io.WriteString(p.out, strings.Join(words, " ")+"\n")
	return err
}

func (p *textPrinter) highlight(field, text, colour string) string {
	if p.highlighter == nil {
		return p.paint(colour, printable(text, p.newline))
	}
	var out strings.Builder
	for _, part := range p.highlighter.Split(field, text) {
		partColour := colour
		if part.Match {
			partColour = reversed
		}
		out.WriteString(p.paint(partColour, printable(part.Text, p.newline)))
	}
	return out.String()
}

func (p *textPrinter) paint(colour, safeText string) string {
	if !p.coloured || colour == plain {
		return safeText
	}
	return "\x1b[" + colour + "m" + safeText + "\x1b[0m"
}

func levelColour(level string) string {
	switch level {
	case "error", "fatal":
		return red
	case "warn":
		return yellow
	case "info":
		return green
	}
	return faint
}
