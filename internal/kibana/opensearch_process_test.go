package kibana_test

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// openSearch is the address of a node that lasts as long as its test.
type openSearch string

// startOpenSearch skips even in CI, as the program is large and is not in Debian.
func startOpenSearch(t *testing.T) openSearch {
	program, err := exec.LookPath(cmp.Or(os.Getenv("LOGBAY_TEST_OPENSEARCH"), "opensearch"))
	if err != nil {
		t.Skip("opensearch is not on the PATH, and LOGBAY_TEST_OPENSEARCH does not name it")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	port := listener.Addr().(*net.TCPAddr).Port
	folder, account := nodeFolder(t, program)
	require.NoError(t, listener.Close())
	node := exec.Command(program, "-Ediscovery.type=single-node", "-Enetwork.host=127.0.0.1", fmt.Sprint("-Ehttp.port=", port), "-Etransport.port=0",
		"-Epath.data="+filepath.Join(folder, "data"), "-Epath.logs="+folder, "-Ecluster.routing.allocation.disk.threshold_enabled=false")
	node.Env = append(os.Environ(), "OPENSEARCH_JAVA_OPTS=-Xms384m -Xmx384m -XX:TieredStopAtLevel=1", "OPENSEARCH_PATH_CONF="+filepath.Join(folder, "config"))
	node.SysProcAttr, node.Dir = &syscall.SysProcAttr{Credential: account}, folder
	node.Stderr, node.WaitDelay = t.Output(), time.Second
	require.NoError(t, node.Start())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = node.Wait()
	}()
	t.Cleanup(func() {
		_ = node.Process.Kill()
		<-ended
	})
	address := fmt.Sprint("http://127.0.0.1:", port)
	for deadline := time.After(5 * time.Minute); ; {
		if response, err := http.Get(address + "/_cluster/health?wait_for_status=yellow"); err == nil {
			response.Body.Close()
			return openSearch(address)
		}
		select {
		case <-ended:
			t.Fatal("OpenSearch ended at its start")
		case <-deadline:
			t.Fatal("OpenSearch did not start")
		case <-time.After(250 * time.Millisecond):
		}
	}
}

// nodeFolder has a copy of the program's settings that writes nothing beside the program. OpenSearch must not run
// as root, so for root the folder is nobody's, and account says to run as that user.
func nodeFolder(t *testing.T, program string) (folder string, account *syscall.Credential) {
	folder, err := os.MkdirTemp("", "opensearch") // a test's own folder is closed to other users
	require.NoError(t, err)
	t.Cleanup(func() { os.RemoveAll(folder) })
	program, err = filepath.EvalSymlinks(program)
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(filepath.Join(folder, "config"), os.DirFS(filepath.Join(filepath.Dir(program), "..", "config"))))
	path := filepath.Join(folder, "config", "jvm.options")
	options, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, regexp.MustCompile(`(?m)^.*logs/.*$`).ReplaceAll(options, nil), 0o600))
	if os.Geteuid() != 0 {
		return folder, nil
	}
	const nobody = 65534
	require.NoError(t, filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error { return cmp.Or(err, os.Chown(path, nobody, nobody)) }))
	return folder, &syscall.Credential{Uid: nobody, Gid: nobody}
}

func (o openSearch) call(t *testing.T, method, path, body string) gjson.Result {
	request, err := http.NewRequestWithContext(t.Context(), method, string(o)+path, strings.NewReader(body))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.Equal(t, http.StatusOK, response.StatusCode, "%s", answer)
	return gjson.ParseBytes(answer)
}
