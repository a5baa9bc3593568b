package cli

import (
	"fmt"
	"io"

	"github.com/logbay/logbay/internal/record"
)

// printer returns the function that writes a row to out, as text or json.
func (s Selection) printer(format string, out io.Writer, onTerminal bool) (func(record.Row) error, error) {
	zone, err := record.ParseZone(s.zoneName())
	if err != nil {
		return nil, err
	}
	if format == "text" {
		return newTextPrinter(out, zone, s.text(), onTerminal).print, nil
	}
	return func(row record.Row) error {
		_, err := fmt.Fprintln(out, printableJSON(string(row.AppendJSON(nil))))
		return err
	}, nil
}
