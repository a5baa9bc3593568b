package record

import "slices"

// SourceKeys are the keys that can fill a core column, best first: a table's own, and then the usual ones.
func SourceKeys(column string, own map[string][]string) []string {
	return slices.Concat(own[column], map[string][]string{
		Timestamp: {Timestamp, "@timestamp", "time", "ts", "@t", "_time", "datetime", "asctime", "__REALTIME_TIMESTAMP", "date"},
		Message:   {Message, "msg", "_msg", "@m", "@mt", "log", "body", "event"},
		Domain:    {Domain, "service", "service.name", "app", "SYSLOG_IDENTIFIER", "kubernetes.container_name"},
		Level:     {Level, "severity", "log.level", "log_level", "levelname", "@l", "PRIORITY"},
		Host:      {Host, "hostname", "host.name", "host_name", "_HOSTNAME"},
	}[column])
}
