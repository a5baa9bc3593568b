package bench

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const users = 16

// crowd is what the users got from one system over one span.
type crowd struct {
	// answers are in the order of asking.
	answers        []answer
	pagesPerSecond float64
	linesPerSecond float64
}

// measureUsers has the users ask each system in turn for search pages without rest, while it takes new lines.
// They search the loaded lines, so that the two systems' answers can be compared.
func (r *run) measureUsers(ctx context.Context) error {
	if r.searches == nil { // they find the peer's fastest forms
		if err := r.measureSearches(ctx); err != nil {
			return err
		}
	}
	people, err := r.signUpUsers(ctx, users)
	if err != nil {
		return err
	}
	bodies, err := feedBodies(r.data)
	if err != nil {
		return err
	}
	rows := []row{{[]string{"measure", "Logbay"}, []string{"peer", "ratio"}}}
	for _, span := range spans() {
		pages := pageList{r.data, timingsOf(r.searches, "Search", span)}
		var theirs crowd
		ours, err := r.crowd(ctx, r.ours, r.ours.server, bodies, pages, func(user int, q question, _ timing) (answer, error) { return people[user].ask(ctx, q) })
		if err == nil && r.theirs != nil {
			theirs, err = r.crowd(ctx, r.theirs, r.theirs.server, bodies, pages, func(_ int, q question, t timing) (answer, error) { return r.theirs.ask(ctx, q, t.form, t.interval) })
		}
		if err == nil {
			err = pages.compare(ours.answers, theirs.answers)
		}
		if err != nil {
			return fmt.Errorf("over %s: %w", hours(span), err)
		}
		over := " over " + hours(span)
		rows = append(rows,
			row{[]string{"pages a second" + over, fmt.Sprintf("%.1f", ours.pagesPerSecond)}, []string{fmt.Sprintf("%.1f", theirs.pagesPerSecond), ratio(ours.pagesPerSecond, theirs.pagesPerSecond)}},
			rateRow("lines taken a second meanwhile", ours.linesPerSecond, theirs.linesPerSecond))
		if least := r.data.targets().users; r.theirs != nil {
			reached, keptUp := ratio(ours.pagesPerSecond, theirs.pagesPerSecond), ours.linesPerSecond >= keptUpShare*crowdFeedRate
			if !keptUp {
				reached += fmt.Sprintf(", but it took only %.0f lines a second", ours.linesPerSecond)
			}
			r.addTarget(fmt.Sprintf("pages a second%s, with %d users during ingest", over, users), bound("at least", least), reached, keptUp && ours.pagesPerSecond >= least*theirs.pagesPerSecond)
		}
	}
	r.writeTable(fmt.Sprintf("%d users at once, during ingest of %d lines a second", users, crowdFeedRate), rows)
	return nil
}

// signUpUsers makes viewers of the table's team, as limits may be by user.
func (r *run) signUpUsers(ctx context.Context, count int) ([]*logbay, error) {
	people, mark := make([]*logbay, count), time.Now().UnixNano()
	for i := range people {
		people[i] = &logbay{server: r.ours.server}
		email, password := fmt.Sprintf("user%d-%d@example.com", i, mark), rand.Text()
		if _, err := r.ours.post(ctx, "/api/v1/users", map[string]string{"email": email, "name": email, "password": password}); err != nil {
			return nil, err
		}
		if err := r.ours.exchange(ctx, http.MethodPut, "/api/v1/teams/"+tableName+"/members/"+email, map[string]string{"role": "viewer"}, new(any)); err != nil {
			return nil, err
		}
		if err := people[i].signIn(ctx, email, password); err != nil {
			return nil, err
		}
	}
	return people, nil
}

// pageList is an endless list of questions: one pass over the classes after another, each with its own range.
type pageList struct {
	data    dataset
	classes []timing
}

func (p pageList) at(place int) (question, timing) {
	t, pass := p.classes[place%len(p.classes)], place/len(p.classes)
	q := p.data.question(t.class, t.span, pass%rounds)
	earlier := -time.Duration(pass/rounds+1) * time.Second
	q.window = window{q.from.Add(earlier), q.to.Add(earlier)}
	return q, t
}

func (p pageList) compare(ours, theirs []answer) error {
	for place, our := range ours {
		q, t := p.at(place)
		err := q.check(our)
		if err == nil && place < len(theirs) {
			err = q.compare(our, theirs[place])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.class.name, err)
		}
	}
	return nil
}

// crowd ends with a whole pass, so that the mix of classes is the same for a slow system as for a fast one.
func (r *run) crowd(ctx context.Context, system ingester, s *server, bodies [][]byte, pages pageList, ask func(user int, q question, t timing) (answer, error)) (c crowd, err error) {
	stopFeed := startFeed(ctx, system, bodies)
	started := time.Now()
	var lock sync.Mutex
	take := func() (place int, more bool) {
		lock.Lock()
		defer lock.Unlock()
		if place = len(c.answers); place >= users && place%len(pages.classes) == 0 && time.Since(started) >= r.UsersTime {
			return 0, false
		}
		c.answers = append(c.answers, answer{})
		return place, true
	}
	var group errgroup.Group
	for user := range users {
		group.Go(func() error {
			for place, more := take(); more; place, more = take() {
				var found answer
				q, t := pages.at(place)
				if err := whenFree(ctx, pollInterval, func() (err error) { found, err = ask(user, q, t); return err }); err != nil {
					return err
				}
				lock.Lock()
				c.answers[place] = found
				lock.Unlock()
			}
			return nil
		})
	}
	asking := group.Wait()
	c.pagesPerSecond = float64(len(c.answers)) / time.Since(started).Seconds()
	if c.linesPerSecond, err = stopFeed(); asking != nil || err != nil {
		return c, errors.Join(asking, err)
	}
	r.progress.Printf("%s: %.1f pages and %.0f lines a second", s.name, c.pagesPerSecond, c.linesPerSecond)
	return c, s.awaitRest(ctx, r.Settle)
}
