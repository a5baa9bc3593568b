// Package bench measures Logbay as a user gets it, through HTTP, and optionally
// VictoriaLogs (the peer) on the same lines in the same run. It starts both itself, on
// loopback. A run in which their answers differ is void, and reports nothing.
package bench

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"time"
)

// Options are the benchmark's flags.
type Options struct {
	Logbay      string        `required:"" type:"existingfile" placeholder:"PATH" help:"The logbay executable."`
	Peer        string        `type:"existingfile" placeholder:"PATH" help:"The victoria-logs executable. Without it, Logbay is measured alone."`
	PeerVersion string        `placeholder:"TEXT" help:"What the report calls the peer's version, for a build that does not know its own."`
	Lines       int           `default:"10000000" help:"How many lines to send. They cover 24 hours."`
	Seed        uint64        `default:"1" help:"The seed of the lines."`
	Shape       string        `default:"services" enum:"services,cluster" help:"Structured lines (services) or free text (cluster)."`
	Only        string        `default:"" enum:",protocols" placeholder:"PART" help:"Run another part in place of the usual run: protocols, which sends a quarter of the lines each as _bulk, OTLP and the two forms of Loki."`
	Dir         string        `type:"path" placeholder:"SCRATCH" help:"Where to make the run's folder, which needs 600 bytes a line. The default is the system's temporary folder."`
	Settle      time.Duration `default:"75s" help:"How long Logbay's data folder must keep its size to count as settled. Under 75s, it still holds merged-away parts."`
	Keep        bool          `help:"Keep the run's folder, for --reuse."`
	AlertRules  int           `placeholder:"N" help:"Measure only alerting, with so many rules, on lines that arrive as it runs."`
	AlertWindow time.Duration `default:"5m" help:"The window of those rules. They are evaluated five times in it."`
	Reuse       string        `type:"existingdir" placeholder:"FOLDER" help:"Run only the searches, on a folder that --keep left. Its lines, seed and shape apply."`
}

// Run writes the report to out, and what it is doing to progress.
func Run(ctx context.Context, o Options, out io.Writer, progress *log.Logger) error {
	if o.AlertRules > 0 {
		return runAlerts(ctx, o, out, progress)
	}
	if o.Only == "protocols" {
		return runProtocols(ctx, o, out, progress)
	}
	data, err := prepare(ctx, o, progress)
	if data.dir != "" && o.Reuse == "" {
		defer func() {
			if o.Keep {
				progress.Printf("kept; to search it again: --reuse %s", data.dir)
			} else {
				os.RemoveAll(data.dir)
			}
		}()
	}
	if err != nil {
		return err
	}
	result := report{data: data, settle: o.Settle}

	// Each system has the machine to itself while it ingests and merges.
	load := func(name string, system ingester, settle time.Duration) error {
		if o.Reuse != "" {
			return nil
		}
		progress.Printf("sending the lines to %s", name)
		figures, err := measureIngest(ctx, system, data, settle, progress)
		if err != nil {
			return fmt.Errorf("ingest into %s: %w", name, err)
		}
		result.ingest = append(result.ingest, figures)
		return nil
	}
	ours, err := startLogbay(ctx, o.Logbay, data)
	if err != nil {
		return err
	}
	defer ours.stop()
	if err := load("Logbay", ours, o.Settle); err != nil {
		return err
	}
	var theirs *peer
	if o.Peer != "" {
		if theirs, err = startPeer(ctx, o.Peer, data); err != nil {
			return err
		}
		defer theirs.stop()
		result.peerVersion = cmp.Or(o.PeerVersion, peerVersion(ctx, o.Peer), "of unknown version")
		if err := load("the peer", theirs, peerSettle); err != nil {
			return err
		}
	}
	if o.Reuse == "" {
		if err := data.finish(); err != nil {
			return err
		}
	}

	if result.searches, err = measureSearches(ctx, ours, theirs, data, progress); err != nil {
		return err
	}
	if result.explorer, err = measureExplorer(ctx, ours, data, progress); err != nil {
		return err
	}
	_, err = io.WriteString(out, result.markdown())
	return err
}

func prepare(ctx context.Context, o Options, progress *log.Logger) (dataset, error) {
	if o.Reuse != "" {
		return loadDataset(o.Reuse)
	}
	progress.Printf("generating %d lines", o.Lines)
	return generateDataset(ctx, o)
}
