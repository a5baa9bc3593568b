package views

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/logbay/logbay/internal/search"
)

func TestAShellTakesQuotedTextLiterally(t *testing.T) {
	for _, text := range []string{"", "logs", "a b", "it's", `a"$HOME"b`, "a`echo x`b", "a;b", "a*", "~", "a\nb", `a\`, "http://[::1]:8080"} {
		out, err := exec.Command("sh", "-c", "printf '[%s]' "+shellQuote(text)).Output()
		require.NoError(t, err, text)
		assert.Equal(t, "["+text+"]", string(out))
	}
}

func TestAGreatManyFieldsMakeASmallPage(t *testing.T) {
	var detail TableDetail
	for i := range 100_000 {
		detail.Fields = append(detail.Fields, search.FieldInfo{Name: fmt.Sprintf("key_%d", i), Storage: "map"})
	}
	detail.Fields = append(detail.Fields, search.FieldInfo{Name: "zone", Storage: "promoted"})
	render := func() string {
		var page strings.Builder
		require.NoError(t, TablePage(detail).Render(context.Background(), &page))
		return page.String()
	}

	page := render()
	assert.Less(t, len(page), 50_000)
	assert.Contains(t, page, "first 200 of 100,001")
	assert.Contains(t, page, ">zone<", "columns come first")
	assert.NotContains(t, page, ">key_99999<")

	detail.FieldFilter = "Y_99999"
	assert.Contains(t, render(), ">key_99999<")
}
