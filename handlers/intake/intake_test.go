package intake_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/snappy"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine/enginetest"
)

func TestMain(m *testing.M) { enginetest.Main(m) }

const (
	bulkPath = "/es/_bulk"
	otlpPath = "/otlp/v1/logs"
	grpcPath = "/opentelemetry.proto.collector.logs.v1.LogsService/Export"
	lokiPath = "/loki/api/v1/push"
)

// site is a server with a table, logs, and a token for it.
type site struct {
	*apptest.Bay
	t      *testing.T
	Token  string
	client *http.Client
}

func newSite(t *testing.T, adjust ...func(*app.Config)) *site {
	s := &site{Bay: apptest.New(t, adjust...), t: t, client: &http.Client{Transport: &http.Transport{Protocols: new(http.Protocols)}}}
	s.client.Transport.(*http.Transport).Protocols.SetUnencryptedHTTP2(true)
	t.Cleanup(s.client.CloseIdleConnections)
	s.Admin.CreateTable(t, "logs", nil)
	var made struct{ Token string }
	s.Admin.Call(t, http.MethodPost, "/tables/logs/tokens", map[string]any{"name": "shipper"}).Want(t, http.StatusCreated).Decode(t, &made)
	s.Token = made.Token
	return s
}

// send gives trailers as headers. Headers are names and values in turn.
func (s *site) send(method, path, body string, headers ...string) apptest.Answer {
	req, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+path, strings.NewReader(body))
	require.NoError(s.t, err)
	headers = append([]string{"Authorization", "Bearer " + s.Token, "Content-Type", "application/json"}, headers...)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	response, err := s.client.Do(req)
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	for name, values := range response.Trailer {
		response.Header[name] = values
	}
	return apptest.Answer{Status: response.StatusCode, Header: response.Header, Body: string(text)}
}

func (s *site) post(path, body string, headers ...string) apptest.Answer {
	return s.send(http.MethodPost, path, body, headers...)
}

func (s *site) count(query string) int { return s.Admin.Search(s.t, "logs", query).Total }

func bulk(documents ...string) string {
	return "{\"create\":{}}\n" + strings.Join(documents, "\n{\"create\":{}}\n") + "\n"
}

// field is a protobuf field that holds bytes.
func field(number byte, content string) string {
	return string(binary.AppendUvarint([]byte{number<<3 | 2}, uint64(len(content)))) + content
}

func grpcFrame(compressed byte, message string) string {
	return string(binary.BigEndian.AppendUint32([]byte{compressed}, uint32(len(message)))) + message
}

func gzipped(plain []byte) string {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	_, _ = writer.Write(plain) // to memory
	_ = writer.Close()
	return packed.String()
}

func TestEveryFormOfATokenWorksAndNoOther(t *testing.T) {
	s := newSite(t)
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	good := []string{"Bearer " + s.Token, "ApiKey " + s.Token, "bearer " + encode(s.Token), "ApiKey " + encode(s.Token), "Basic " + encode(s.Token), "Basic " + encode("any:"+s.Token)}
	for _, authorization := range good {
		s.post("/es/logs/_doc", `{"message":"the same"}`, "Authorization", authorization).Want(t, http.StatusCreated)
	}
	assert.Equal(t, len(good), s.count(""), "a body that is repeated after a success is stored again")

	for _, authorization := range []string{"", "Basic " + encode(s.Token+"x"), "Digest " + s.Token, "Bearer " + s.Admin.Token} {
		for _, path := range []string{bulkPath, otlpPath, lokiPath} {
			assert.Contains(t, s.post(path, "{}", "Authorization", authorization).Want(t, http.StatusUnauthorized).Body, "token")
		}
		assert.Equal(t, "16", s.post(grpcPath, grpcFrame(0, ""), "Authorization", authorization).Header.Get("Grpc-Status"))
	}
}

func TestTheHandshakeSaysThatAllIsSetUp(t *testing.T) {
	s := newSite(t)
	for call, want := range map[string]string{
		"GET /es": `"number":"8.19.0"`, "GET /es/": `"build_flavor":"default"`, "HEAD /es/": "", "GET /es/_license?human=false": `"status":"active"`,
		"GET /es/_ilm/policy/filebeat": `{"filebeat":{"policy"`, "HEAD /es/_index_template/filebeat-8": "", "GET /es/_template/logstash": "{}",
		"GET /es/_data_stream/a": `{"data_streams":[]}`, "HEAD /es/ecs-logstash": "", "GET /es/_ingest/pipeline/a": "{}", "GET /es/_xpack": `"ilm"`,
		"GET /es/_cluster/health": "green", "GET /es/_cat/health": "green", "POST /es/logs/_refresh": "_shards",
		"PUT /es/_ilm/policy/a": "acknowledged", "PUT /es/_index_template/a": "acknowledged", "PUT /es/%3Clogs-%7Bnow%2Fd%7D-1%3E": "acknowledged",
	} {
		method, path, _ := strings.Cut(call, " ")
		answer := s.send(method, path, "{}")
		assert.Equal(t, http.StatusOK, answer.Status, call)
		assert.Contains(t, answer.Body, want, call)
		assert.Equal(t, "Elasticsearch", answer.Header.Get("X-Elastic-Product"), call)
	}
	s.send(http.MethodGet, "/es/_nodes/http", "").Want(t, http.StatusNotFound)
	for _, path := range []string{"/es/logs/_search", "/es/logs/_update/1", "/es/logs/_delete_by_query", "/es/logs/event/_search"} {
		s.post(path, "{}").Want(t, http.StatusNotFound)
	}
	assert.Zero(t, s.count(""))
	for _, path := range []string{"/es/system/events", "/es/logs/_doc/1", "/es/logs/_create/1"} {
		assert.NotContains(t, s.post(path, "{\n\"a\": 1\n}").Want(t, http.StatusCreated).Body, "status")
	}
	assert.Equal(t, 3, s.count("a=1"))
}

func TestLinesThatCanNeverBeStoredAreReportedAlone(t *testing.T) {
	s := newSite(t)
	const expired = `{"@timestamp":"2001-01-01T00:00:00Z"}`
	assert.Regexp(t, `^\{"took":\d+,"errors":false,"items":\[\{"create":\{"status":201\}\}\]\}$`, s.post("/es/a/_bulk?pretty", bulk("{}")).Body)
	assert.Regexp(t, `"errors":true,"items":\[\{"delete":\{"status":400,"error":\{"type":"\w+","reason":"Logbay only appends[^"]+"\}\}\},`+
		`\{"create":\{"status":201\}\},\{"create":\{"status":400,.*retention`, s.post(bulkPath, "{\"delete\":{}}\n"+bulk("{}", expired)).Body)
	assert.Contains(t, s.post(bulkPath, bulk("no"), "User-Agent", "Fluent-Bit").Body, `"errors":false,"items":[`)
	statuses := regexp.MustCompile(`"status":(\d+)`).FindAllString(s.post(bulkPath, strings.Repeat(bulk(expired, "{}"), 150)).Body, -1)
	assert.Equal(t, strings.Repeat(`"status":400"status":201`, 150), strings.Join(statuses, ""))
	assert.Contains(t, s.post("/es/a/_doc", expired).Want(t, http.StatusBadRequest).Body, "retention")

	otlp := s.post(otlpPath, `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{},{"timeUnixNano":"1000000000000000000"}]}]}]}`)
	assert.Regexp(t, `"partialSuccess":\{"errorMessage":"1 of 2 lines.*retention.*","rejectedLogRecords":"1"`, otlp.Want(t, http.StatusOK).Body)
	loki := s.post(lokiPath, `{"streams":[{"values":[["1000000000000000000","old"],["","new"]]}]}`)
	assert.Contains(t, loki.Want(t, http.StatusBadRequest).Body, "1 of 2 lines")
	assert.Equal(t, 1+1+150+1+1, s.count(""))
}

func TestABatchThatIsPartlyOverAQuotaIsRetriedAndStoredOnce(t *testing.T) {
	s := newSite(t)
	quota := func(quotas map[string]any) {
		s.Admin.Call(t, http.MethodPut, "/tables/logs/limits", map[string]any{"domain_quotas": quotas}).Want(t, http.StatusOK)
	}
	quota(map[string]any{"noisy": 1})
	s.Admin.Ingest(t, "logs", `{"app":"noisy"}`)
	const quiet, noisy = `{"app":"quiet","msg":"sent"}`, `{"app":"noisy","msg":"sent"}`
	records := field(1, field(2, field(2, field(5, field(1, quiet)))+field(2, field(5, field(1, noisy)))))
	entries := string(snappy.Encode(nil, []byte(field(1, field(2, field(2, quiet))+field(2, field(2, noisy))))))
	sendAll := func() string {
		const protobuf = "application/x-protobuf"
		otlp := s.post(otlpPath, records+field(1, ""), "Content-Type", protobuf)
		assert.Equal(t, otlp.Status != http.StatusOK, otlp.Header.Get("Retry-After") != "")
		return fmt.Sprint(s.post(bulkPath, bulk(quiet, noisy)).Status, otlp.Status, s.post(lokiPath, entries, "Content-Type", protobuf).Status,
			" ", s.post(grpcPath, grpcFrame(0, records)).Header.Get("Grpc-Status"))
	}
	for range 2 {
		assert.Equal(t, "503 429 429 14", sendAll())
	}
	quota(map[string]any{})
	assert.Equal(t, "200 200 204 0", sendAll())
	assert.Equal(t, []int{4, 4}, []int{s.count("sent domain=quiet"), s.count("sent domain=noisy")})
}

func TestAnotherTokensIdenticalBatchIsNoRetry(t *testing.T) {
	s := newSite(t)
	s.Admin.Call(t, http.MethodPut, "/tables/logs/limits", `{"domain_quotas":{"noisy":1}}`).Want(t, http.StatusOK)
	s.Admin.Ingest(t, "logs", `{"app":"noisy"}`)
	body := bulk(`{"app":"quiet"}`, `{"app":"noisy"}`)
	s.post(bulkPath, body).Want(t, http.StatusServiceUnavailable)
	var other struct{ Token string }
	s.Admin.Call(t, http.MethodPost, "/tables/logs/tokens", `{"name":"other"}`).Want(t, http.StatusCreated).Decode(t, &other)
	s.post(bulkPath, body, "Authorization", "Bearer "+other.Token).Want(t, http.StatusServiceUnavailable)
	assert.Equal(t, 2, s.count("domain=quiet"))
}

func TestAFullDiskIsAnsweredAsOverload(t *testing.T) {
	s := newSite(t, func(cfg *app.Config) { cfg.MinFreeDisk = 1 << 60 })
	for _, path := range []string{bulkPath, "/es/a/_doc", otlpPath, lokiPath} {
		assert.NotEmpty(t, s.post(path, "{}").Want(t, http.StatusServiceUnavailable).Header.Get("Retry-After"), path)
	}
	assert.Equal(t, "14", s.post(grpcPath, grpcFrame(0, "")).Header.Get("Grpc-Status"))
}

func TestABodyThatExpandsPastTheLimitStoresNothing(t *testing.T) {
	s := newSite(t, func(cfg *app.Config) { cfg.IngestMemory = 20 << 20 })
	plain := bytes.Repeat([]byte(bulk("{}")), 11<<20/len(bulk("{}")))
	bomb := gzipped(plain) + gzipped(nil) // the last part's length hides the whole's
	for _, path := range []string{bulkPath, otlpPath, lokiPath} {
		assert.Contains(t, s.post(path, bomb, "Content-Encoding", "gzip").Want(t, http.StatusRequestEntityTooLarge).Body, "10 MiB")
	}
	s.post(lokiPath, string(snappy.Encode(nil, plain)), "Content-Type", "").Want(t, http.StatusRequestEntityTooLarge)
	assert.Equal(t, "8", s.post(grpcPath, grpcFrame(1, bomb), "Grpc-Encoding", "gzip").Header.Get("Grpc-Status"))
	assert.Equal(t, "8", s.post(grpcPath, "\x00\xff\xff\xff\xff").Header.Get("Grpc-Status"))
	assert.Equal(t, "3", s.post(grpcPath, grpcFrame(0, "")+grpcFrame(0, "")).Header.Get("Grpc-Status"))
	assert.Zero(t, s.count(""))

	// These do not all fit at once, so they need every share above to have been given back.
	var senders sync.WaitGroup
	for i := range 4 {
		body := gzipped([]byte(strings.Repeat(bulk(fmt.Sprintf(`{"a":"%01000d"}`, i)), 6000))) + gzipped(nil)
		senders.Go(func() {
			assert.Eventually(t, func() bool { return s.post(bulkPath, body, "Content-Encoding", "gzip").Status == http.StatusOK }, time.Minute, 100*time.Millisecond)
		})
	}
	senders.Wait()
	assert.Equal(t, 4*6000, s.count(""))
}
