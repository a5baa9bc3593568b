package e2e_test

func (w *world) plantSyslog() {
	w.keep("$listener", admin, w.must(admin, "POST", "/syslog-listeners", `{"protocol":"udp","address":"127.0.0.1:0","table":"$farTable"}`)["id"])
}

func syslogProbes() map[string][]probe {
	return map[string][]probe{
		"GET /api/v1/syslog-listeners":              {{may: admin}},
		"POST /api/v1/syslog-listeners":             {{may: admin, body: `{"protocol":"udp","address":"127.0.0.1:0","table":"$table"}`}},
		"GET /api/v1/syslog-listeners/:listener":    {{may: admin}},
		"PATCH /api/v1/syslog-listeners/:listener":  {{may: admin, body: `{"table":"$table"}`}},
		"DELETE /api/v1/syslog-listeners/:listener": {{may: admin}},
		"GET /syslog":                   {{may: admin}},
		"POST /syslog":                  {{may: admin, body: "protocol=udp&address=127.0.0.1:0&table=$table"}},
		"GET /syslog/:listener":         {{may: admin}},
		"POST /syslog/:listener":        {{may: admin, body: "table=$table"}},
		"POST /syslog/:listener/delete": {{may: admin}},
	}
}
