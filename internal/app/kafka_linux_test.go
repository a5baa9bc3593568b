package app_test

import (
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/app/kafkatest"
)

func TestKillsDuringKafkaConsumptionLoseNothingAndDoubleNothing(t *testing.T) {
	cluster := kafkatest.Start(t)
	in, admin := withTable(t)
	cluster.Attach(admin, nil)
	random := rand.New(rand.NewPCG(1, 1))
	for kill := range 6 {
		// So each kill finds lines that are stored and not committed, and others on their way.
		cluster.ProduceNumbered(600)
		cluster.AwaitLines(admin, cluster.Numbered)
		cluster.ProduceNumbered(6000)
		time.Sleep(time.Duration(random.IntN(60)) * time.Millisecond)
		if kill%3 == 2 {
			in.killEngine()
			in.await(http.StatusOK)
			continue
		}
		require.NoError(t, in.process.Process.Kill())
		_ = in.process.Wait()
		in.start()
	}
	cluster.AwaitCommitted(admin, cluster.Numbered)
	cluster.WantEachOnce(admin)
}
