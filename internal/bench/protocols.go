package bench

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
)

// protocol is another system's way to send lines, which Logbay and the peer both take.
type protocol struct {
	name, contentType string
	path, peerPath    string
	// peerQuery has the peer store the same columns as Logbay does.
	peerQuery url.Values
	encode    func(lines []byte) ([]byte, error)
}

func protocols() []protocol {
	const loki, protobuf = "/loki/api/v1/push", "application/x-protobuf"
	lokiQuery := url.Values{"_msg_field": {"message"}, "ignore_fields": {"timestamp"}}
	return []protocol{
		{"Elasticsearch `_bulk`", "application/x-ndjson", "/es/_bulk", "/insert/elasticsearch/_bulk", peerFields(), bulkBody},
		{"OTLP, protobuf", protobuf, "/otlp/v1/logs", "/insert/opentelemetry/v1/logs", nil, otlpBody},
		{"Loki, protobuf", protobuf, loki, "/insert" + loki, lokiQuery, lokiBody},
		{"Loki, JSON", "application/json", loki, "/insert" + loki, lokiQuery, lokiJSONBody},
	}
}

// measureProtocols shares the lines out among the protocols, and sends the same bodies of each to both systems.
func (r *run) measureProtocols(ctx context.Context) error {
	o := r.Options
	o.Lines = max(o.Lines/len(protocols()), minLines)
	data, err := generateDataset(ctx, o)
	defer os.RemoveAll(data.dir)
	if err != nil {
		return err
	}
	rows := []row{{[]string{"protocol", "Logbay"}, []string{"peer", "ratio"}}}
	for _, p := range protocols() {
		r.progress.Printf("sending the lines as %s", p.name)
		ours, theirs, err := p.measure(ctx, o, data)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		rows = append(rows, rateRow(p.name, ours, theirs))
	}
	r.writeHead(data)
	r.writeTable("Lines a second, by protocol", rows)
	return nil
}

// measure gives each system an empty folder, and the machine to itself.
func (p protocol) measure(ctx context.Context, o Options, lines dataset) (ours, theirs float64, err error) {
	data, err := p.recode(ctx, lines)
	defer os.RemoveAll(data.dir)
	if err != nil {
		return 0, 0, err
	}
	system, err := startLogbay(ctx, o.Logbay, data)
	if err != nil {
		return 0, 0, err
	}
	ours, err = timeIngest(ctx, sentBy{system, func(body io.Reader) request {
		return request{method: http.MethodPost, path: p.path, token: system.ingestToken, contentType: p.contentType, body: body}
	}, system.client}, data)
	if system.stop(); err != nil || o.Peer == "" {
		return ours, 0, err
	}
	other, err := startPeer(ctx, o.Peer, data)
	if err != nil {
		return 0, 0, err
	}
	defer other.stop()
	theirs, err = timeIngest(ctx, sentBy{other, func(body io.Reader) request {
		return request{method: http.MethodPost, path: p.peerPath, query: p.peerQuery, contentType: p.contentType, body: body}
	}, other.client}, data)
	return ours, theirs, err
}

// recode writes the bodies in the protocol's form to a folder of their own, so that making them is not timed.
func (p protocol) recode(ctx context.Context, lines dataset) (dataset, error) {
	data := lines
	data.dir, data.bodies = filepath.Join(lines.dir, "protocol"), nil
	input, err := os.Open(filepath.Join(lines.dir, inputFile))
	if err != nil {
		return data, err
	}
	defer input.Close()
	if err := os.Mkdir(data.dir, 0o700); err != nil {
		return data, err
	}
	output, err := os.Create(filepath.Join(data.dir, inputFile))
	if err != nil {
		return data, err
	}
	defer output.Close()
	var written int64
	for _, part := range lines.bodies {
		plain := make([]byte, part.length)
		_, err := input.ReadAt(plain, part.offset)
		body, encodeErr := p.encode(plain)
		_, writeErr := output.Write(body)
		if err := cmp.Or(err, encodeErr, writeErr, ctx.Err()); err != nil {
			return data, err
		}
		data.bodies, written = append(data.bodies, section{written, int64(len(body))}), written+int64(len(body))
	}
	return data, output.Sync()
}

// sentBy is a system that is sent its bodies by another call. A line that it rejects shows in the final count.
type sentBy struct {
	ingester
	call   func(body io.Reader) request
	client client
}

func (s sentBy) send(ctx context.Context, body io.Reader) error {
	_, err := s.client.do(ctx, s.call(body))
	return err
}
