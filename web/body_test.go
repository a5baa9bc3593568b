package web

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/fault"
)

// dialBodyServer connects to a server on which /refuse never reads the body, and /read says how reading it went.
func dialBodyServer(t *testing.T, idle time.Duration) (*net.TCPConn, func() (status int, body string)) {
	e := echo.New()
	e.Use(watchBody(idle))
	e.POST("/refuse", func(c echo.Context) error {
		c.Response().Header().Set("Content-Length", "2")
		return c.String(http.StatusUnauthorized, "no")
	})
	e.POST("/read", func(c echo.Context) error {
		body, err := io.ReadAll(c.Request().Body)
		if err != nil {
			return c.String(http.StatusBadRequest, fault.From(err).Message)
		}
		_, _ = c.Request().Body.Read(make([]byte, 1))
		time.Sleep(2 * idle)
		return c.String(http.StatusOK, fmt.Sprint(string(body), " ", c.Request().Context().Err()))
	})
	server := httptest.NewServer(e)
	t.Cleanup(server.Close)
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(20*time.Second)))

	answers := bufio.NewReader(conn)
	return conn.(*net.TCPConn), func() (int, string) {
		answer, err := http.ReadResponse(answers, nil)
		require.NoError(t, err)
		defer answer.Body.Close()
		body, err := io.ReadAll(answer.Body)
		require.NoError(t, err)
		return answer.StatusCode, string(body)
	}
}

func TestARefusalReachesAClientThatSendsEverythingFirst(t *testing.T) {
	conn, answer := dialBodyServer(t, time.Minute)
	const size = 64 << 20
	fmt.Fprintf(conn, "POST /refuse HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n", size)
	_, err := conn.Write(make([]byte, size))
	require.NoError(t, err)
	status, _ := answer()
	assert.Equal(t, 401, status)
}

func TestARefusalDoesNotWaitForTheBody(t *testing.T) {
	for _, rest := range []string{
		"Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n",
		"Content-Length: 5000000\r\nExpect: 100-continue\r\n\r\n",
	} {
		conn, answer := dialBodyServer(t, time.Minute)
		fmt.Fprint(conn, "POST /refuse HTTP/1.1\r\nHost: x\r\n"+rest)
		status, _ := answer()
		assert.Equal(t, 401, status, rest)
	}
}

func TestAStalledOrBrokenBodyIsTheClientsFault(t *testing.T) {
	const half = "POST /read HTTP/1.1\r\nHost: x\r\nContent-Length: 4\r\n\r\nab"
	conn, answer := dialBodyServer(t, 50*time.Millisecond)
	fmt.Fprint(conn, half)
	_, message := answer()
	assert.Contains(t, message, "No more of the body arrived")

	conn, answer = dialBodyServer(t, time.Minute)
	fmt.Fprint(conn, half)
	require.NoError(t, conn.CloseWrite())
	_, message = answer()
	assert.Contains(t, message, "broke off")
}

func TestAWholeBodyLeavesTheRequestAndTheConnectionAlive(t *testing.T) {
	conn, answer := dialBodyServer(t, 50*time.Millisecond)
	for range 2 {
		fmt.Fprint(conn, "POST /read HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\n\r\nab")
		_, body := answer()
		assert.Equal(t, "ab <nil>", body)
	}
}
