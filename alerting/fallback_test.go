package alerting_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestAChannelThatIsAlsoAnothersFallbackIsToldOnce(t *testing.T) {
	w, gone := newWorld(t), httptest.NewServer(http.NotFoundHandler())
	defer gone.Close()
	w.call(http.StatusCreated, http.MethodPost, "/teams/"+apptest.Team+"/channels", object{"name": "gone", "type": "webhook", "url": gone.URL, "fallback": "hook"})
	w.rule(object{"channels": []string{"gone", "hook"}})
	w.minute("firing 1", from("web-1")...)
	w.minute("resolved 0")
}
