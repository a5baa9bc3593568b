package syslog

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/go-faster/jx"

	"github.com/logbay/logbay/internal/fault"
)

// stopTime is how long a stop may try to store what has been received.
const stopTime = 10 * time.Second

// socket is a bound port.
type socket interface {
	io.Closer
	address() net.Addr
	// serve passes messages to l until ctx ends, and then those that have already arrived. It closes the socket.
	serve(ctx context.Context, l *listener)
	// overflows counts the messages that the kernel had no room for.
	overflows() int64
}

func bind(protocol, address string) (bound socket, err error) {
	if protocol == UDP {
		bound, err = bindDatagrams(address)
	} else {
		bound, err = bindStreams(address)
	}
	switch {
	case err == nil:
		return bound, nil
	case errors.Is(err, syscall.EADDRINUSE):
		taken := fault.InField("address", "%s is taken, by another listener or another program. Stop that, or choose another port.", address)
		taken.Code = fault.Conflict
		return nil, taken
	case errors.Is(err, syscall.EACCES):
		return nil, fault.InField("address", "Logbay may not listen on %s. Choose a port from 1024 up, such as 5514, or give it CAP_NET_BIND_SERVICE.", address)
	case errors.Is(err, syscall.EADDRNOTAVAIL):
		return nil, fault.InField("address", "%s is not an address of this machine. Give only the port to listen on all that it has.", address)
	}
	return nil, fault.InField("address", "Logbay cannot listen on %s (%v).", address, err)
}

// listener is a socket at work.
type listener struct {
	cfg      Config
	protocol string
	socket   socket
	settings atomic.Pointer[settings]
	queue    *queue
	since    time.Time
	// stop returns once what was received is stored, or stopTime has passed.
	stop func()

	counts struct {
		received, unparsed, stored, rejected, dropped, held, turnedAway, connections, lastSeen atomic.Int64
	}
	problem, lastRejection, lastTurnedAway atomic.Pointer[string]
	// loggedDrops is how many of the dropped lines the log has told of.
	loggedDrops int64
}

func startListener(cfg Config, bound socket, initial *settings) *listener {
	l := &listener{cfg: cfg, protocol: initial.Protocol, socket: bound, queue: newQueue(), since: cfg.Now()}
	l.settings.Store(initial)
	reading, stopReading := context.WithCancel(context.Background())
	writing, stopWriting := context.WithCancel(context.Background())
	readersEnded, writerEnded := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(readersEnded)
		bound.serve(reading, l)
	}()
	go func() {
		defer close(writerEnded)
		l.write(writing, readersEnded)
	}()
	l.stop = func() {
		stopReading()
		defer stopWriting()
		defer time.AfterFunc(stopTime, stopWriting).Stop()
		<-writerEnded
		l.logDrops()
	}
	return l
}

// receive queues a message. Only a stream can be made to wait for room.
func (l *listener) receive(scratch *jx.Encoder, raw []byte, peer string) {
	// Python's handler ends each message with a zero byte.
	if raw = bytes.TrimRight(raw, "\r\n\x00"); len(raw) == 0 {
		return
	}
	now := l.cfg.Now()
	l.counts.received.Add(1)
	l.counts.lastSeen.Store(now.Unix())
	m, known := parse(string(raw), now, l.settings.Load().zone)
	if !known {
		l.counts.unparsed.Add(1)
	}
	if m.timestamp == "" { // it may wait long for its turn
		m.timestamp = now.UTC().Format(time.RFC3339Nano)
	}
	scratch.Reset()
	m.write(scratch, peer)
	if !l.queue.add(scratch.Bytes(), l.protocol != UDP) {
		l.counts.dropped.Add(1)
	}
	if len(scratch.Bytes()) > readBytes {
		scratch.SetBytes(nil)
	}
}

func (l *listener) turnAway(peer, cause string) {
	cause = peer + ": " + cause
	l.counts.turnedAway.Add(1)
	l.lastTurnedAway.Store(&cause)
}

// troubled says why lines are waiting or, with nil, that none are.
func (l *listener) troubled(err error) {
	if err == nil {
		l.problem.Store(nil)
	} else if l.problem.Swap(&fault.From(err).Message) == nil {
		l.cfg.Log.Warn("syslog lines are waiting", "address", l.socket.address(), "err", err)
	}
}

func (l *listener) dropped() int64 { return l.counts.dropped.Load() + l.socket.overflows() }

func (l *listener) logDrops() {
	if dropped := l.dropped(); dropped > l.loggedDrops {
		l.cfg.Log.Warn("syslog lines were dropped", "address", l.socket.address(), "lines", dropped-l.loggedDrops)
		l.loggedDrops = dropped
	}
}
