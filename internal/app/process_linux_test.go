package app_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app"
	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/engine"
)

// asLogbay makes the test binary the logbay program.
const asLogbay = "--run-as-logbay"

func TestMain(m *testing.M) {
	engine.RunIfChild()
	if len(os.Args) > 1 && os.Args[1] == asLogbay {
		os.Exit(app.Main("test", os.Args[2:]))
	}
	os.Exit(m.Run())
}

// installation is a data folder and a port, and the logbay serve that has them now.
type installation struct {
	t             testing.TB
	data, address string
	env           []string
	process       *exec.Cmd
	output        string
}

func install(t testing.TB, env ...string) *installation {
	_, err := engine.FindLibrary(t.Context(), "", nil) // so that no start below waits for the download
	require.NoError(t, err)
	// Below the ports that outgoing connections get, so that none takes it between two starts.
	for {
		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", 10_000+rand.IntN(10_000)))
		if err == nil {
			require.NoError(t, listener.Close())
			return &installation{t: t, data: t.TempDir(), address: listener.Addr().String(), env: env, output: filepath.Join(t.TempDir(), "output")}
		}
	}
}

func withTable(t testing.TB, env ...string) (*installation, apptest.Client) {
	in := install(t, append(env, "LOGBAY_ADMIN_EMAIL="+apptest.AdminEmail, "LOGBAY_ADMIN_PASSWORD="+apptest.Password)...)
	in.start()
	admin := apptest.SignIn(t, "http://"+in.address, apptest.AdminEmail)
	admin.Call(t, http.MethodPost, "/teams", map[string]any{"name": apptest.Team}).Want(t, http.StatusCreated)
	admin.CreateTable(t, "logs", nil)
	return in, admin
}

func (in *installation) command(args ...string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], append([]string{asLogbay, "serve", "--data", in.data, "--listen", in.address}, args...)...)
	cmd.Env = append(os.Environ(), in.env...)
	return cmd
}

func (in *installation) start() {
	output, err := os.Create(in.output)
	require.NoError(in.t, err)
	defer output.Close()
	process := in.command()
	in.process, process.Stdout, process.Stderr = process, output, output
	require.NoError(in.t, process.Start())
	in.t.Cleanup(func() {
		_ = process.Process.Signal(os.Interrupt)
		_ = process.Wait()
	})
	in.await(http.StatusOK)
}

func (in *installation) printed() string {
	text, err := os.ReadFile(in.output)
	require.NoError(in.t, err)
	return string(text)
}

func (in *installation) status(path string) int {
	response, err := http.Get("http://" + in.address + path)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	return response.StatusCode
}

func (in *installation) await(readiness int) {
	if !assert.Eventually(in.t, func() bool { return in.status("/readyz") == readiness }, time.Minute, 5*time.Millisecond) {
		in.t.Fatal(in.printed())
	}
}

// engines are the processes that work in this installation's folder.
func (in *installation) engines() (pids []int) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if folder, _ := os.Readlink(link); strings.HasPrefix(folder, in.data) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(link)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func (in *installation) killEngine() {
	pids := in.engines()
	require.Len(in.t, pids, 1)
	require.NoError(in.t, syscall.Kill(pids[0], syscall.SIGKILL))
	require.Eventually(in.t, func() bool { return syscall.Kill(pids[0], 0) != nil }, time.Minute, time.Millisecond)
}

func TestAStartThatCannotWorkSaysWhatToDo(t *testing.T) {
	in := install(t)
	in.start()
	assert.Regexp(t, "http://"+regexp.QuoteMeta(in.address)+`/setup\?token=\w+`, in.printed())

	other := install(t)
	noNPM := install(t, "PATH="+t.TempDir(), "XDG_CACHE_HOME="+t.TempDir())
	for says, cmd := range map[string]*exec.Cmd{
		"choose another folder with --data": in.command("--listen", other.address),
		"choose another port with --listen": other.command("--listen", in.address),
		"npm":                               noNPM.command(),
		"check that it runs":                other.command("--clickhouse", "clickhouse://user:hush@"+noNPM.address+"/logs"),
		"Write the ClickHouse address":      other.command("--clickhouse", "http://user:hush@"+noNPM.address),
		"Set both":                          other.command("--admin-email", "a@example.com"),
	} {
		output, err := cmd.CombinedOutput()
		require.Error(t, err, says)
		assert.Regexp(t, `\Alogbay: .*`+says+`.*\n\z`, string(output))
		assert.NotContains(t, string(output), "hush")
	}
}

func TestCtrlCFinishesRequestsAndStopsTheEngine(t *testing.T) {
	in, admin := withTable(t)
	body, sender := io.Pipe()
	var sending sync.WaitGroup
	sending.Go(func() {
		answer, err := admin.Try(t.Context(), http.MethodPost, "/tables/logs/ingest", body, "Expect", "100-continue")
		assert.NoError(t, err)
		assert.Contains(t, answer.Body, `"accepted":2`)
	})
	_, err := io.WriteString(sender, "before\n") // returns once the server has asked for the body
	require.NoError(t, err)
	require.NoError(t, in.process.Process.Signal(os.Interrupt))
	in.await(0)
	_, err = io.WriteString(sender, "after\n")
	require.NoError(t, err)
	require.NoError(t, sender.Close())
	sending.Wait()

	require.NoError(t, in.process.Wait(), in.printed())
	assert.Empty(t, in.engines())
	in.start()
	assert.Equal(t, 2, admin.Search(t, "logs", "").Total)
}

func TestWhileTheEngineIsAwayCallersAreToldToComeBack(t *testing.T) {
	in, admin := withTable(t)
	// Without its folder the engine cannot start again.
	folder := filepath.Join(in.data, "engine")
	require.NoError(t, os.Rename(folder, folder+".away"))
	require.NoError(t, os.WriteFile(folder, nil, 0o600))
	in.killEngine()

	assert.Equal(t, []int{http.StatusOK, http.StatusServiceUnavailable}, []int{in.status("/healthz"), in.status("/readyz")})
	refused := admin.Call(t, http.MethodPost, "/tables/logs/ingest", "refused").Want(t, http.StatusServiceUnavailable)
	assert.NotEmpty(t, refused.Header.Get("Retry-After"))
	admin.Get(t, "logs", "search").Want(t, http.StatusServiceUnavailable)

	require.NoError(t, os.Remove(folder))
	require.NoError(t, os.Rename(folder+".away", folder))
	in.await(http.StatusOK)
	admin.Ingest(t, "logs", "stored")
	assert.Equal(t, 1, admin.Search(t, "logs", "").Total)
}

func TestTwentyKillsUnderLoadLoseNothingAndDoubleNothing(t *testing.T) {
	in, admin := withTable(t)
	const senders, lines = 6, 300
	var acknowledged [senders]atomic.Int64
	var finish atomic.Bool
	var sending sync.WaitGroup
	defer sending.Wait()
	defer finish.Store(true)
	for sender := range senders {
		sending.Go(func() {
			for request := 0; !finish.Load(); request++ {
				var body strings.Builder
				for line := range lines { // over three days, so that an insert can half succeed
					fmt.Fprintf(&body, `{"ts":%d,"sender":%d,"n":%d}`+"\n", time.Now().Unix()-int64(line%3*86_400), sender, request*lines+line)
				}
				var key []string
				if sender > 0 {
					key = []string{"Idempotency-Key", fmt.Sprint(sender, "-", request)}
				}
				for !t.Failed() {
					answer, err := admin.Try(t.Context(), http.MethodPost, "/tables/logs/ingest", strings.NewReader(body.String()), key...)
					if err == nil && answer.Status != http.StatusServiceUnavailable {
						assert.Equal(t, http.StatusOK, answer.Status, answer.Body)
						break
					}
					time.Sleep(10 * time.Millisecond)
				}
				acknowledged[sender].Add(lines)
			}
		})
	}

	random := rand.New(rand.NewPCG(1, 1))
	for kill := range 20 {
		before := acknowledged[1].Load()
		require.Eventually(t, func() bool { return acknowledged[1].Load() > before }, time.Minute, time.Millisecond)
		time.Sleep(time.Duration(random.IntN(100)) * time.Millisecond)
		if kill%2 == 0 {
			in.killEngine()
			in.await(http.StatusOK)
			continue
		}
		require.NoError(t, in.process.Process.Kill())
		_ = in.process.Wait()
		if kill%4 == 1 { // the other starts race the old engine's exit
			require.Eventually(t, func() bool { return len(in.engines()) == 0 }, time.Minute, time.Millisecond, "no engine is left running")
		}
		in.start()
	}
	finish.Store(true)
	sending.Wait()

	for sender := range senders {
		want, distinct := int(acknowledged[sender].Load()), map[any]bool{}
		rows := admin.AllRows(t, "logs", fmt.Sprint("sender=", sender), "limit", "10000")
		for _, row := range rows {
			distinct[row["n"]] = true
		}
		assert.Len(t, distinct, want, "sender %d lost lines", sender)
		if sender > 0 {
			assert.Len(t, rows, want, "sender %d has a key, and doubled lines", sender)
		}
	}
}
