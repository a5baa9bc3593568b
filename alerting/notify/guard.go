package notify

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
	"syscall"

	"code.dny.dev/ssrf"
)

// Guard keeps users' channels from reaching into the operator's network. It holds the ranges that are allowed all the same.
type Guard []netip.Prefix

// Check refuses an address that is neither public nor allowed.
func (g Guard) Check(address netip.Addr) error {
	address = address.Unmap().WithZone("")
	if ssrf.IPv6NAT64Prefix.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	allowed := slices.ContainsFunc(g, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
	if allowed || address.IsValid() && ssrf.New().SafeAddr(address) == nil {
		return nil
	}
	return permanent("The address %s is not a public one, so Logbay does not connect to it. Its operator can allow that with --allow-destination %s.",
		address, netip.PrefixFrom(address, address.BitLen()))
}

// dial judges the very address that is dialled, so a name cannot resolve to one for the check and another for the connection.
func (g Guard) dial(ctx context.Context, network, address string) (net.Conn, error) {
	var passed atomic.Bool
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		dialled, err := netip.ParseAddrPort(address)
		if err == nil {
			err = g.Check(dialled.Addr())
		}
		passed.CompareAndSwap(false, err == nil)
		return err
	}}
	connection, err := dialer.DialContext(ctx, network, address)
	// Go reports only the first address of a name. If another was allowed, the receiver is merely down.
	if _, refused := errors.AsType[*Failure](err); refused && passed.Load() {
		return nil, errors.New("no allowed address answered")
	}
	return connection, err
}
