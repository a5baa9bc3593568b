// Bench measures Logbay's ingest, disk and search, alone or beside VictoriaLogs.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/logbay/logbay/internal/bench"
)

func main() {
	var options bench.Options
	command := kong.Parse(&options, kong.Name("bench"), kong.Vars{"parts": bench.PartNames()},
		kong.Description("Measure Logbay, alone or beside VictoriaLogs, and print the results as Markdown."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := bench.Run(ctx, options, os.Stdout, log.New(os.Stderr, "", log.Ltime))
	stop()
	command.FatalIfErrorf(err)
}
