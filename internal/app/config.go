package app

import (
	"io"
	"log/slog"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/dustin/go-humanize"

	"github.com/logbay/logbay/internal/fault"
)

// Config is the flags of logbay serve.
type Config struct {
	Data           string         `default:"data" placeholder:"DIR" help:"The folder for logs, records and keys (${default})."`
	Listen         string         `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"The address to serve on (${default})."`
	PublicURL      string         `name:"public-url" placeholder:"URL" help:"Where users reach this server, if that is through a proxy."`
	TrustedProxies []netip.Prefix `name:"trusted-proxy" placeholder:"CIDR" help:"A proxy whose X-Forwarded-For is believed. It can be repeated."`
	Secret         string         `placeholder:"S" help:"The key that signs sessions. The default is a random one, kept in the data folder."`
	AdminEmail     string         `placeholder:"EMAIL" help:"With --admin-password, the first start makes this administrator and prints no setup link."`
	AdminPassword  string         `placeholder:"PASSWORD" help:"Prefer the variable: other users of the machine can read a flag."`

	People   `embed:""`
	Delivery `embed:""`

	ClickHouse       string `name:"clickhouse" placeholder:"DSN" help:"Use this server, as clickhouse://user:password@host:9000/database, and start no engine."`
	ClickHouseReader string `name:"clickhouse-reader" placeholder:"DSN" help:"An account on that server that can only read, for searches."`
	EngineLibrary    string `placeholder:"FILE" help:"The embedded engine's libchdb.so. The default is the one beside the executable, else one downloaded once."`
	EngineMemory     Bytes  `placeholder:"SIZE" help:"The embedded engine's memory. The default is a share of --memory."`
	Memory           Bytes  `placeholder:"SIZE" help:"The memory for the server and its embedded engine together. The default is the machine's, or its container's."`

	QueryTime    time.Duration `default:"60s" placeholder:"DURATION" help:"The longest that one query may run (${default})."`
	QueryMemory  Bytes         `default:"2GiB" placeholder:"SIZE" help:"The most memory that one query may use (${default})."`
	CacheMemory  Bytes         `default:"128MiB" placeholder:"SIZE" help:"The memory for answers that may be asked for again; 0 turns the cache off (${default})."`
	WarmBudget   time.Duration `default:"6s" placeholder:"DURATION" help:"How much of each minute may go to computing boards ahead; 0 turns that off (${default})."`
	IngestMemory Bytes         `default:"128MiB" placeholder:"SIZE" help:"The log lines that may be in flight before senders get 503 (${default})."`
	MinFreeDisk  Bytes         `default:"1GiB" placeholder:"SIZE" help:"The free space on the disk for logs below which senders get 503 (${default})."`

	AuditDays uint16 `default:"730" placeholder:"DAYS" help:"How long the audit log keeps its entries, or 0 for ever (${default})."`

	QueryLogDays  uint16        `default:"14" placeholder:"DAYS" help:"How long the query log keeps its entries, or 0 to log no queries (${default})."`
	QueryLogPause time.Duration `default:"5s" hidden:"" help:"How long entries gather before they are written to the query log."`

	Log      *slog.Logger     `kong:"-"`
	Progress io.Writer        `kong:"-"`
	Now      func() time.Time `kong:"-"`
}

// DefaultConfig is the Config of a logbay serve with no flags and no variables.
func DefaultConfig() (cfg Config, err error) {
	err = kong.ApplyDefaults(&cfg)
	return cfg, err
}

// Bytes is a size such as 512MiB.
type Bytes uint64

// UnmarshalText reads a flag's value.
func (b *Bytes) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	*b = Bytes(size)
	return err
}

const (
	minSecret = 16
	minMemory = 1e9
)

func (c Config) check() error {
	switch {
	case (c.AdminEmail == "") != (c.AdminPassword == ""):
		return fault.New(fault.Invalid, "Set both LOGBAY_ADMIN_EMAIL and LOGBAY_ADMIN_PASSWORD, or neither to get a setup link.")
	case c.Secret != "" && len(c.Secret) < minSecret:
		return fault.New(fault.Invalid, "Give --secret at least %d random characters, or leave it out to have one made.", minSecret)
	case c.ClickHouseReader != "" && c.ClickHouse == "":
		return fault.New(fault.Invalid, "Give --clickhouse too, or leave out --clickhouse-reader.")
	case c.Memory != 0 && c.Memory < minMemory:
		return fault.New(fault.Invalid, "Give --memory at least 1GB, with its unit, or leave it out to use the machine's.")
	case c.Memory != 0 && c.EngineMemory >= c.Memory:
		return fault.New(fault.Invalid, "Give --engine-memory less than --memory, which includes it, or leave it out.")
	case c.QueryTime <= 0 || c.QueryMemory == 0:
		return fault.New(fault.Invalid, "Give --query-time and --query-memory values above zero.")
	}
	return nil
}

func (c Config) publicURL() (*url.URL, error) {
	if c.PublicURL == "" {
		return nil, nil
	}
	public, err := url.Parse(strings.TrimSuffix(c.PublicURL, "/"))
	if err != nil || public.Host == "" || public.Path != "" || public.Scheme != "http" && public.Scheme != "https" {
		return nil, fault.New(fault.Invalid, "Write --public-url as a scheme and a host with no path, such as https://logs.example.com.")
	}
	return public, nil
}
