//go:build unix

package follow

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Each seed plays a program, logrotate, a failing server and kills of the agent, in a random order.
func TestAnyOrderOfRotationsAndFailuresSendsEachLineOnce(t *testing.T) {
	for seed := range uint64(32) {
		random, r := rand.New(rand.NewPCG(seed, 1)), newRig(t, []string{"app.log", "app.log*"}[seed%2])
		copies, compresses := seed&2 > 0, seed&4 > 0
		var written, story []string
		fail := func() {
			switch random.IntN(6) {
			case 0:
				r.kill()
				story = append(story, "kill")
			case 1:
				r.down, r.mute = random.IntN(3) == 0, random.IntN(3) == 0
			case 2, 3:
				rested := []time.Duration{0, entryDelay, rotatedDelay, abandonedDelay}[random.IntN(4)]
				r.step(rested)
				story = append(story, fmt.Sprint("step ", rested, r.down, r.mute, len(r.lines)))
			}
		}
		log := func(name string) {
			for range random.IntN(4) {
				written = append(written, fmt.Sprint("line ", len(written)))
				r.write(name, written[len(written)-1]+"\n")
			}
			story = append(story, fmt.Sprint(name, " ", len(written)))
			fail()
		}
		r.write("app.log", "")
		r.step(0)
		for rotation := range 6 {
			log("app.log")
			log("app.log")
			rotated := fmt.Sprint("app.log-2027010", rotation)
			if story = append(story, "rotate"); copies {
				text := r.read("app.log")
				r.write(rotated, text[:len(text)/2])
				fail()
				r.write(rotated, text[len(text)/2:])
				fail()
				r.truncate("app.log")
			} else {
				r.rename("app.log", rotated)
				fail()
				r.write("app.log", "")
				log(rotated)
			}
			if fail(); compresses {
				r.compress(rotated)
				fail()
				r.remove(rotated)
			}
		}
		r.down, r.mute = false, false
		r.settle()
		r.kill()
		require.Equal(t, slices.Sorted(slices.Values(written)), slices.Sorted(slices.Values(r.messages())), "seed %d: %q", seed, story)
	}
}

func TestFilesRotatedWhileTheAgentWasDownComeInOrderAndOlderOnesAreLeft(t *testing.T) {
	r := newRig(t, "app.log")
	r.write("app.log.9", "before the agent\n")
	require.NoError(t, os.Chtimes(r.path("app.log.9"), time.Time{}, time.Now().Add(-time.Hour)))
	r.write("app.log", "one\n")
	r.settle()
	r.kill()
	r.write("app.log", "two\n")
	r.rename("app.log", "app.log.2")
	r.write("app.log.1", "three\n")
	r.write("app.log", "four\n")
	r.write("app-2.log", "another program's\n")
	r.settle()
	assert.Equal(t, []string{"one", "two", "three", "four"}, r.messages())
	assert.Equal(t, "app.log", r.lines[2].domain)
}

func TestTruncationIsSeenEvenIfTheFileStartsTheSameAndHasGrownPastThePosition(t *testing.T) {
	r := newRig(t, "app.log")
	r.write("app.log", "banner\none\n")
	r.settle()
	r.truncate("app.log")
	r.write("app.log", "banner\ntwo\nthree\n")
	r.settle()
	assert.Equal(t, []string{"banner", "one", "banner", "two", "three"}, r.messages())
}

func TestAnUnansweredBatchIsNotDoubledByACopyThatLacksItsEnd(t *testing.T) {
	r := newRig(t, "app.log")
	r.write("app.log", "one\n")
	r.write("app.log.1", "one\n")
	r.write("app.log", "after the copy\n")
	r.mute = true
	r.step(entryDelay)
	r.truncate("app.log")
	r.mute = false
	r.settle()
	assert.Equal(t, []string{"one", "after the copy"}, r.messages())
}

func TestTheHoleUnderAWriterWhoDoesNotAppendIsSkipped(t *testing.T) {
	r := newRig(t, "app.log")
	writer, err := os.Create(r.path("app.log"))
	require.NoError(t, err)
	defer writer.Close()
	for _, text := range []string{"one", "two", "three"} {
		fmt.Fprintln(writer, text)
		r.settle()
		r.truncate("app.log")
	}
	assert.Equal(t, []string{"one", "two", "three"}, r.messages())
}

func TestADeletedFileIsSentToItsEndAndLetGo(t *testing.T) {
	r := newRig(t, "*.log")
	r.write("app.log", "one\nunfinished")
	r.down = true
	r.step(0)
	r.remove("app.log")
	r.down = false
	r.settle()
	assert.Equal(t, []string{"one", "unfinished"}, r.messages())
	assert.Nil(t, r.agent.files[0].content)
	assert.Empty(t, r.notices)
}

func TestLinesThatAreGoneAreReported(t *testing.T) {
	r := newRig(t, "*.log")
	r.write("app.log", "one\n")
	r.down = true
	r.step(entryDelay)
	r.truncate("app.log")
	r.step(entryDelay)
	require.Len(t, r.notices, 1)
	assert.Contains(t, r.notices[0], "app.log was truncated or removed")
}
