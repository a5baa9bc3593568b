package web

import (
	"net"
	"net/http"

	"github.com/klauspost/compress/gzhttp"
	"github.com/labstack/echo/v4"
)

// compress packs larger answers for clients across a network; on loopback that would only cost time.
// Only GET is packed: other answers hold secrets beside what the caller sent, which a packed size would betray.
func compress(plain http.Handler, address echo.IPExtractor) http.Handler {
	packed := gzhttp.GzipHandler(plain)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && !net.ParseIP(address(r)).IsLoopback() {
			packed.ServeHTTP(w, r)
			return
		}
		plain.ServeHTTP(w, r)
	})
}
