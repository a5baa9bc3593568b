package e2e_test

// onlyTheSender is above every rank: other systems' protocols take nothing but an ingest token.
const onlyTheSender = admin + 1

func protocolProbes() map[string][]probe {
	const json = "application/json"
	sent := func(path, contentType, body, shows string) probe {
		return probe{may: onlyTheSender, bySender: true, path: path, contentType: contentType, body: body, shows: shows}
	}
	return map[string][]probe{
		"GET /es":    {sent("", "", "", "tagline")},
		"GET /es/*":  {sent("/es/_license", "", "", "active")},
		"POST /es/*": {sent("/es/logs/_bulk", json, "{\"create\":{}}\n{}\n", "201"), sent("/es/logs/_doc", json, "{}", "created")},
		"PUT /es/*":  {sent("/es/_index_template/logs", json, "{}", "acknowledged")},

		"POST /otlp/v1/logs":     {sent("", json, `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{}]}]}]}`, "^200")},
		"POST /loki/api/v1/push": {sent("", json, `{"streams":[{"values":[["","a line"]]}]}`, "^204")},
		"POST /opentelemetry.proto.collector.logs.v1.LogsService/Export": {sent("", "application/grpc", "\x00\x00\x00\x00\x00", "^200")},
	}
}
