// Package alertingtest has a webhook receiver for tests.
package alertingtest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Message is a webhook's body, and its id.
type Message struct {
	ID     string
	Alerts []Alert
}

// Alert is one of a Message's.
type Alert struct {
	Status, Fingerprint, GeneratorURL string
	Labels, Annotations               map[string]string
	StartsAt, EndsAt                  time.Time
}

// Receiver keeps what it is sent.
type Receiver struct {
	URL string
	// Down makes it answer 503, and keep nothing.
	Down atomic.Bool

	mu       sync.Mutex
	messages []Message
}

// NewReceiver starts one on loopback.
func NewReceiver(t testing.TB) *Receiver {
	r := &Receiver{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		message := Message{ID: request.Header.Get("webhook-id")}
		if r.Down.Load() || json.NewDecoder(request.Body).Decode(&message) != nil {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.messages = append(r.messages, message)
	}))
	t.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

// Messages are all so far, in the order of their arrival.
func (r *Receiver) Messages() []Message {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.messages)
}
