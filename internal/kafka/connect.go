package kafka

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/plain"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/secrets"
	"github.com/logbay/logbay/models"
)

// askTimeout bounds a question to a broker, with its retries.
const askTimeout = 10 * time.Second

func connect(broker models.Broker, box *secrets.Box, more ...kgo.Opt) (*kgo.Client, error) {
	options, err := connectOptions(broker, box)
	if err != nil {
		return nil, err
	}
	return kgo.NewClient(append(options, more...)...)
}

func connectOptions(broker models.Broker, box *secrets.Box) ([]kgo.Opt, error) {
	options := []kgo.Opt{kgo.SeedBrokers(broker.Addresses...), kgo.ClientID("logbay"), kgo.DisableClientMetrics(), kgo.MetadataMinAge(time.Second)}
	if broker.TLS {
		config, err := tlsConfig(broker, box)
		if err != nil {
			return nil, err
		}
		options = append(options, kgo.DialTLSConfig(config))
	}
	if broker.SASL == "" {
		return options, nil
	}
	password, err := box.Open(broker.SealedPassword)
	mechanism := plain.Auth{User: broker.Username, Pass: password}.AsMechanism()
	switch account := (scram.Auth{User: broker.Username, Pass: password}); broker.SASL {
	case "scram-sha-256":
		mechanism = account.AsSha256Mechanism()
	case "scram-sha-512":
		mechanism = account.AsSha512Mechanism()
	}
	return append(options, kgo.SASL(mechanism)), err
}

func tlsConfig(broker models.Broker, box *secrets.Box) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if broker.CA != "" {
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM([]byte(broker.CA)) {
			return nil, fault.InField("ca", "That holds no certificate. Paste it as PEM, from the line BEGIN CERTIFICATE on.")
		}
	}
	if broker.ClientCertificate == "" {
		return config, nil
	}
	key, err := box.Open(broker.SealedClientKey)
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair([]byte(broker.ClientCertificate), []byte(key))
	if err != nil {
		return nil, fault.InField("client_certificate", "The certificate and the key must be PEM, with no passphrase, and belong together.")
	}
	config.Certificates = []tls.Certificate{pair}
	return config, nil
}

// explain says what went wrong without the addresses, which are the administrators' to know.
func explain(err error) string {
	var (
		known       *fault.Error
		refusal     *kerr.Error
		certificate *tls.CertificateVerificationError
		notTLS      tls.RecordHeaderError
		network     *net.OpError
	)
	switch {
	case err == nil:
		return ""
	case errors.As(err, &known):
		return known.Message
	case errors.Is(err, kerr.UnknownTopicOrPartition), errors.Is(err, kerr.UnknownTopicID):
		return "The broker has no such topic. Reading starts once it is made."
	case errors.Is(err, kerr.SaslAuthenticationFailed):
		return "The broker refused the user name or the password."
	case errors.Is(err, kerr.TopicAuthorizationFailed):
		return "The broker's ACLs do not let Logbay's account read this topic."
	case errors.Is(err, kerr.GroupAuthorizationFailed):
		return "The broker's ACLs do not let Logbay's account use this consumer group."
	case errors.As(err, new(*kgo.ErrDecompressTooLarge)):
		return "A batch of messages was too large to unpack, and has been rejected."
	case errors.As(err, &refusal):
		return "The broker answered " + refusal.Error()
	case errors.As(err, &certificate):
		return "The broker's certificate is not trusted, has expired or is for another name. An administrator can add its authority."
	case errors.As(err, &notTLS):
		return "The broker does not speak TLS on this port."
	case errors.As(err, &network) && network.Op == "dial", errors.Is(err, context.DeadlineExceeded):
		return "The broker cannot be reached."
	case errors.Is(err, io.EOF), network != nil:
		return "The broker closed the connection. It may want other settings for TLS or SASL, or another password."
	}
	return "The broker's answer cannot be used. It may want other settings for TLS or SASL; the server's log has the details."
}
