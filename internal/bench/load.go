package bench

import (
	"context"
	"fmt"
	"os"

	"github.com/dustin/go-humanize"
)

// withTable calls use while the systems are running and hold the run's lines.
func (r *run) withTable(ctx context.Context, use func() error) (err error) {
	if r.Reuse != "" {
		r.data, err = loadDataset(r.Reuse)
	} else {
		r.progress.Printf("generating %d lines", r.Lines)
		r.data, err = generateDataset(ctx, r.Options)
		defer r.leaveFolder()
	}
	if err != nil {
		return err
	}
	r.writeHead(r.data)
	if r.ours, err = startLogbay(ctx, r.Logbay, r.data); err != nil {
		return err
	}
	defer func() { r.ours.stop() }() // a part may start it anew
	if r.Reuse != "" {
		if err := r.ours.makeToken(ctx); err != nil {
			return err
		}
	}
	ours, err := r.load(ctx, r.ours, r.ours.server)
	if err != nil {
		return err
	}
	var theirs ingestFigures
	if r.Peer != "" {
		if r.theirs, err = startPeer(ctx, r.Peer, r.data); err != nil {
			return err
		}
		defer r.theirs.stop()
		if theirs, err = r.load(ctx, r.theirs, r.theirs.server); err != nil {
			return err
		}
	}
	if r.Reuse == "" {
		r.writeIngest(ours, theirs)
		if err := r.data.finish(); err != nil {
			return err
		}
	}
	for _, folder := range r.folders {
		if _, err := folder.look(); err != nil {
			return err
		}
	}
	return use()
}

func (r *run) leaveFolder() {
	if r.Keep && r.data.dir != "" {
		r.progress.Printf("kept; to search it again: --reuse %s", r.data.dir)
	} else {
		os.RemoveAll(r.data.dir)
	}
}

type ingestFigures struct {
	linesPerSecond      float64
	memory, childMemory int64
}

// load gives a system the machine to itself while it takes the lines and merges them.
func (r *run) load(ctx context.Context, system ingester, s *server) (f ingestFigures, err error) {
	r.folders = append(r.folders, &folderWatch{measure: s.diskBytes})
	if r.Reuse == "" {
		r.progress.Printf("sending the lines to %s", s.name)
		if f.linesPerSecond, err = timeIngest(ctx, system, r.data); err != nil {
			return f, fmt.Errorf("ingest into %s: %w", s.name, err)
		}
		f.memory, f.childMemory = s.peakMemory()
		r.progress.Printf("%.0f lines a second; waiting for its merges", f.linesPerSecond)
	}
	return f, s.awaitRest(ctx, r.Settle)
}

func (r *run) writeIngest(ours, theirs ingestFigures) {
	r.writeTable("Ingest", []row{
		{[]string{"measure", "Logbay"}, []string{"peer", "ratio"}},
		rateRow("lines a second", ours.linesPerSecond, theirs.linesPerSecond),
		{[]string{"peak resident memory of the server", mebibytes(ours.memory)}, []string{mebibytes(theirs.memory), ""}},
		{[]string{"peak resident memory of its engine", mebibytes(ours.childMemory)}, []string{"", ""}},
	})
	r.ratioTarget("ingest, with durable acknowledgements", ours.linesPerSecond/theirs.linesPerSecond, r.data.targets().ingest)
}

func rateRow(name string, ours, theirs float64) row {
	return row{[]string{name, humanize.Comma(int64(ours))}, []string{humanize.Comma(int64(theirs)), ratio(ours, theirs)}}
}
