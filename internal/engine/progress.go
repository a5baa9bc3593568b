package engine

import (
	"fmt"
	"io"
	"time"
)

// showWhile prints a line that grows by a dot for each second of work. npm reports no
// byte counts, and dots read as well in a service's log as in a terminal.
func showWhile(progress io.Writer, label string, work func() error) error {
	started := time.Now()
	_, _ = fmt.Fprint(progress, label+" ")
	done := make(chan error)
	go func() { done <- work() }()
	for {
		select {
		case <-time.After(time.Second):
			_, _ = fmt.Fprint(progress, ".")
		case err := <-done:
			_, _ = fmt.Fprintf(progress, " %s\n", time.Since(started).Round(time.Second))
			return err
		}
	}
}
