package app

import (
	"net/netip"

	"github.com/logbay/logbay/alerting/channels"
	"github.com/logbay/logbay/alerting/notify"
	"github.com/logbay/logbay/internal/fault"
)

// Delivery is the flags of logbay serve about notifications.
type Delivery struct {
	AllowedDestinations []netip.Prefix `name:"allow-destination" placeholder:"CIDR" help:"Private addresses that alert channels may reach. It can be repeated."`
	HeartbeatURL        string         `name:"heartbeat-url" placeholder:"URL" help:"An address to get every minute while alerts are evaluated, so that an outside service notices when they are not."`
}

// wireChannels completes cfg from the flags, and starts delivering.
func (s *Server) wireChannels(cfg channels.Config) (*channels.Service, error) {
	if s.cfg.HeartbeatURL != "" && !notify.IsWebAddress(s.cfg.HeartbeatURL) {
		return nil, fault.New(fault.Invalid, "Give --heartbeat-url an address that starts with https:// or http://.")
	}
	cfg.Guard, cfg.HeartbeatURL, cfg.URL, cfg.Log, cfg.Now = s.cfg.AllowedDestinations, s.cfg.HeartbeatURL, s.URL, s.cfg.Log, s.cfg.Now
	service := channels.New(cfg)
	s.onStop(service.Start())
	return service, nil
}
