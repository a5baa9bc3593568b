package views

import (
	"cmp"
	"net"
	"net/url"
	"strings"
)

// shipper is the configuration that points another system's client at a table.
type shipper struct{ name, where, text string }

// shippers use the token that was just made, or else words to replace.
func (d TableDetail) shippers(baseURL string) []shipper {
	token := "TOKEN_ID:TOKEN_SECRET"
	if d.NewToken != nil {
		token = d.NewToken.Token
	}
	id, secret, _ := strings.Cut(token, ":")
	base, err := url.Parse(baseURL)
	if err != nil {
		return nil
	}
	tls, port := "Off", cmp.Or(base.Port(), "80")
	if base.Scheme == "https" {
		tls, port = "On", cmp.Or(base.Port(), "443")
	}
	fill := strings.NewReplacer(
		"$URL", baseURL, "$TOKEN", token, "$ID", id, "$SECRET", secret, "$HOST", base.Hostname(), "$PORT", port, "$TLS", tls,
		// Without a port, Elasticsearch's clients would add 9200.
		"$ES", base.Scheme+"://"+net.JoinHostPort(base.Hostname(), port)+"/es")
	all := []shipper{
		{"Filebeat", "filebeat.yml", filebeatConfig},
		{"Logstash", "the pipeline's .conf", logstashConfig},
		{"Fluent Bit", "fluent-bit.conf", fluentBitConfig},
		{"Vector", "vector.yaml", vectorConfig},
		{"rsyslog", "/etc/rsyslog.d/logbay.conf", rsyslogConfig},
		{"OpenTelemetry Collector", "config.yaml", collectorConfig},
		{"OpenTelemetry SDK", "the application's environment", sdkConfig},
		{"Grafana Alloy", "config.alloy", alloyConfig},
		{"Promtail", "promtail.yaml", promtailConfig},
		{"pino-loki", "Node.js", pinoConfig},
	}
	for i := range all {
		all[i].text = fill.Replace(all[i].text)
	}
	return all
}

const filebeatConfig = `output.elasticsearch:
  hosts: ["$ES"]
  api_key: "$TOKEN"`

const logstashConfig = `output {
  elasticsearch {
    hosts => ["$ES"]
    user => "$ID"
    password => "$SECRET"
  }
}`

const fluentBitConfig = `[OUTPUT]
    Name        es
    Match       *
    Host        $HOST
    Port        $PORT
    Path        /es
    tls         $TLS
    HTTP_User   $ID
    HTTP_Passwd $SECRET
    Compress    gzip
    Buffer_Size False
    Retry_Limit no_limits`

const vectorConfig = `sinks:
  logbay:
    type: elasticsearch
    inputs: [YOUR_SOURCE]
    endpoints: ["$ES"]
    api_version: v8
    compression: gzip
    auth:
      strategy: basic
      user: "$ID"
      password: "$SECRET"`

const rsyslogConfig = `module(load="omelasticsearch")
template(name="logbay" type="list" option.jsonf="on") {
  property(outname="timestamp" name="timereported" dateFormat="rfc3339" format="jsonf")
  property(outname="host" name="hostname" format="jsonf")
  property(outname="app" name="programname" format="jsonf")
  property(outname="level" name="syslogseverity-text" format="jsonf")
  property(outname="facility" name="syslogfacility-text" format="jsonf")
  property(outname="message" name="$.message" format="jsonf")
}
set $.message = ltrim($msg);
action(type="omelasticsearch" server="$ES"
  uid="$ID" pwd="$SECRET"
  template="logbay" searchIndex="logs" bulkmode="on" maxbytes="20m"
  queue.type="linkedlist" queue.size="100000"
  action.resumeRetryCount="-1" action.resumeInterval="2")`

const collectorConfig = `exporters:
  otlphttp/logbay:
    endpoint: "$URL/otlp"
    headers:
      Authorization: "Bearer $TOKEN"
    retry_on_failure:
      max_elapsed_time: 0s
service:
  pipelines:
    logs:
      receivers: [otlp]
      exporters: [otlphttp/logbay]`

const sdkConfig = `OTEL_LOGS_EXPORTER=otlp
OTEL_EXPORTER_OTLP_LOGS_PROTOCOL=http/protobuf
OTEL_EXPORTER_OTLP_LOGS_ENDPOINT=$URL/otlp/v1/logs
OTEL_EXPORTER_OTLP_LOGS_HEADERS=Authorization=Bearer%20$TOKEN`

const alloyConfig = `loki.write "logbay" {
  endpoint {
    url          = "$URL/loki/api/v1/push"
    bearer_token = "$TOKEN"
  }
}`

const promtailConfig = `clients:
  - url: "$URL/loki/api/v1/push"
    bearer_token: "$TOKEN"`

const pinoConfig = `const logger = pino(pino.transport({
  target: "pino-loki",
  options: {
    host: "$URL",
    basicAuth: { username: "$ID", password: "$SECRET" },
  },
}));`
