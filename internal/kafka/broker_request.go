package kafka

import (
	"cmp"
	"net"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/secrets"
	"github.com/logbay/logbay/models"
)

const (
	defaultGroupPrefix = "logbay"
	maxNameBytes       = 64
	maxAddresses       = 32
)

// Mechanisms are the kinds of SASL.
func Mechanisms() []string { return []string{"plain", "scram-sha-256", "scram-sha-512"} }

// Settings are those of a broker that are no secret.
type Settings struct {
	// Addresses are host:port of some of the cluster's nodes, which name the rest.
	Addresses []string `json:"addresses"`
	// SASL is one of Mechanisms, or empty for none.
	SASL     string `json:"sasl"`
	Username string `json:"username"`
	TLS      bool   `json:"tls"`
	// CA, in PEM, replaces the system's authorities.
	CA                string `json:"ca"`
	ClientCertificate string `json:"client_certificate"`
	GroupPrefix       string `json:"group_prefix"`
	// Teams holds the patterns of the topics that each team may read. The team * is every team.
	Teams map[string][]string `json:"teams"`
}

// BrokerRequest registers a broker, or replaces its settings. A secret that is left out stays as it is.
type BrokerRequest struct {
	Settings
	Password  string `json:"password"`
	ClientKey string `json:"client_key"`
}

// record checks the request, and returns what is to replace before.
func (r BrokerRequest) record(before models.Broker, box *secrets.Box) (models.Broker, error) {
	broker := models.Broker{
		ID: before.ID, Name: before.Name, Addresses: r.Addresses, GroupPrefix: cmp.Or(r.GroupPrefix, defaultGroupPrefix), TLS: r.TLS,
		SASL: strings.ToLower(r.SASL), Username: r.Username, CA: strings.TrimSpace(r.CA), ClientCertificate: strings.TrimSpace(r.ClientCertificate),
	}
	if err := r.check(broker); err != nil {
		return broker, err
	}
	// Or else whoever may edit a broker could have the password sent where they can read it.
	sameRoute := slices.Equal(broker.Addresses, before.Addresses) && broker.SASL == before.SASL && broker.TLS == before.TLS && broker.CA == before.CA
	switch {
	case broker.SASL == "":
	case r.Password != "":
		broker.SealedPassword = box.Seal(r.Password)
	case before.SASL == "":
		return broker, fault.InField("password", "SASL needs a password.")
	case !sameRoute:
		return broker, fault.InField("password", "Enter the password again, as the addresses, SASL or TLS have changed.")
	default:
		broker.SealedPassword = before.SealedPassword
	}
	switch {
	case broker.ClientCertificate == "":
	case r.ClientKey != "":
		broker.SealedClientKey = box.Seal(r.ClientKey)
	case before.ClientCertificate == "":
		return broker, fault.InField("client_key", "A client certificate needs its key.")
	default:
		broker.SealedClientKey = before.SealedClientKey
	}
	_, err := connectOptions(broker, box)
	return broker, err
}

func (r BrokerRequest) check(broker models.Broker) error {
	switch {
	case !isName(broker.Name) || len(broker.Name) > maxNameBytes:
		return fault.InField("name", "A broker's name is 1 to %d letters, digits or the signs . _ -", maxNameBytes)
	case !isName(broker.GroupPrefix) || len(broker.GroupPrefix) > maxNameBytes:
		return fault.InField("group_prefix", "The prefix is 1 to %d letters, digits or the signs . _ -", maxNameBytes)
	case len(broker.Addresses) == 0 || len(broker.Addresses) > maxAddresses:
		return fault.InField("addresses", "Give 1 to %d addresses, such as kafka-1.example.com:9092.", maxAddresses)
	case broker.SASL != "" && !slices.Contains(Mechanisms(), broker.SASL):
		return fault.InField("sasl", "SASL must be one of %s, or empty for none.", strings.Join(Mechanisms(), ", "))
	case broker.SASL == "" && r.Username+r.Password != "":
		return fault.InField("sasl", "Choose a kind of SASL, or leave out the user name and the password.")
	case broker.SASL != "" && r.Username == "" || strings.ContainsFunc(r.Username, unicode.IsControl):
		return fault.InField("username", "SASL needs a user name, on one line.")
	case !broker.TLS && broker.CA+broker.ClientCertificate != "":
		return fault.InField("tls", "Turn TLS on, or leave out the certificates.")
	case broker.ClientCertificate == "" && r.ClientKey != "":
		return fault.InField("client_certificate", "A client key needs its certificate.")
	}
	for _, address := range broker.Addresses {
		host, port, _ := net.SplitHostPort(address) // both are empty if it is malformed
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || !isName(strings.ReplaceAll(host, ":", "-")) {
			return fault.InField("addresses", "%.80q is not a host and a port, such as kafka-1.example.com:9092.", address)
		}
	}
	return nil
}
