package syslog

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"github.com/go-faster/jx"
)

// The limits of one TCP or TLS listener.
const (
	// Further connections wait to be accepted.
	maxConnections = 4096
	// maxLongMessages may be arriving at once, and each piece of one within stallTime.
	maxLongMessages = 32
	stallTime       = 30 * time.Second
	// streamDrain is how long a stop waits for a sender to notice it.
	streamDrain = time.Second
)

// streams is a TCP socket, with or without TLS.
type streams struct {
	*net.TCPListener
	longMessages chan struct{}
}

func bindStreams(address string) (socket, error) {
	bound, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	return streams{bound.(*net.TCPListener), make(chan struct{}, maxLongMessages)}, nil
}

func (s streams) address() net.Addr { return s.Addr() }

func (streams) overflows() int64 { return 0 }

func (s streams) serve(ctx context.Context, l *listener) {
	context.AfterFunc(ctx, func() { s.Close() })
	var readers sync.WaitGroup
	defer readers.Wait()
	for places := make(chan struct{}, maxConnections); ; {
		places <- struct{}{}
		conn, err := s.AcceptTCP()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // such as too many open files
			l.turnAway("A sender", err.Error())
			time.Sleep(firstBackoff)
			<-places
			continue
		}
		readers.Go(func() {
			l.counts.connections.Add(1)
			s.read(ctx, l, conn)
			l.counts.connections.Add(-1)
			conn.Close()
			<-places
		})
	}
}

func (s streams) read(ctx context.Context, l *listener, conn *net.TCPConn) {
	address, current := conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr().Unmap(), l.settings.Load()
	peer := address.String()
	if !current.allows(address) {
		l.turnAway(peer, notAllowed)
		return
	}
	var stream interface {
		io.Reader
		CloseWrite() error
	} = conn
	if l.protocol == TLS {
		secured := tls.Server(conn, current.tls)
		greeting, cancel := context.WithTimeout(ctx, stallTime)
		defer cancel()
		if err := secured.HandshakeContext(greeting); err != nil {
			if !errors.Is(err, io.EOF) { // a load balancer's check
				l.turnAway(peer, err.Error())
			}
			return
		}
		stream = secured
	}
	// A sender that sees our side close keeps its next messages, while we read those that are on their way.
	hangUp := func() {
		_ = stream.CloseWrite()
		time.AfterFunc(streamDrain, func() { _ = conn.CloseRead() })
		time.AfterFunc(stopTime, func() { conn.Close() })
	}
	defer context.AfterFunc(ctx, hangUp)()
	defer context.AfterFunc(current.admitting, hangUp)()

	var scratch jx.Encoder
	frames := newFramer(stream, func() (release func()) {
		s.longMessages <- struct{}{}
		_ = conn.SetReadDeadline(time.Now().Add(stallTime)) // a closed connection fails its next read anyway
		return func() {
			_ = conn.SetReadDeadline(time.Time{})
			<-s.longMessages
		}
	})
	_ = frames.run(func(message []byte) { l.receive(&scratch, message, peer) }) // however it ends, the sender connects again
}
