package syslog

import (
	"context"
	"net"
	"time"

	"github.com/go-faster/jx"
)

const (
	maxDatagramBytes = 64 << 10
	// datagramDrain is how long a stop goes on reading what the kernel holds.
	datagramDrain = 100 * time.Millisecond
)

// datagrams is a UDP socket.
type datagrams struct{ *net.UDPConn }

func bindDatagrams(address string) (socket, error) {
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}
	bound := datagrams{conn.(*net.UDPConn)}
	_ = bound.SetReadBuffer(queueBytes) // the system may grant less, and overflows then shows it
	return bound, nil
}

func (d datagrams) address() net.Addr { return d.LocalAddr() }

func (d datagrams) serve(ctx context.Context, l *listener) {
	defer d.Close()
	context.AfterFunc(ctx, func() { _ = d.SetReadDeadline(time.Now().Add(datagramDrain)) })
	buffer := make([]byte, maxDatagramBytes)
	var scratch jx.Encoder
	for {
		size, from, err := d.ReadFromUDPAddrPort(buffer)
		switch peer := from.Addr().Unmap(); {
		case err != nil && ctx.Err() != nil:
			return
		case err != nil:
			l.troubled(err)
			time.Sleep(firstBackoff)
		case l.settings.Load().allows(peer):
			l.receive(&scratch, buffer[:size], peer.String())
		default:
			l.turnAway(peer.String(), notAllowed)
		}
	}
}
