package handlers

import (
	"bytes"
	"context"
	"fmt"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/access"
	"github.com/logbay/logbay/internal/accounts"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/ingest"
	"github.com/logbay/logbay/internal/sample"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/views"
)

const maxSampleTables = 100

// AddSamples sends the sample logs into a table.
func (h *Handlers) AddSamples(c echo.Context) error {
	result, err := h.ingestSamples(c, c.Param("table"))
	if err != nil {
		return err
	}
	return sendJSON(c, ingestStatus(result), result)
}

// SubmitSamples sends the sample logs into a table, and opens them.
func (h *Handlers) SubmitSamples(c echo.Context) error {
	return h.openSamples(c, c.Param("table"))
}

// SubmitSampleTable is SubmitSamples for someone who has no table yet, and perhaps no team.
func (h *Handlers) SubmitSampleTable(c echo.Context) error {
	ctx, who := c.Request().Context(), principal(c)
	team, err := h.ownTeam(ctx, who)
	if err != nil {
		return err
	}
	// Table names are shared, and another team may have had the same idea.
	name := "sample"
	for n := 2; ; n++ {
		_, err := h.tables.Create(ctx, who, tables.Request{Name: name, Team: team})
		if err == nil {
			return h.openSamples(c, name)
		}
		if !fault.Is(err, fault.Conflict) || n > maxSampleTables {
			return err
		}
		name = fmt.Sprintf("sample_%d", n)
	}
}

// ownTeam names a team that who owns. An administrator who was made without one gets the first team here.
func (h *Handlers) ownTeam(ctx context.Context, who access.Principal) (string, error) {
	me, err := h.accounts.Me(ctx, who)
	if err != nil {
		return "", err
	}
	if owned := views.OwnedTeams(me); len(owned) > 0 {
		return owned[0], nil
	}
	if !me.Admin {
		return "", fault.New(fault.Forbidden, "A table needs a team that you own. Found one on the Teams page, or ask an owner of yours.")
	}
	team, err := h.accounts.CreateTeam(ctx, who, accounts.TeamRequest{Name: accounts.DefaultTeam})
	return team.Name, err
}

func (h *Handlers) openSamples(c echo.Context, table string) error {
	if _, err := h.ingestSamples(c, table); err != nil {
		return err
	}
	return seeOther(c, views.SearchURL(table))
}

func (h *Handlers) ingestSamples(c echo.Context, table string) (ingest.Result, error) {
	// Everything follows from the minute, so a double click stores the lines once.
	minute := time.Now().Truncate(time.Minute)
	lines := sample.Lines(minute)
	return h.ingest.Ingest(c.Request().Context(), principal(c), ingest.Request{
		Table: table, Body: bytes.NewReader(lines), IdempotencyKey: fmt.Sprintf("sample-%d", minute.Unix()),
	})
}
