package engine

import (
	"crypto/rand"
	"crypto/sha256"
	"embed"
	"fmt"
	mathrand "math/rand/v2"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"text/template"

	"github.com/logbay/logbay/internal/fault"
)

const (
	serverFile = "config.xml"
	usersFile  = "users.xml"
)

//go:embed config.xml users.xml
var templates embed.FS

// settings fills in the engine's two files. It lasts as long as an Engine.
type settings struct {
	Port           int
	Memory         uint64
	Writer, Reader account
}

type account struct{ Name, password string }

// PasswordHash is all of the password that reaches the disk.
func (a account) PasswordHash() string { return fmt.Sprintf("%x", sha256.Sum256([]byte(a.password))) }

func newSettings(memory uint64) settings {
	return settings{
		Memory: memory,
		Writer: account{"writer", rand.Text()},
		Reader: account{"reader", rand.Text()},
	}
}

// Share is that percentage of the engine's memory, in bytes.
func (s settings) Share(percent uint64) uint64 { return s.Memory / 100 * percent }

// MergeThreads leaves half of the processors to searches and senders.
func (settings) MergeThreads() int { return max(1, runtime.GOMAXPROCS(0)/2) }

func (s settings) write(dir string) error {
	files := template.Must(template.ParseFS(templates, serverFile, usersFile))
	for _, name := range []string{serverFile, usersFile} {
		var text strings.Builder
		if err := files.ExecuteTemplate(&text, name, s); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text.String()), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (s settings) dsn(who account, database string) string {
	u := url.URL{Scheme: "clickhouse", User: url.UserPassword(who.Name, who.password), Host: loopback(s.Port), Path: database}
	return u.String()
}

func loopback(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

// freePort looks below the range that the system hands to outgoing connections, one of
// which could otherwise take the port while a crashed engine is away.
func freePort() (int, error) {
	const lowest, count, attempts = 20000, 12000, 100
	var err error
	for range attempts {
		port := lowest + mathrand.IntN(count)
		var listener net.Listener
		if listener, err = net.Listen("tcp", loopback(port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, fault.Wrap(err, fault.Internal, "The engine found no port to listen on; allow listening on 127.0.0.1, or use --clickhouse")
}
