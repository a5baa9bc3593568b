package notify

import (
	"context"
	"net/http"
	"net/netip"
)

// Ping gets an address that the operator gave, and that the guard therefore does not judge.
func Ping(ctx context.Context, address string) error {
	sender := NewSender(Guard{netip.PrefixFrom(netip.IPv4Unspecified(), 0), netip.PrefixFrom(netip.IPv6Unspecified(), 0)}, nil, "")
	defer sender.Close()
	_, err := (&attempt{Sender: sender, ctx: ctx}).request(http.MethodGet, address, http.Header{"User-Agent": {"Logbay"}}, nil)
	return err
}
