package bench

import (
	"io"

	"github.com/logbay/logbay/internal/loggen"
)

// shape is a kind of logs, and the questions that people ask of it.
type shape struct {
	write   func(io.Writer, loggen.Options) error
	classes []class
	// commonWord is in several per cent of the lines.
	commonWord string
}

// class is one kind of question.
type class struct {
	name  string
	query string
	// forms are ways to ask the peer the same question, in LogsQL. None may lean on
	// knowing the answer, as the word "timeout" would for the substring "imeou".
	forms []string
	// sample finds, in a line of the input, a value for the placeholder in query and forms.
	sample string

	// metric makes the class an aggregation. Its forms name their result v.
	metric, by string
	limit      int
	// tolerance is how far the sums of two estimates may differ, as a share.
	tolerance float64
}

const placeholder = "…"

func shapeNamed(name string) shape {
	switch name {
	case "cluster":
		return shape{loggen.Cluster, clusterClasses(), "block"}
	case "wide":
		return shape{loggen.Wide, wideClasses(), "approved"}
	}
	return shape{loggen.Services, serviceClasses(), "order"}
}

func commonClasses(domain string) []class {
	stream := `{service="` + domain + `"}`
	return []class{
		{name: "everything", forms: []string{`*`}},
		{name: "level", query: `level=error`, forms: []string{`level:=error`, `level:error`}},
		{
			name: "domain and level", query: `domain=` + domain + ` level=error`,
			forms: []string{stream + ` level:=error`, stream + ` level:error`, `service:=` + domain + ` level:=error`},
		},
		{name: "negation", query: `level=error -timeout`, forms: []string{`level:=error -timeout`, `level:error -timeout`}},
	}
}

func topTen(field string) class {
	return class{name: "top 10", query: field + `:*`, metric: "count", by: field, limit: 10, forms: []string{
		field + `:* | top 10 by (` + field + `) hits as v`,
		field + `:* | stats by (` + field + `) count() v | sort by (v desc) limit 10`,
	}}
}

func distinct(field string) class {
	return class{name: "distinct values", metric: `uniq(` + field + `)`, tolerance: 0.02, forms: []string{
		`* | stats count_uniq(` + field + `) v`,
		`* | stats count_uniq_hash(` + field + `) v`,
	}}
}

func exactField(name, field string) class {
	return class{
		name: name, query: field + `=…`, sample: `"` + field + `":"([^"]+)"`,
		forms: []string{field + `:="…"`, field + `:"…"`},
	}
}

func serviceClasses() []class {
	return append(commonClasses("payment"),
		class{name: "common word", query: `order`, forms: []string{`"order"`}},
		class{name: "rare word", query: `deadlock`, forms: []string{`deadlock`}},
		class{name: "one id", query: `…`, sample: `"message":"[a-z]+ (\d{8}) `, forms: []string{`…`}},
		exactField("one trace", "trace_id"),
		exactField("one user", "user_id"),
		class{name: "phrase", query: `"connection refused"`, forms: []string{`"connection refused"`, `seq("connection", "refused")`}},
		class{name: "substring", query: `*imeou*`, forms: []string{`~"imeou"`}},
		class{name: "Chinese", query: `连接超时`, forms: []string{`~"连接超时"`}},
		class{name: "number", query: `status>=500`, forms: []string{`status:>=500`, `status:range[500, inf]`}},

		topTen("path"),
		// Both estimate the percentile, in different ways, and its tail is long.
		class{name: "percentile", metric: `p99(duration_ms)`, by: "domain", limit: 100, tolerance: 0.2, forms: []string{
			`* | stats by (service) quantile(0.99, duration_ms) v`,
			`* | stats by (_stream) quantile(0.99, duration_ms) v`,
		}},
		distinct("user_id"),
	)
}

func clusterClasses() []class {
	return append(commonClasses("datanode"),
		class{name: "common word", query: `block`, forms: []string{`(block or Block)`, `i(block)`}},
		class{name: "rare word", query: `checksum`, forms: []string{`checksum`}},
		class{name: "two words", query: `slow flush`, forms: []string{`Slow flush`, `i(slow) i(flush)`}},
		class{name: "one block", query: `…`, sample: `(blk_\d+)`, forms: []string{`…`}},
		class{name: "one attempt", query: `…`, sample: `(attempt_\w+)`, forms: []string{`…`}},
		class{name: "one address", query: `…`, sample: `(10\.20\.\d+\.\d+):`, forms: []string{`"…"`}},
		exactField("one host", "host"),
		class{name: "phrase", query: `"reset by peer"`, forms: []string{`"reset by peer"`, `seq("reset", "by", "peer")`}},
		class{name: "prefix", query: `replicat*`, forms: []string{`(replicat* or Replicat*)`, `i(replicat*)`}},
		class{name: "substring", query: `*OfMemory*`, forms: []string{`~"OfMemory"`}},
		class{name: "regular expression", query: `~"took \d{4,} ms"`, forms: []string{`~"took \\d{4,} ms"`, `took ~"took \\d{4,} ms"`}},

		topTen("host"),
		class{name: "errors by domain", query: `level=error`, metric: "count", by: "domain", limit: 100, forms: []string{
			`level:=error | stats by (service) count() v`,
			`level:=error | stats by (_stream) count() v`,
		}},
		distinct("host"),
	)
}

// wideClasses ask about fields that are in a third of the lines (request), a tenth (shipment) and under 5% (supplier, dispute).
func wideClasses() []class {
	return append(commonClasses("checkout"),
		class{name: "common word", query: `approved`, forms: []string{`approved`}},
		class{name: "phrase", query: `"another writer"`, forms: []string{`"another writer"`}},
		exactField("id in a frequent field", "request_id"),
		exactField("id in a rare field", "supplier_id"),
		exactField("one owner", "shipment_owner"),
		class{name: "value of a frequent field", query: `request_state=suspended`, forms: []string{`request_state:=suspended`, `request_state:suspended`}},
		class{name: "value of a rare field", query: `dispute_state=suspended`, forms: []string{`dispute_state:=suspended`, `dispute_state:suspended`}},
		class{name: "word in a field", query: `shipment_label:express`, forms: []string{`shipment_label:express`}},
		class{name: "field is present", query: `dispute_id:*`, forms: []string{`dispute_id:*`}},
		class{name: "number", query: `supplier_amount>=990`, forms: []string{`supplier_amount:>=990`, `supplier_amount:range[990, inf]`}},
		class{name: "two fields", query: `shipment_region=eu-west cart_count>90`, forms: []string{
			`shipment_region:="eu-west" cart_count:>90`, `cart_count:>90 shipment_region:="eu-west"`,
		}},

		topTen("shipment_label"),
		class{name: "sum", query: `supplier_count:*`, metric: `sum(supplier_count)`, by: "domain", limit: 100, forms: []string{
			`supplier_count:* | stats by (service) sum(supplier_count) v`,
			`* | stats by (service) sum(supplier_count) v`,
			`* | stats by (_stream) sum(supplier_count) v`,
		}},
		distinct("customer_owner"),
	)
}
