package shippers_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/elastic/elastic-transport-go/v8/elastictransport"
	"github.com/elastic/go-elasticsearch/v9"
	"github.com/elastic/go-elasticsearch/v9/esutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// documents are laid out as Filebeat's are.
func (s *site) documents() (all []map[string]any) {
	for n := range s.lines {
		all = append(all, map[string]any{
			"@timestamp": s.timeOf(n), "message": fmt.Sprintf(text, n), "tags": []string{"a", "b"},
			"log": map[string]any{"level": "WARN", "offset": n}, "host": map[string]any{"name": "web-1"}, "service": map[string]any{"name": "shop"},
		})
	}
	return all
}

func documentFields(n int) map[string]any {
	return map[string]any{"domain": "shop", "service.name": "shop", "host.name": "web-1", "log.level": "WARN", "log.offset": n, "tags": []string{"a", "b"}}
}

func TestElasticsearchGoBulkIndexer(t *testing.T) {
	s := newSite(t)
	s.refuseAtFirst()
	id, secret, _ := strings.Cut(s.token, ":")
	client, err := elasticsearch.New(
		elasticsearch.WithAddresses(s.URL+"/es"), elasticsearch.WithBasicAuth(id, secret), elasticsearch.WithCompression(),
		elasticsearch.WithTransportOptions(elastictransport.WithMaxRetries(1000), elastictransport.WithRetryBackoff(func(int) time.Duration { return 100 * time.Millisecond })),
	)
	require.NoError(t, err)
	indexer, err := esutil.NewBulkIndexer(esutil.BulkIndexerConfig{Client: client, Index: "logs-2027.01.04", FlushBytes: 30_000})
	require.NoError(t, err)
	for _, document := range s.documents() {
		require.NoError(t, indexer.Add(t.Context(), esutil.BulkIndexerItem{Action: "index", Body: strings.NewReader(toJSON(t, document))}))
	}
	require.NoError(t, indexer.Close(t.Context()))
	assert.EqualValues(t, s.lines, indexer.Stats().NumIndexed)
	s.wantLines(documentFields)
}

func TestElasticsearchJavaScriptBulkHelper(t *testing.T) {
	s := newSite(t)
	s.node("@elastic/elasticsearch", `
		import assert from "node:assert";
		import { Client } from "@elastic/elasticsearch";
		const client = new Client({ node: input.url, auth: { apiKey: input.token } });
		assert.equal((await client.info()).version.number, "8.19.0");
		const [first, ...others] = input.documents;
		assert.equal((await client.index({ index: "logs", document: first })).result, "created");
		const dropped = [];
		const result = await client.helpers.bulk({
			datasource: [{ "@timestamp": "2001-01-01T00:00:00Z" }, ...others], flushBytes: 30000, refreshOnCompletion: true,
			onDocument: () => ({ create: { _index: "logs" } }), onDrop: (item) => dropped.push(item.error.reason),
		});
		assert.deepEqual([result.successful, result.failed], [others.length, 1]);
		assert.match(dropped[0], /retention/);`,
		map[string]any{"url": s.URL + "/es", "token": s.token, "documents": s.documents()})
	s.wantLines(documentFields)
}
