package notify

import (
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Failure says why a message did not arrive. It holds no secret.
type Failure struct {
	Reason string
	// Answer is the start of what the receiver said. It may quote the message.
	Answer string
	// Permanent means that another try would end the same way.
	Permanent bool
	// RetryAfter is how long the receiver wants to be left alone.
	RetryAfter time.Duration
}

func (f *Failure) Error() string { return f.Reason }

func permanent(format string, args ...any) *Failure {
	return &Failure{Reason: fmt.Sprintf(format, args...), Permanent: true}
}

// unreachable puts a failure to connect in words of our own, because Go's quote the address.
func unreachable(err error) *Failure {
	if refused, ok := errors.AsType[*Failure](err); ok {
		return refused
	}
	reason := "The connection to the receiver failed before it had answered."
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		reason = "The receiver's host name could not be resolved."
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		reason = "The receiver's TLS certificate is not trusted, has expired, or is for another name."
	} else if slow, ok := errors.AsType[net.Error](err); ok && slow.Timeout() {
		reason = fmt.Sprintf("The receiver did not answer within %s.", requestTime)
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		reason = "The receiver refused the connection."
	} else if errors.Is(err, http.ErrSchemeMismatch) {
		reason = "The receiver does not speak TLS, though its address starts with https://."
	}
	return &Failure{Reason: reason}
}

// redact hides the secrets in an answer. Error pages like to repeat the path that was asked for.
func (s Secrets) redact(answer string) string {
	pieces := []string{s.Secret}
	if address, err := url.Parse(s.URL); err == nil {
		password, _ := address.User.Password()
		pieces = append(pieces, address.Hostname(), address.User.Username(), password)
		if address.User != nil {
			pieces = append(pieces, base64.StdEncoding.EncodeToString([]byte(address.User.Username()+":"+password)))
		}
		pieces = append(pieces, strings.Split(address.Path+"/"+address.EscapedPath(), "/")...)
		for pair := range strings.SplitSeq(address.RawQuery, "&") {
			value := pair[strings.Index(pair, "=")+1:]
			plain, _ := url.QueryUnescape(value)
			pieces = append(pieces, value, plain)
		}
	}
	for _, value := range s.Headers {
		pieces = append(pieces, strings.Fields(value)...)
	}
	slices.SortFunc(pieces, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, piece := range pieces {
		if len(piece) >= 4 {
			answer = strings.NewReplacer(piece, "…", strings.ReplaceAll(piece, "/", `\/`), "…").Replace(answer)
		}
	}
	return oneLine(answer, 300)
}
