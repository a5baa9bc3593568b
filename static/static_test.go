package static_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/static"
)

func TestOnlyTheCurrentHashIsKept(t *testing.T) {
	assets := static.New()
	for _, tc := range []struct {
		url, contentType string
		status           int
		kept             bool
	}{
		{assets.URL("css/base.css"), "text/css", 200, true},
		{assets.URL("js/shell.js"), "text/javascript", 200, true},
		{"/static/0123456789ab/css/base.css", "text/css", 200, false},
		{assets.URL("css"), "text/plain", 404, false},
		{assets.URL("../static.go"), "text/plain", 404, false},
		{assets.URL(""), "text/plain", 404, false},
	} {
		answer := httptest.NewRecorder()
		assets.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, tc.url, nil))
		assert.Equal(t, tc.status, answer.Code, tc.url)
		assert.Contains(t, answer.Header().Get("Content-Type"), tc.contentType, tc.url)
		assert.Equal(t, tc.kept, answer.Header().Get("Cache-Control") != "", tc.url)
	}
}
