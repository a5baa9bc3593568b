// Package bench measures Logbay as a user gets it, through HTTP, and optionally
// VictoriaLogs (the peer) on the same lines in the same run. It starts both itself, on
// loopback. A run in which their answers differ is void, and stops with an error.
package bench

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log"
	"time"
)

// Options are the benchmark's flags.
type Options struct {
	Logbay      string        `required:"" type:"existingfile" placeholder:"PATH" help:"The logbay executable."`
	Peer        string        `type:"existingfile" placeholder:"PATH" help:"The victoria-logs executable. Without it, Logbay is measured alone."`
	PeerVersion string        `placeholder:"TEXT" help:"What the report calls the peer's version, for a build that does not know its own."`
	Only        []string      `default:"search,disk,users" placeholder:"PART" help:"The parts to run (${default}), of: ${parts}."`
	Lines       int           `default:"10000000" help:"How many lines to send. They cover 24 hours."`
	Seed        uint64        `default:"1" help:"The seed of the lines."`
	Shape       string        `default:"services" enum:"services,cluster,wide" help:"Structured lines (services), free text (cluster), or 200 sparse fields (wide)."`
	Dir         string        `type:"path" placeholder:"SCRATCH" help:"Where to make the run's folder, which needs up to 900 bytes a line. The default is the system's temporary folder."`
	Keep        bool          `help:"Keep the run's folder, for --reuse."`
	Reuse       string        `type:"existingdir" placeholder:"FOLDER" help:"Send no lines, but run the parts on a folder that --keep left. Its lines, seed and shape apply."`
	Chart       string        `type:"path" placeholder:"FILE" help:"Draw each class's ratio to the peer in this SVG file."`
	Settle      time.Duration `default:"75s" help:"How long a data folder must keep its size to count as settled. Under 75s, Logbay's still holds merged-away parts."`
	UsersTime   time.Duration `default:"10s" help:"The least time for which the users search, for each span and system."`
	Features    string        `placeholder:"TEXT" help:"In the width part, time only the features whose names hold this text."`
	CacheUsers  int           `default:"200" placeholder:"N" help:"How many users refresh the same search in the cache part (${default})."`
	AlertRules  int           `default:"1000" placeholder:"N" help:"How many rules the alerts part has (${default})."`
	AlertWindow time.Duration `default:"5m" help:"The window of those rules. They are evaluated five times in it."`

	GrowthLines  int           `default:"100000000" placeholder:"N" help:"How many lines the growth part sends, over 7 days (${default}). They need about 60 bytes of disk each."`
	GrowthMemory string        `default:"2GiB" placeholder:"SIZE" help:"Logbay's --memory in that part (${default}), or 0 for the machine's."`
	GrowthWait   time.Duration `default:"4m" help:"The longest that it waits for merges before it searches."`
	GrowthPasses int           `default:"20" placeholder:"N" help:"Over how many random hours it asks each class (${default})."`
	IdleTime     time.Duration `default:"20s" help:"For how long an idle server's use of the processors is measured."`
}

// run is what a part works with.
type run struct {
	Options
	*report
	progress *log.Logger

	// These are set for the parts that use the loaded table. theirs is nil without a peer.
	data   dataset
	ours   *logbay
	theirs *peer
	// folders watch the sizes of Logbay's data folder and the peer's, from the end of their merges.
	folders  []*folderWatch
	searches []timing
}

// Run writes the report to out, a table at a time, and what it is doing to progress.
func Run(ctx context.Context, o Options, out io.Writer, progress *log.Logger) error {
	shared, apart, err := chooseParts(o.Only)
	if err != nil {
		return err
	}
	r := &run{Options: o, report: &report{out: out}, progress: progress}
	if o.Peer != "" {
		r.peerVersion = cmp.Or(o.PeerVersion, peerVersion(ctx, o.Peer), "of unknown version")
	}
	if len(shared) > 0 {
		if err := r.withTable(ctx, func() error { return r.measure(ctx, shared) }); err != nil {
			return err
		}
	}
	if err := r.measure(ctx, apart); err != nil {
		return err
	}
	r.writeTargets()
	return r.failed
}

func (r *run) measure(ctx context.Context, parts []part) error {
	for _, p := range parts {
		r.progress.Printf("measuring %s", p.name)
		if err := p.measure(r, ctx); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
	}
	return nil
}
