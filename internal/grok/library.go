package grok

// Library holds the patterns that grok users know by name, written for RE2.
func Library() map[string]string {
	return map[string]string{
		"WORD": `\b\w+\b`, "NOTSPACE": `\S+`, "SPACE": `\s*`, "DATA": `.*?`, "GREEDYDATA": `.*`,
		"QUOTEDSTRING": `"%{INQUOTES}"|'[^'\\]*(?:\\.[^'\\]*)*'`, "QS": `%{QUOTEDSTRING}`, "INQUOTES": `[^"\\]*(?:\\.[^"\\]*)*`,

		"INT": `[+-]?\d+`, "POSINT": `\b[1-9]\d*\b`, "NONNEGINT": `\b\d+\b`,
		"NUMBER": `[+-]?(?:\d+(?:\.\d+)?|\.\d+)`, "BASE10NUM": `%{NUMBER}`, "BASE16NUM": `[+-]?(?:0[xX])?[[:xdigit:]]+`,
		"UUID": `[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`,

		"USERNAME": `[\w.-]+`, "USER": `%{USERNAME}`, "HTTPDUSER": `%{EMAILADDRESS}|%{USER}`,
		"EMAILLOCALPART": `[\w.!#$%&'*+/=?^{|}~-]+`, "EMAILADDRESS": `%{EMAILLOCALPART}@%{HOSTNAME}`,

		"OCTET": `25[0-5]|2[0-4]\d|[01]?\d\d?`, "IPV4": `\b%{OCTET}(?:\.%{OCTET}){3}\b`, "HEXTET": `[[:xdigit:]]{1,4}`,
		"IPV6": `(?:(?:%{HEXTET}:){6}(?:%{IPV4}|%{HEXTET}:%{HEXTET})|(?:%{HEXTET}(?::%{HEXTET})*)?::(?:(?:%{HEXTET}:)*(?:%{IPV4}|%{HEXTET}))?)(?:%\w+)?`,
		"IP":   `%{IPV4}|%{IPV6}`, "HOSTNAME": `\b[[:alnum:]][\w-]*(?:\.[[:alnum:]][\w-]*)*\.?`,
		"IPORHOST": `%{IP}|%{HOSTNAME}`, "HOSTPORT": `%{IPORHOST}:%{POSINT}`,
		"MAC": `[[:xdigit:]]{2}(?:[:-][[:xdigit:]]{2}){5}|[[:xdigit:]]{4}(?:\.[[:xdigit:]]{4}){2}`,

		"UNIXPATH": `/[\pL\w%!$@:.,+~/-]*`, "WINPATH": `(?:[A-Za-z]:|\\)\\[^?*"\n]*`, "PATH": `%{UNIXPATH}|%{WINPATH}`,
		"URIPROTO": `[A-Za-z][A-Za-z0-9+.-]+`, "URIHOST": `%{IPORHOST}(?::%{POSINT})?`,
		"URIPATH": `/[^\s?"]*`, "URIQUERY": `[^\s"]*`, "URIPARAM": `\?%{URIQUERY}`, "URIPATHPARAM": `%{URIPATH}%{URIPARAM}?`,
		"URI": `%{URIPROTO}://(?:[^\s@/]+@)?%{URIHOST}?%{URIPATHPARAM}?`,

		"MONTH": `\b(?:[Jj]an(?:uary)?|[Ff]eb(?:ruary)?|[Mm]ar(?:ch)?|[Aa]pr(?:il)?|[Mm]ay|[Jj]une?|[Jj]uly?|[Aa]ug(?:ust)?|` +
			`[Ss]ep(?:tember)?|[Oo]ct(?:ober)?|[Nn]ov(?:ember)?|[Dd]ec(?:ember)?)\b`,
		"MONTHNUM": `1[0-2]|0?[1-9]`, "MONTHNUM2": `1[0-2]|0[1-9]`, "MONTHDAY": `3[01]|[12]\d|0?[1-9]`, "YEAR": `\d\d(?:\d\d)?`,
		"DAY":  `Mon(?:day)?|Tue(?:sday)?|Wed(?:nesday)?|Thu(?:rsday)?|Fri(?:day)?|Sat(?:urday)?|Sun(?:day)?`,
		"HOUR": `2[0-3]|[01]?\d`, "MINUTE": `[0-5]\d`, "SECOND": `(?:60|[0-5]?\d)(?:[:.,]\d+)?`, "TIME": `%{HOUR}:%{MINUTE}(?::%{SECOND})?`,
		"DATE_US": `%{MONTHNUM}[/-]%{MONTHDAY}[/-]%{YEAR}`, "DATE_EU": `%{MONTHDAY}[./-]%{MONTHNUM}[./-]%{YEAR}`,
		"DATE": `%{DATE_US}|%{DATE_EU}`, "DATESTAMP": `%{DATE}[- ]%{TIME}`, "TZ": `[A-Z]{3,4}`,
		"ISO8601_TIMEZONE":  `Z|[+-]\d\d(?::?%{MINUTE})?`,
		"TIMESTAMP_ISO8601": `%{YEAR}-%{MONTHNUM}-%{MONTHDAY}[T ]%{HOUR}:?%{MINUTE}(?::?%{SECOND})?%{ISO8601_TIMEZONE}?`,
		"HTTPDATE":          `%{MONTHDAY}/%{MONTH}/%{YEAR}:%{TIME} %{INT}`,
		"HTTPDERROR_DATE":   `%{DAY} %{MONTH} +%{MONTHDAY} %{TIME} %{YEAR}`,
		"SYSLOGTIMESTAMP":   `%{MONTH} +%{MONTHDAY} %{TIME}`,

		"LOGLEVEL": `(?i:trace|debug|info(?:rmation(?:al)?)?|notice|warn(?:ing)?|err(?:or)?|severe|crit(?:ical)?|fatal|panic|alert|` +
			`emerg(?:ency)?|fine(?:st|r)?)`,
		"JAVACLASS": `[A-Za-z$_][\w$]*(?:\.[A-Za-z$_][\w$]*)*`, "JAVAFILE": `[\w$. -]+`, "JAVALOGMESSAGE": `.*`,

		"PROG": `[^\s\[\]:]+`, "SYSLOGPROG": `%{PROG:program}(?:\[%{POSINT:pid}\])?`, "SYSLOGHOST": `%{IPORHOST}`,
		"SYSLOGBASE": `%{SYSLOGTIMESTAMP:timestamp} %{SYSLOGHOST:logsource} %{SYSLOGPROG}:`,
		"COMMONAPACHELOG": `%{IPORHOST:clientip} %{HTTPDUSER:ident} %{HTTPDUSER:auth} \[%{HTTPDATE:timestamp}\] ` +
			`"(?:%{WORD:verb} %{NOTSPACE:request}(?: HTTP/%{NUMBER:httpversion})?|%{DATA:rawrequest})" (?:%{INT:response:int}|-) (?:%{INT:bytes:int}|-)`,
		"COMBINEDAPACHELOG": `%{COMMONAPACHELOG} "%{INQUOTES:referrer}" "%{INQUOTES:agent}"`,
		"HTTPD_COMMONLOG":   `%{COMMONAPACHELOG}`, "HTTPD_COMBINEDLOG": `%{COMBINEDAPACHELOG}`,
	}
}
