package web

import (
	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/handlers/intake"
)

func intakeRoutes() []Route {
	return []Route{
		{post, api + "/tables/:table/ingest", (*h).Ingest, streamed},
		{post, api + "/tables/:table/samples", (*h).AddSamples, signedIn},
		{post, "/samples", (*h).SubmitSampleTable, signedIn},
		{post, "/tables/:table/upload", (*h).Upload, streamed},
		{post, "/tables/:table/samples", (*h).SubmitSamples, signedIn},

		{get, intake.Elasticsearch, protocol((*intake.Handlers).ElasticsearchRead), shipped},
		{get, intake.Elasticsearch + "/*", protocol((*intake.Handlers).ElasticsearchRead), shipped},
		{post, intake.Elasticsearch + "/*", protocol((*intake.Handlers).ElasticsearchWrite), shipped},
		{put, intake.Elasticsearch + "/*", protocol((*intake.Handlers).ElasticsearchWrite), shipped},
		{post, "/otlp/v1/logs", protocol((*intake.Handlers).OTLP), shipped},
		{post, "/opentelemetry.proto.collector.logs.v1.LogsService/Export", protocol((*intake.Handlers).OTLPOverGRPC), shipped},
		{post, "/loki/api/v1/push", protocol((*intake.Handlers).Loki), shipped},
	}
}

func protocol(handle func(*intake.Handlers, echo.Context) error) func(*h, echo.Context) error {
	return func(all *h, c echo.Context) error { return handle(all.Intake(), c) }
}
