package sharing_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/logbay/logbay/internal/app/apptest"
)

func TestAHiddenValueIsFoundNowhere(t *testing.T) {
	bay := apptest.New(t)
	owner, reader := bay.Admin, outsider(t, bay, "support", "viewer")
	owner.CreateTable(t, "shop", object{"core_keys": object{"host": []string{"peer"}}})
	owner.Ingest(t, "shop", `{"case":"a key that the table no longer copies","peer":"secret"}`)
	owner.Call(t, http.MethodPatch, "/tables/shop", object{"core_keys": object{"host": []string{"pod"}, "domain": []string{"pod"}}}).Want(t, http.StatusOK)

	cases := map[string]struct{ hidden, line string }{
		"a key that the table no longer copies": {"peer", ""},
		"a core column's source":                {"domain", `"App":"secret"`},
		"a copy in a core column":               {"kubernetes", `"kubernetes":{"container_name":"secret"}`},
		"two columns from one key":              {"host", `"pod":"secret"`},
		"a key that became the message":         {"msg", `"msg":"secret"`},
		"the twins of a repeated key":           {"pin", `"pin":"secret","pin":"secret","pin":"secret"`},
		"a twin from around a JSON message":     {"card.number", `"card":{"number":"secret"},"log":"{\"card\":{\"number\":\"secret\"}}"`},
		"an object in an array":                 {"order.items.pin", `"order":{"items":[{"pin":"secret"}]}`},
		"a wildcard at any depth":               {"*password*", `"db":{"PASSWORD_2":"secret"},"list":[{"password":"secret"}],"a\nb_password":"secret"`},
		"a name that is special in SQL":         {`it's (a) \ [b]?`, `"it's (a) \\ [b]?":"secret"`},
		"letter case beyond ASCII":              {"größe", `"GRÖßE":"secret"`},
	}
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		t.Run(name, func(t *testing.T) {
			if cases[name].line != "" {
				owner.Ingest(t, "shop", `{"case":"`+name+`",`+cases[name].line+`}`)
			}
			share(t, owner, "shop", "support", object{"filter": `case="` + name + `"`, "hidden_fields": []string{cases[name].hidden}})
			body := reader.Get(t, "shop", "export").Want(t, http.StatusOK).Body
			assert.Contains(t, body, name)
			assert.NotContains(t, body, "secret")
			assert.Contains(t, owner.Get(t, "shop", "export", "q", `case="`+name+`"`).Body, "secret")
		})
	}

	t.Run("the list of fields follows the visible lines, and the table's description names none", func(t *testing.T) {
		share(t, owner, "shop", "support", object{"domains": []string{"open"}, "hidden_fields": []string{"pin"}})
		assert.Contains(t, reader.Get(t, "shop", "hints").Body, "None of the lines here is shared with you")
		owner.Ingest(t, "shop", `{"service":"open","fresh":1,"pin":1}`, `{"service":"closed","elsewhere":1}`)
		fields := reader.Get(t, "shop", "fields").Body
		assert.Contains(t, fields, "fresh")
		assert.NotRegexp(t, "pin|elsewhere", fields)
		for _, path := range []string{"/tables", "/tables/shop"} {
			assert.Contains(t, owner.Call(t, http.MethodGet, path, nil).Body, `"pod"`)
			assert.NotRegexp(t, `"pod"|"lines"`, reader.Call(t, http.MethodGet, path, nil).Want(t, http.StatusOK).Body)
		}
	})

	t.Run("the largest grant works, and no answer quotes its filter", func(t *testing.T) {
		var hidden []string
		for i := range 16 {
			hidden = append(hidden, strings.Repeat(strings.Repeat(string(rune('a'+i)), 30)+".", 32)+"z")
		}
		share(t, owner, "shop", "support", object{"filter": `NOT classified:marker`, "hidden_fields": hidden})
		assert.Equal(t, owner.Search(t, "shop", "").Total, reader.Search(t, "shop", "").Total)
		for _, answer := range []apptest.Answer{
			reader.Get(t, "shop", "search", "q", "timestamp>never"), reader.Get(t, "shop", "search", "q", "classifed:x"),
			reader.Get(t, "shop", "hints", "q", "nothing"), reader.Call(t, http.MethodGet, "/tables/shop", nil),
		} {
			assert.NotRegexp(t, "classified|marker", answer.Body)
		}
	})
}
