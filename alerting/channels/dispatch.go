package channels

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/logbay/logbay/alerting/notify"
)

const (
	// RenewEvery is how often the holder of the lease must call Renew.
	RenewEvery = 10 * time.Second
	// idleLook is how long the queue is left alone when nothing is due and nobody calls Wake.
	idleLook = time.Second
	// stopGrace lets a try end, since a chat would show its repeat as a second message.
	stopGrace = 3 * time.Second
	// reminder stands in the place of a delivery's id for telling a channel again what fires.
	reminder = 0
)

// Renew lets this server deliver for a while longer. It is a background job, so only one server does.
func (s *Service) Renew(context.Context, time.Time) error {
	s.leasedUntil.Store(new(time.Now().Add(2 * RenewEvery)))
	s.Wake()
	return nil
}

// Start delivers in the background until stop is called. A try that outlasts stopGrace is cut short, and repeated after the next start.
func (s *Service) Start() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	d := &dispatcher{Service: s, lines: map[int64]*line{}, ended: make(chan ending), stopping: make(chan struct{})}
	d.running.Go(func() { d.run(ctx) })
	return sync.OnceFunc(func() {
		defer cancel()
		defer time.AfterFunc(stopGrace, cancel).Stop()
		close(d.stopping)
		d.running.Wait()
		s.sender.Close()
	})
}

// dispatcher decides what is sent when. Each channel has its own share of senders, so none can hold up another.
type dispatcher struct {
	*Service
	lines    map[int64]*line
	ended    chan ending
	stopping chan struct{}
	running  sync.WaitGroup
}

// line is the traffic to one channel.
type line struct {
	kind               notify.Type
	pace               *rate.Limiter
	sending            map[int64]bool
	restUntil, reminds time.Time
	// settings is the start of the sealed ones, which every edit changes. An edit ends the rest.
	settings string
}

// ending is the end of a try, and until when the whole channel is to rest after it.
type ending struct {
	line     *line
	id       int64
	rest     time.Time
	settings string
}

func (d *dispatcher) run(ctx context.Context) {
	for {
		wait, err := d.startWhatIsDue(ctx)
		if err != nil && ctx.Err() == nil {
			d.cfg.Log.Error("the queue of notifications could not be read", "err", err)
		}
		select {
		case <-d.stopping:
			return
		case <-d.wake:
		case <-time.After(wait):
		case end := <-d.ended:
			d.note(end)
		}
		for more := true; more; {
			select {
			case end := <-d.ended:
				d.note(end)
			default:
				more = false
			}
		}
	}
}

func (d *dispatcher) note(end ending) {
	delete(end.line.sending, end.id)
	if end.settings == end.line.settings && end.rest.After(end.line.restUntil) {
		end.line.restUntil = end.rest
	}
}

// startWhatIsDue returns how long it is until more may be.
func (d *dispatcher) startWhatIsDue(ctx context.Context) (wait time.Duration, err error) {
	if wait = idleLook; time.Now().After(*d.leasedUntil.Load()) {
		return wait, nil
	}
	var next []struct {
		ID, ChannelID, DueAt int64
		Type, Settings       string
	}
	// Reminders come first, so that a long queue does not let an alert lapse. No type sends 16 at once.
	err = d.db.Read(ctx).Raw(`SELECT 0 AS id, id AS channel_id, 0 AS due_at, type, hex(substr(sealed, 1, 8)) AS settings FROM channels c
		WHERE EXISTS (SELECT 1 FROM standing_alerts WHERE channel_id = c.id)
		UNION ALL SELECT d.id, c.id, d.due_at, c.type, hex(substr(c.sealed, 1, 8)) FROM channels c CROSS JOIN deliveries d
		ON d.id IN (SELECT id FROM deliveries WHERE channel_id = c.id AND due_at IS NOT NULL ORDER BY due_at LIMIT 16)
		ORDER BY due_at, id`).Scan(&next).Error
	for _, each := range next {
		to, now, due := d.lineTo(each.ChannelID, each.Type), d.cfg.Now(), time.UnixMilli(each.DueAt)
		if to.settings != each.Settings {
			to.settings, to.restUntil = each.Settings, time.Time{}
		}
		if to.sending[each.ID] || len(to.sending) >= to.kind.Parallel {
			continue
		}
		if each.ID == reminder {
			due = to.reminds
		}
		paced := time.Duration((1 - to.pace.TokensAt(now)) * float64(to.kind.Pace))
		if early := max(due.Sub(now), to.restUntil.Sub(now), paced); early > 0 {
			wait = min(wait, early)
			continue
		}
		to.pace.AllowN(now, 1)
		if to.sending[each.ID] = true; each.ID == reminder {
			to.reminds = now.Add(remindEvery)
		}
		d.running.Go(func() { d.work(ctx, each.ChannelID, ending{line: to, id: each.ID, settings: each.Settings}) })
	}
	return wait, err
}

func (d *dispatcher) lineTo(channelID int64, typeName string) *line {
	if d.lines[channelID] == nil {
		kind, _ := notify.TypeNamed(typeName) // checked when the channel was made
		d.lines[channelID] = &line{kind: kind, pace: rate.NewLimiter(rate.Every(kind.Pace), kind.Burst), sending: map[int64]bool{}}
	}
	return d.lines[channelID]
}

func (d *dispatcher) work(ctx context.Context, channelID int64, end ending) {
	var err error
	if end.id == reminder {
		err = d.remind(ctx, channelID)
	} else {
		end.rest, err = d.try(ctx, end.id)
	}
	if err != nil && ctx.Err() == nil {
		d.cfg.Log.Error("a notification's record could not be read or written", "channel", channelID, "err", err)
		end.rest = d.cfg.Now().Add(5 * time.Second)
	}
	select {
	case d.ended <- end:
	case <-d.stopping:
	}
}
