package web

import (
	"fmt"
	"net/http"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// measure answers a handler's error, and then counts and times the request. Labels come from
// the route table and never from the request, because anyone may read them and tables are secret.
func measure(registry prometheus.Registerer) echo.MiddlewareFunc {
	requests := promauto.With(registry).NewCounterVec(prometheus.CounterOpts{
		Name: "logbay_http_requests_total", Help: "Requests answered, by route pattern and status.",
	}, []string{"method", "route", "status"})
	durations := promauto.With(registry).NewHistogramVec(prometheus.HistogramOpts{
		Name: "logbay_http_request_duration_seconds", Help: "Time taken to answer, by route pattern.",
		Buckets: []float64{0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60},
	}, []string{"method", "route"})

	known := map[[2]string]bool{}
	for _, route := range Routes() {
		known[[2]string{route.Method, route.Path}] = true
		known[[2]string{http.MethodHead, route.Path}] = true
	}
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			start := time.Now()
			if err := next(c); err != nil {
				c.Error(err)
			}
			method, route := c.Request().Method, c.Path()
			if !known[[2]string{method, route}] {
				method, route = "other", "other"
			}
			requests.WithLabelValues(method, route, strconv.Itoa(c.Response().Status)).Inc()
			durations.WithLabelValues(method, route).Observe(time.Since(start).Seconds())
			return nil
		}
	}
}

func recoverPanics(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			cause := recover()
			if cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it so too
				panic(cause) // a handler is breaking off its answer on purpose
			}
			if cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		return next(c)
	}
}
