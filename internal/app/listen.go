package app

import (
	"context"
	"errors"
	"net"
	"net/url"
	"syscall"

	"github.com/logbay/logbay/internal/fault"
)

func listen(ctx context.Context, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fault.New(fault.Conflict, "Another program is listening on %s; stop it, or choose another port with --listen.", address)
	}
	if err != nil {
		return nil, fault.New(fault.Invalid, "Logbay cannot listen there (%v); give --listen an address such as 127.0.0.1:8080.", err)
	}
	return listener, nil
}

// localURL is how a browser on this machine reaches address.
func localURL(address net.Addr) *url.URL {
	local := *address.(*net.TCPAddr)
	if local.IP.IsUnspecified() {
		local.IP = net.IPv4(127, 0, 0, 1)
	}
	return &url.URL{Scheme: "http", Host: local.String()}
}
