//go:build unix

package follow

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/decode"
)

const stamp = "2027-01-04T10:00:00.123456789Z"

func criLine(stream, text string, partial bool) string {
	return fmt.Sprintf("%s %s %s %s\n", stamp, stream, map[bool]string{true: "P", false: "F"}[partial], text)
}

func dockerLine(stream, text string, partial bool) string {
	quoted, _ := json.Marshal(text + map[bool]string{false: "\n"}[partial])
	return fmt.Sprintf(`{"log":%s,"stream":%q,"time":%q}`+"\n", quoted, stream, stamp)
}

func TestFragmentsAndTracesOfInterleavedStreamsAreJoinedWhereverABatchEnds(t *testing.T) {
	for seed := range uint64(8) {
		format, random, r := []func(string, string, bool) string{criLine, dockerLine}[seed%2], rand.New(rand.NewPCG(seed, 2)), newRig(t, "0.log")
		var want []string
		var streams [2][]string
		for n := range 30 {
			side, text := random.IntN(2), []string{fmt.Sprint("2027-01-04 10:00:00 INFO <n> ", n), trace}[random.IntN(2)]
			want = append(want, text)
			for row := range strings.SplitSeq(text, "\n") {
				name, cut := []string{"stdout", "stderr"}[side], random.IntN(2*len(row))
				if cut < len(row) {
					streams[side], row = append(streams[side], format(name, row[:cut], true)), row[cut:]
				}
				streams[side] = append(streams[side], format(name, row, false))
			}
		}
		for len(streams[0])+len(streams[1]) > 0 {
			if side := random.IntN(2); len(streams[side]) > 0 {
				r.write("0.log", streams[side][0])
				streams[side] = streams[side][1:]
				if r.step(0); random.IntN(20) == 0 {
					r.kill()
				}
			}
		}
		assert.NotEmpty(t, r.lines)
		r.settle()
		assert.ElementsMatch(t, want, r.messages(), "seed %d", seed)
	}
}

func TestAQuietStreamDoesNotHoldUpABusyOneButAFragmentWaits(t *testing.T) {
	r := newRig(t, "0.log")
	later := strings.Replace(criLine("stdout", "later", false), ":00.", ":02.", 1)
	r.write("0.log", criLine("stderr", "once", false)+later+later)
	r.step(0)
	assert.ElementsMatch(t, []string{"once", "later"}, r.messages())
	r.write("0.log", criLine("stdout", "half", true))
	r.settle()
	assert.Len(t, r.lines, 3)
}

func TestContainersAreNamedByTheirPaths(t *testing.T) {
	id := strings.Repeat("0f", 32)
	r := newRig(t, "pods/shop_*/*/*.log", "containers/*.log", "docker/*/*-json.log", "own.log")
	r.write("pods/shop_cart-7d-x_1a2b/web/0.log", "2027-01-04T12:00:00.5+02:00 stderr F {\"msg\":\"pod\",\"user\":7}\nbroken\n")
	r.write("elsewhere/0.log", criLine("stdout", "link", false))
	require.NoError(t, os.Mkdir(r.path("containers"), 0o700))
	require.NoError(t, os.Symlink(r.path("elsewhere/0.log"), r.path("containers/db-0_data_side-car-"+id+".log")))
	r.write("docker/"+id+"/config.v2.json", `{"Name":"/billing"}`)
	r.write("docker/"+id+"/"+id+"-json.log", `{"log":"docker\r\n","stream":"stdout","attrs":{"team":"pay"},"time":"`+stamp+`"}`+"\n")
	r.write("own.log", `{"log":"own\n","stream":"stdout","time":"`+stamp+`","more":"kept"}`+"\n")
	r.settle()

	at := time.Date(2027, 1, 4, 10, 0, 0, 123456789, time.UTC).UnixNano()
	pod := func(namespace, pod, container string, more ...string) map[string]string {
		fields := map[string]string{"kubernetes.namespace_name": namespace, "kubernetes.pod_name": pod, "kubernetes.container_name": container}
		for pair := range slices.Chunk(more, 2) {
			fields[pair[0]] = pair[1]
		}
		return fields
	}
	half := at - 123456789 + 500_000_000
	assert.ElementsMatch(t, []line{
		{"pod", "web", pod("shop", "cart-7d-x", "web", "stream", "stderr", "user", "7"), half},
		{"broken", "web", pod("shop", "cart-7d-x", "web"), half},
		{"link", "side-car", pod("data", "db-0", "side-car", "stream", "stdout"), at},
		{"docker", "billing", map[string]string{"stream": "stdout", "attrs.team": "pay", "container_id": id, "container_name": "billing"}, at},
		{"own", "own.log", map[string]string{"stream": "stdout", "more": "kept"}, at},
	}, r.lines)
}

func FuzzContainerLogsCutAnywhereMakeWholeJSON(f *testing.F) {
	f.Add([]byte(criLine("stdout", "a", true) + criLine("stderr", "\xff", false) + criLine("stdout", "", false) + "junk"))
	f.Add([]byte(dockerLine("stdout", "a", true) + `{"log":"b\n","attrs":{"a":[1]},"stream":"stdout","time":"` + stamp + "\"}\n"))
	f.Fuzz(func(t *testing.T, window []byte) {
		for _, r := range []rest{writing, paused} {
			cut := cutContainer(window, r)
			require.True(t, cut == 0 || window[cut-1] == '\n')
		}
		var out bytes.Buffer
		writeContainer(&out, window, [][2]string{{"a", "b"}})
		body, lines := out.Bytes(), 0
		_, err := decode.Read(bytes.NewReader(body), decode.Options{ContentType: decode.JSON}, func(l *decode.Line) error {
			lines++
			require.True(t, l.Rejected == "" || strings.Contains(l.Rejected, "limit"), l.Rejected)
			return nil
		})
		require.NoError(t, err)
		require.Equal(t, bytes.Count(body, []byte("\n")), lines)
	})
}
