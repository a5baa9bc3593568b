package intake

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
)

const (
	// elasticsearchVersion is the last of 8.x, as older Beats refuse a server that is older than they are.
	elasticsearchVersion = "8.19.0"
	clusterName          = "logbay"
	clusterUUID          = "bG9nYmF5LWNsdXN0ZXIhIQ"
)

// ElasticsearchRead answers what shippers ask before they write. Whatever they look for exists, so they set up nothing.
func (h *Handlers) ElasticsearchRead(c echo.Context) error {
	return h.pretend(c, handshakeAnswer(elasticsearchPath(c)))
}

// pretend checks the token, so that a shipper's own test of its settings means something. A nil answer is a 404.
func (h *Handlers) pretend(c echo.Context, answer any) error {
	if _, err := h.caller(c); err != nil {
		return h.refuseElasticsearch(c, err)
	}
	if answer == nil {
		return h.refuseElasticsearch(c, fault.New(fault.NotFound,
			"Logbay takes only Elasticsearch's calls that append documents. Search with its own API, and turn off a client's sniffing."))
	}
	return sendCompact(c, http.StatusOK, answer)
}

func handshakeAnswer(path []string) any {
	switch call := strings.Join(path[:min(len(path), 2)], "/"); {
	case call == "":
		return echo.Map{
			"name": clusterName, "cluster_name": clusterName, "cluster_uuid": clusterUUID, "tagline": "You Know, for Search",
			"version": echo.Map{"number": elasticsearchVersion, "build_flavor": "default"},
		}
	case call == "_license" || call == "_xpack/license":
		return echo.Map{"license": echo.Map{"uid": clusterUUID, "type": "basic", "status": "active"}}
	case call == "_xpack":
		return echo.Map{"features": echo.Map{"ilm": echo.Map{"available": true, "enabled": true}}}
	case call == "_cluster/health" || call == "_cat/health":
		return echo.Map{"cluster_name": clusterName, "status": "green"}
	case call == "_ilm/policy":
		return echo.Map{path[len(path)-1]: echo.Map{"policy": echo.Map{"phases": echo.Map{}}}}
	case path[0] == "_data_stream":
		return echo.Map{"data_streams": []string{}}
	case isRefresh(path):
		return echo.Map{"_shards": oneShard()}
	case isSetup(path):
		return echo.Map{}
	}
	return nil
}

func setupAnswer(path []string) any {
	switch {
	case isRefresh(path):
		return echo.Map{"_shards": oneShard()}
	case isSetup(path):
		return echo.Map{"acknowledged": true}
	}
	return nil
}

// isRefresh knows a call that has nothing to do, as lines can be found as soon as they are stored.
func isRefresh(path []string) bool { return len(path) > 0 && path[len(path)-1] == "_refresh" }

func oneShard() echo.Map { return echo.Map{"total": 1, "successful": 1, "failed": 0} }

// isSetup reports whether path names an index, or something that a shipper installs.
func isSetup(path []string) bool {
	installed := []string{"_ilm", "_index_template", "_template", "_component_template", "_data_stream", "_ingest", "_alias"}
	return len(path) == 1 && !isCall(path[0]) || len(path) > 1 && slices.Contains(installed, path[0])
}
