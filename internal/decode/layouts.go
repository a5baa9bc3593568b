package decode

// The presets for text.
const (
	FormatAccess      = "access" // of nginx and Apache alike
	FormatNginxError  = "nginx-error"
	FormatApacheError = "apache-error"
	FormatSyslog      = "syslog"
	FormatKlog        = "klog"
	FormatJava        = "java"
	FormatPython      = "python"
	FormatLogfmt      = "logfmt"
	FormatGeneric     = "generic" // any line that starts with a time or a level
)

// Layout is one way in which a preset's lines start.
type Layout struct {
	Format string
	// Pattern is grok. Its capture timestamp is read by TimeFormat.
	Pattern, TimeFormat string
}

// LevelSource names the field from which the layout works out a line's level, if it has one.
func (l Layout) LevelSource() string {
	switch l.Format {
	case FormatAccess:
		return "status"
	case FormatLogfmt:
		return "lvl"
	}
	return ""
}

// yearFirst is Spark's date. Others write the same six digits with the year last.
const yearFirst = "yy/MM/dd HH:mm:ss"

// layouts are tried in order, so that what a line becomes never depends on the lines around it.
func layouts() []Layout {
	const (
		iso    = `(?<timestamp>\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| UTC|[+-]\d\d:?\d\d\b| [+-][01]\d:?(?:00|30|45)\b)?)`
		slash  = `(?<timestamp>\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d+)?)`
		level  = `(?<level>TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|FATAL|CRITICAL)`
		thread = `\[ *(?<thread>[^\n]*?)\]`
		logger = `(?<logger>[\w$.-]+)`
		class  = `(?<logger>[A-Za-z][\w$]*(?:\.[\w$]+)+)`
		source = ` (?<host>[\w.:-]+) (?:(?<domain>[^\s\[:]+)(?:\[%{INT:pid:int}\])?: )?`
	)
	return []Layout{
		{Format: FormatAccess, Pattern: `^(?:(?<vhost>[\w.-]+:\d+) )?%{NOTSPACE:client_ip} \S+ (?:-|%{NOTSPACE:user}) \[%{HTTPDATE:timestamp}\] ` +
			`"(?:(?<method>[A-Z]+) (?<path>[^\s"]+)(?: (?<protocol>HTTP/[\d.]+))?|%{INQUOTES})" (?<status:int>\d{3}) (?:-|%{INT:bytes:int})` +
			`(?: "(?:-|%{INQUOTES:referrer})" "(?:-|%{INQUOTES:user_agent})"(?: "(?:-|(?<forwarded_for>[\da-fA-F.:, ]+))")?)?`},
		{Format: FormatNginxError, Pattern: `^` + slash + ` \[(?<level>[a-z]+)\] %{INT:pid:int}#\d+: (?:\*%{INT:connection:int} )?` +
			`(?:.*?, client: (?<client_ip>[^,]+), server: (?<server>[^,\n]*)(?:, request: "(?<method>[A-Z]+) (?<path>[^\s"]+)[^"]*")?` +
			`(?:, upstream: "(?<upstream>[^"]*)")?)?`},
		{Format: FormatApacheError, TimeFormat: "EEE MMM d HH:mm:ss yyyy", Pattern: `^\[%{HTTPDERROR_DATE:timestamp}\] ` +
			`\[(?:(?<module>\w*):)?(?<level>[a-z]+)\d?\](?: \[pid %{INT:pid:int}(?::tid \d+)?\])?` +
			`(?:[^\[\n]*\[client (?:%{IPV4:client_ip}(?::\d+)?|(?<client_ip>[^\]]+):\d+)\])?(?: (?<code>AH\d+):)?`},
		{Format: FormatSyslog, TimeFormat: "MMM d HH:mm:ss", Pattern: `^%{SYSLOGTIMESTAMP:timestamp}` + source},
		{Format: FormatKlog, TimeFormat: "MMdd HH:mm:ss", Pattern: `^(?<level>[IWEF])(?<timestamp>\d{4} \d\d:\d\d:\d\d\.\d+) +%{INT:thread:int} (?<caller>[^\s\]]+)\]`},

		{Format: FormatJava, Pattern: `^` + iso + ` +` + level + ` %{INT:pid:int} --- (?:\[(?<domain>[^\]]+)\] )?` + thread + ` (?<logger>[^\s:]+) *:`},
		{Format: FormatJava, Pattern: `^(?:` + iso + `|\d\d:\d\d:\d\d\.\d+) ` + thread + ` ` + level + ` +` + logger + ` +[-:]`},
		{Format: FormatJava, Pattern: `^` + iso + ` +(?:- )?` + level + ` +(?:` + thread + ` (?:` + class + `|- )|` + class + ` ?[-:])`},
		{Format: FormatJava, Pattern: `^\[` + iso + `\]\[` + level + ` *\]\[` + logger + ` *\]`},
		{Format: FormatJava, Pattern: `^(?<timestamp>\d\d-[A-Z][a-z]{2}-\d{4} %{TIME}) ` + level + ` ` + thread + ` ` + class},
		{Format: FormatJava, TimeFormat: yearFirst, Pattern: `^(?<timestamp>\d\d/\d\d/\d\d \d\d:\d\d:\d\d) ` + level + ` ` + logger + `: `},

		{Format: FormatPython, Pattern: `^` + iso + ` - (?:` + logger + ` - )?` + level + ` - `},
		{Format: FormatPython, Pattern: `^(?:` + iso + `[ :])?` + level + `:(?<logger>[A-Za-z_][\w.]*):`},
		{Format: FormatPython, Pattern: `^\[` + iso + `(?:\] \[%{INT:pid:int}\] \[` + level + `\]|\] ` + level + ` in ` + logger + `:|: ` + level + `/(?<process>[\w-]+)\])`},

		{Format: FormatSyslog, Pattern: `^(?<timestamp>\d{4}-\d\d-\d\dT%{TIME}[+-]\d\d:?\d\d) (?<host>[a-z\d][\w.-]*) (?<domain>[^\s\[:]+)(?:\[%{INT:pid:int}\])?: `},
		{Format: FormatGeneric, Pattern: `^\[?(?:` + iso + `|` + slash + `)\]?(?:(?:[ \t|:-]+(?:\[[^\]\n]*\] +)??\[?` + level +
			`\b)|[ \t]+\[(?<level>%{LOGLEVEL}) *\]|\t(?<level>%{LOGLEVEL})\t|[\s:]|$)`},
		{Format: FormatGeneric, Pattern: `^ ?\[?` + level + `(?: *\] *|:? +)(?:\[?` + iso + `)?`},
	}
}
