package bench

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"math"
	"net/http"
	"os"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/loggen"
)

const (
	feedRate, feedPause = 5000, 100 * time.Millisecond
	// thinkTime lies between two searches.
	thinkTime = 50 * time.Millisecond
)

// alertRun measures many rules, and searches beside them, on a table that is taking lines.
type alertRun struct {
	*logbay
	Options
	every    time.Duration
	progress *log.Logger
	rows     []row
}

func (r *run) measureAlerts(ctx context.Context) error {
	o := r.Options
	data, err := newDataset(o)
	if err != nil {
		return err
	}
	defer os.RemoveAll(data.dir)
	ours, err := startLogbay(ctx, o.Logbay, data)
	if err != nil {
		return err
	}
	defer ours.stop()
	if err := ours.prepare(ctx); err != nil {
		return err
	}
	run := &alertRun{logbay: ours, Options: o, every: o.AlertWindow / 5, progress: r.progress, rows: []row{cells("measure", "Logbay")}}
	group, ctx := errgroup.WithContext(ctx)
	done := make(chan struct{})
	group.Go(func() error { return run.feed(ctx, done) })
	group.Go(func() error {
		defer close(done)
		return run.measure(ctx)
	})
	if err := group.Wait(); err != nil {
		return err
	}
	r.printf("\n## %s alert rules\n\n- Input: seed %d, %s lines a second. Windows of %s, every %s.\n- Hardware: %s.\n",
		humanize.Comma(int64(o.AlertRules)), o.Seed, humanize.Comma(feedRate), o.AlertWindow, run.every, hardware())
	r.writeTable("Alerting", run.rows)
	return nil
}

func (r *alertRun) add(name, format string, values ...any) {
	r.progress.Printf(name+": "+format, values...)
	r.rows = append(r.rows, row{ours: []string{name, fmt.Sprintf(format, values...)}})
}

// feed sends lines as their time comes, until done.
func (r *alertRun) feed(ctx context.Context, done <-chan struct{}) error {
	const span, batch = 24 * time.Hour, int(feedRate * feedPause / time.Second)
	started := time.Now()
	generated, generator := io.Pipe()
	defer generated.Close()
	go func() {
		generator.CloseWithError(loggen.Services(generator, loggen.Options{Lines: feedRate * int(span.Seconds()), Seed: r.Seed, Span: span, End: started.Add(span)}))
	}()
	lines := bufio.NewScanner(generated)
	for due, sent := started.Add(feedPause), 0; ; due, sent = due.Add(feedPause), sent+batch {
		var body bytes.Buffer
		for i := 0; i < batch && lines.Scan(); i++ {
			body.Write(append(lines.Bytes(), '\n'))
		}
		select {
		case <-done:
			r.add("lines taken a second", "%.0f", float64(sent)/time.Since(started).Seconds())
			return nil
		default:
			time.Sleep(time.Until(due))
		}
		if err := r.send(ctx, &body); err != nil {
			return err
		}
	}
}

func (r *alertRun) measure(ctx context.Context) error {
	r.progress.Printf("filling a window of %s", r.AlertWindow)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(r.AlertWindow):
	}
	alone, err := r.searchFor(ctx, r.every)
	if err != nil {
		return err
	}
	probes, err := r.startProbes(ctx)
	if err != nil {
		return err
	}
	defer probes.close()
	for number := range r.AlertRules {
		if err := r.createRule(ctx, alertRule(number), r.AlertWindow, r.every); err != nil {
			return err
		}
	}
	// Each rule's first evaluation reads its whole window, as after a restart.
	var evaluated evaluations
	for _, phase := range []string{"first interval", "next two"} {
		var beside searchTimes
		group, both := errgroup.WithContext(ctx)
		length := r.every + 2*time.Second
		if evaluated.count > 0 {
			length += r.every
			group.Go(func() error { return probes.run(both, r, r.every) })
		}
		group.Go(func() (err error) {
			beside, err = r.searchFor(both, length)
			return err
		})
		if err := group.Wait(); err != nil {
			return err
		}
		before := evaluated
		if evaluated, err = r.evaluations(ctx); err != nil {
			return err
		}
		if evaluated.count == before.count {
			return fmt.Errorf("%w: no rule was evaluated", errVoid)
		}
		r.add(phase+": evaluations", "%d, of which %d were stored over 5 s after their window's end; the lag was then %.1f s",
			evaluated.count-before.count, evaluated.late-before.late, evaluated.lag)
		r.add(phase+": search page", "median %s ms against %s alone (%s); 90th percentile %s against %s (%s)",
			milliseconds(beside.median), milliseconds(alone.median), ratio(beside.median, alone.median),
			milliseconds(beside.slow), milliseconds(alone.slow), ratio(beside.slow, alone.slow))
	}
	return nil
}

func (r *alertRun) createRule(ctx context.Context, rule map[string]any, window, every time.Duration) error {
	rule["team"], rule["table"], rule["channels"], rule["window"], rule["every"] = tableName, tableName, []string{tableName}, window.String(), every.String()
	_, err := r.post(ctx, "/api/v1/alerts", rule)
	return err
}

// searchTimes are geometric means over the classes, in seconds.
type searchTimes struct{ median, slow float64 }

// searchFor asks for the search page of each class in turn, over the last window.
func (r *alertRun) searchFor(ctx context.Context, length time.Duration) (searchTimes, error) {
	times := map[string][]float64{}
	for end := time.Now().Add(length); time.Now().Before(end); {
		for _, c := range serviceClasses() {
			if c.sample != "" || c.metric != "" {
				continue
			}
			now := time.Now()
			found, err := r.ask(ctx, question{class: c, window: window{now.Add(-r.AlertWindow), now}})
			if err != nil {
				return searchTimes{}, err
			}
			times[c.name] = append(times[c.name], found.took.Seconds())
			time.Sleep(thinkTime)
		}
	}
	result := searchTimes{1, 1}
	for _, each := range times {
		result.median *= math.Pow(median(each), 1/float64(len(times)))
		result.slow *= math.Pow(percentile(each, 0.9), 1/float64(len(times)))
	}
	return result, nil
}

// evaluations are those since the server's start.
type evaluations struct {
	count, late uint64
	// delay is the sum of their delays, in seconds.
	lag, delay float64
}

func (l *logbay) evaluations(ctx context.Context) (so evaluations, err error) {
	text, err := l.do(ctx, request{method: http.MethodGet, path: "/metrics"})
	if err != nil {
		return so, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
	if err != nil {
		return so, err
	}
	delays := families["logbay_alert_evaluation_delay_seconds"].GetMetric()[0].GetHistogram()
	so.delay = delays.GetSampleSum()
	so.count, so.lag = delays.GetSampleCount(), families["logbay_alert_scheduler_lag_seconds"].GetMetric()[0].GetGauge().GetValue()
	if failed := families["logbay_alert_evaluation_failures_total"].GetMetric()[0].GetCounter().GetValue(); failed > 0 {
		return so, fmt.Errorf("%w: of %d evaluations, %.0f failed", errVoid, so.count, failed)
	}
	for _, bucket := range delays.GetBucket() {
		if bucket.GetUpperBound() == 5 {
			so.late = so.count - bucket.GetCumulativeCount()
		}
	}
	return so, nil
}
