package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

const probePause = 230 * time.Millisecond

// probes times marked lines from their acknowledgement to a webhook, which also takes the other rules' messages.
type probes struct {
	server *http.Server
	// heard holds when each alert arrived, by its rule's name and its line's mark.
	heard sync.Map
}

type probeAlert struct{ rule, mark string }

func (r *alertRun) probeIntervals() []time.Duration {
	return slices.Compact([]time.Duration{time.Second, r.every})
}

func (r *alertRun) startProbes(ctx context.Context) (*probes, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &probes{}
	p.server = &http.Server{Handler: p, ReadHeaderTimeout: time.Minute}
	go p.server.Serve(listener) //nolint:errcheck // it ends with close
	_, err = r.post(ctx, "/api/v1/teams/"+tableName+"/channels", map[string]string{"name": tableName, "type": "webhook", "url": "http://" + listener.Addr().String()})
	for _, every := range r.probeIntervals() {
		if err == nil {
			err = r.createRule(ctx, map[string]any{"name": every.String(), "query": "probe", "by": []string{"mark"}, "threshold": 0}, r.AlertWindow, every)
		}
	}
	if err != nil {
		p.close()
	}
	return p, err
}

func (p *probes) close() { p.server.Close() }

func (p *probes) ServeHTTP(_ http.ResponseWriter, request *http.Request) {
	var body struct {
		Alerts []struct{ Labels map[string]string }
	}
	_ = json.NewDecoder(request.Body).Decode(&body) // a mark that is never heard of voids the run
	for _, alert := range body.Alerts {
		p.heard.LoadOrStore(probeAlert{alert.Labels["alertname"], alert.Labels["mark"]}, time.Now())
	}
}

// run sends marks for a whole interval, so that some come just after a window has ended.
func (p *probes) run(ctx context.Context, r *alertRun, length time.Duration) error {
	acknowledged := map[string]time.Time{}
	for end := time.Now().Add(length); time.Now().Before(end); time.Sleep(probePause) {
		mark := fmt.Sprint("m", len(acknowledged))
		if err := r.send(ctx, strings.NewReader(`{"msg":"probe","mark":"`+mark+`"}`)); err != nil {
			return err
		}
		acknowledged[mark] = time.Now()
	}
	for _, every := range r.probeIntervals() {
		var longest time.Duration
		for mark, sent := range acknowledged {
			err := poll(ctx, pollInterval, every+time.Minute, func() (bool, error) {
				at, heard := p.heard.Load(probeAlert{every.String(), mark})
				if heard {
					longest = max(longest, at.(time.Time).Sub(sent))
				}
				return heard, nil
			})
			if err != nil {
				return fmt.Errorf("%w: no alert came for the line %s: %w", errVoid, mark, err)
			}
		}
		r.add(fmt.Sprintf("from an acknowledged line to the webhook, with a rule every %.0f s", every.Seconds()), "at most %.2f s, of %d lines", longest.Seconds(), len(acknowledged))
	}
	return nil
}

func percentile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(math.Ceil(share*float64(len(values))))-1]
}
