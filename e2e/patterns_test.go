package e2e_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestPatternsAndWhatChangedExplainABurst(t *testing.T) {
	admin := serverWithOrders(t)
	var burst strings.Builder
	for i := range 60 {
		fmt.Fprintf(&burst, `{"time":%d,"level":"error","service":"pay","host":"web-%d","msg":"card <b>%d</b> declined by bank (code=51)"}`+"\n",
			time.Date(2020, 3, 1, 10, 40, i, 0, time.UTC).Unix(), i%2, i)
	}
	admin.must("POST", "/tables/orders/ingest", burst.String())
	secondHalf := ordersSearch + "?from=2020-03-01T10:25:00Z&to=2020-03-01T10:50:00Z"
	page := openSearch(t, admin, secondHalf)

	page.choose("#view-patterns")
	page.waitForText(".findings-head", "3 patterns")
	assert.Equal(t, "order * saved", page.text("#pattern-0"))
	assert.Zero(t, page.count(".patterns b"), "a message stays text")
	page.checkAccessibility()

	page.choose("#patterns-sort")
	page.waitForText("#pattern-0", "declined by bank")
	assert.Equal(t, "new", page.text("#pattern-0 .badge"))
	page.choose(".patterns li:first-child .drop")
	page.waitForText(".findings-head", "2 patterns")
	assert.Equal(t, "150", page.total())
	page.choose(".patterns li:last-child .keep")
	page.waitForText(".findings-head", "1 pattern")
	assert.Equal(t, "15", page.total())

	page.open(admin.url + ordersRange + "&view=changes")
	page.waitForText(".findings-head", "Chosen for you")
	assert.Contains(t, page.text(".findings-head h2"), "10:40 – 10:41")
	assert.Equal(t, 1, page.count(".histogram .chosen-spike"))
	assert.Contains(t, page.text("#changed-fields"), "level = error")
	assert.Contains(t, page.text("#changed-fields"), "domain = pay")
	page.checkAccessibility()
	page.choose("#changed-patterns li:first-child .keep")
	assert.Equal(t, "60", page.total())

	page.open(admin.url + ordersRange + "&view=changes&spike_from=2020-03-01T10:05:00Z&spike_to=2020-03-01T10:08:00Z")
	page.waitForText(".empty", "Nothing stands out")
	page.choose("#spike-clear")
	page.waitForText(".findings-head", "Chosen for you")
	page.choose("#spike-lines")
	assert.Equal(t, "66", page.total())

	page.open(admin.url + secondHalf + "&view=changes&spike_from=2020-03-01T10:05:00Z&spike_to=2020-03-01T10:08:00Z")
	page.waitForText(".findings-head", "Chosen for you") // a spike that the range has left behind is forgotten
}
