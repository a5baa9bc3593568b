package lookups_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/logbay/logbay/internal/app/apptest"
	"github.com/logbay/logbay/internal/app/kafkatest"
	"github.com/logbay/logbay/internal/lookups"
)

func TestRowsComeFromKafkaOnceEach(t *testing.T) {
	cluster := kafkatest.Start(t)
	bay := apptest.New(t)
	cluster.Register(bay.Admin, nil).Want(t, http.StatusCreated)
	versioned := lookups.Settings{Name: "orders", Key: "id", Version: "v", Broker: "main", Topic: "secret"}
	bay.Admin.Call(t, http.MethodPost, teamLookups, versioned).Want(t, http.StatusBadRequest)
	versioned.Topic = kafkatest.Topic
	bay.Member(t, "editor@example.com", apptest.Team, "editor").Call(t, http.MethodPost, teamLookups, versioned).Want(t, http.StatusForbidden)
	create(t, bay.Admin, versioned)
	create(t, bay.Admin, lookups.Settings{Name: "latest", Key: "id", Broker: "main", Topic: kafkatest.Topic})

	sent := time.Now()
	message := func(partition int32, key, value string, age time.Duration) *kgo.Record {
		return &kgo.Record{Partition: partition, Key: []byte(key), Value: []byte(value), Timestamp: sent.Add(-age)}
	}
	await := func(name string, rejected int, want ...map[string]string) {
		t.Helper()
		require.EventuallyWithT(t, func(c *assert.CollectT) {
			var table lookups.Lookup
			bay.Admin.Call(c, http.MethodGet, "/lookups/"+name, nil).Decode(c, &table)
			assert.Equal(c, rejected, table.Rejected)
			assert.Equal(c, want, rows(c, bay.Admin, name))
		}, 30*time.Second, 20*time.Millisecond)
	}
	cluster.Produce([]*kgo.Record{
		message(0, "a", `{"v":3}`, time.Hour), message(1, "", `{"id":"a","v":2}`, 0), message(2, "a", `{"v":1}`, time.Minute),
		message(0, "b", `{"v":1}`, 0), message(0, "b", "", 0), message(1, "c", "not JSON", 0),
	})
	await("orders", 1, map[string]string{"id": "a", "v": "3"})
	await("latest", 1, map[string]string{"id": "a", "v": "2"})

	write(t, bay.Admin, "orders", `{"id":"b","v":2}`)
	bay.Restart(t)
	cluster.Produce([]*kgo.Record{message(0, "d", `{"v":1}`, 0)})
	await("orders", 1, map[string]string{"id": "a", "v": "3"}, map[string]string{"id": "b", "v": "2"}, map[string]string{"id": "d", "v": "1"})

	bay.Admin.Call(t, http.MethodDelete, kafkatest.BrokerPath, nil).Want(t, http.StatusConflict)
	cluster.Register(bay.Admin, map[string]any{"teams": map[string][]string{apptest.Team: {"other"}}}).Want(t, http.StatusOK)
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		assert.Contains(c, bay.Admin.Call(c, http.MethodGet, "/lookups/orders", nil).Body, "may read only other")
	}, 30*time.Second, 20*time.Millisecond)
}
