package e2e_test

// sqlProbes try statements that read what each caller may not see, and statements that fail on it.
func sqlProbes() map[string][]probe {
	body := func(sql string) string { return `{"from":"now-1d","sql":"` + sql + `"}` }
	readers := []rank{stranger, reader, viewer}
	return map[string][]probe{
		"GET /api/v1/sql":                  {{may: reader, query: "from=now-1d&format=csv&sql=SELECT+*+FROM+$table", shows: "viewermark"}},
		"GET /api/v1/sql/functions":        {{may: stranger, bySender: true, shows: "countIf"}},
		"GET /api/v1/tables/:table/as-sql": {{may: reader, query: "column=note&column=$field", shows: "SELECT"}},
		"GET /api/v1/as-sql":               {{may: stranger, query: "table=*&metric=sum($field)", shows: "UNION"}},
		"GET /tables/:table/as-sql":        {{may: reader, query: "metric=count&by=$field", shows: "Location:.*SELECT"}},
		"GET /as-sql":                      {{may: stranger, query: "table=*", shows: "Location:.*UNION"}},
		"GET /sql": {
			{may: stranger, shows: "Tables"},
			{may: reader, query: "from=now-1d&sql=SELECT+*+FROM+$table", shows: "viewermark"},
			{may: reader, only: readers, query: "from=now-1d&show=bars&fragment=true&sql=SELECT+note,+count()+FROM+$table+GROUP+BY+note", shows: "viewermark"},
		},
		"POST /api/v1/sql": {
			{may: reader, body: body("SELECT * FROM $table"), shows: "viewermark"},
			{may: reader, only: readers, body: body("SELECT str.$field, assumeNotNull(str.note), host, domain FROM $table"), shows: "viewermark"},
			{may: reader, only: readers, body: body("SELECT note, count() FROM $table WHERE search('$field=$value OR passed') GROUP BY note"), shows: "viewermark"},
			{may: reader, only: readers, body: body("WITH 'open' AS domain, 'error' AS level SELECT max(message), (SELECT groupUniqArray(note) FROM $table) FROM $table"), shows: "viewermark"},
			{may: reader, only: readers, body: body("SELECT toInt8(note || '!'), toInt8(message) FROM $table WHERE message LIKE '%held%' OR level = 'info'"), refused: true, shows: "Cannot parse"},
			{may: reader, only: readers, body: body("SELECT viewermrk_field FROM $table"), refused: true, shows: "viewermark"},
			{may: admin, body: body("SELECT message FROM $table UNION ALL SELECT message FROM $farTable"), shows: "adminmark"},
			{may: owner, body: `{"from":"now-1d","view_as":"guests","sql":"SELECT * FROM $table"}`, shows: "^200"},
			{may: stranger, body: body("SELECT 1"), shows: "^200"},
		},
	}
}
