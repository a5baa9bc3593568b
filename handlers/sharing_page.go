package handlers

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/sharing"
	"github.com/logbay/logbay/views"
)

// SharingPage shows who else can read a table, and the forms that share it or hand it over.
func (h *Handlers) SharingPage(c echo.Context) error {
	return h.showSharing(c, http.StatusOK, views.Sharing{Editing: c.QueryParam("edit")})
}

// SubmitGrant makes or changes a grant. It answers with the page itself, which holds the warnings.
func (h *Handlers) SubmitGrant(c echo.Context) error {
	stored, err := h.submitGrant(c)
	if err != nil {
		form, status := h.refused(c, err)
		return h.showSharing(c, status, views.Sharing{Editing: c.FormValue("edit"), GrantForm: form})
	}
	return h.showSharing(c, http.StatusOK, views.Sharing{Stored: &stored})
}

func (h *Handlers) submitGrant(c echo.Context) (sharing.Stored, error) {
	ctx, who, table, grantee := c.Request().Context(), principal(c), c.Param("table"), strings.TrimSpace(c.FormValue("grantee"))
	grants, err := h.sharing.List(ctx, who, table)
	if err != nil {
		return sharing.Stored{}, err
	}
	before, exists := sharing.Find(grants, grantee)
	if exists && c.FormValue("edit") == "" { // an empty form would widen it to the whole table
		return sharing.Stored{}, fault.InField("grantee", "%s already has a grant. Change it with Edit in the list.", before.Grantee)
	}
	form := c.Request().PostForm
	req := sharing.Request{
		Domains: listedNames(form["domains"], before.Domains), Filter: form.Get("filter"),
		HiddenFields: append(listedNames(form["hidden_fields"], before.HiddenFields), form["hide"]...),
	}
	if req.ExpiresAt, err = endAfter(strings.TrimSpace(form.Get("last_day")), before.ExpiresAt); err != nil {
		return sharing.Stored{}, err
	}
	return h.sharing.Put(ctx, who, table, grantee, req)
}

// listedNames splits texts at line ends and commas. A name that is already in use stays whole.
func listedNames(texts, inUse []string) (names []string) {
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		if line = strings.TrimSpace(line); slices.Contains(inUse, line) {
			names = append(names, line)
			continue
		}
		for name := range strings.SplitSeq(line, ",") {
			if strings.TrimSpace(name) != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

// endAfter is the end of a last day, unless the form only sent back the day of the end that there is.
func endAfter(lastDay string, present *time.Time) (string, error) {
	day, err := time.Parse(time.DateOnly, lastDay)
	switch {
	case lastDay == "":
		return "", nil
	case err != nil:
		return "", fault.InField("last_day", "Write the day as 2027-03-01, or leave it empty.")
	case lastDay == views.LastDay(present):
		return present.Format(time.RFC3339Nano), nil
	}
	return day.Add(24 * time.Hour).Format(time.RFC3339), nil
}

// SubmitDeleteGrant takes a grant back.
func (h *Handlers) SubmitDeleteGrant(c echo.Context) error {
	if err := h.sharing.Delete(c.Request().Context(), principal(c), c.Param("table"), c.Param("grantee")); err != nil {
		return err
	}
	return seeOther(c, views.SharingURL(c.Param("table")))
}

// SubmitHandover moves or offers a table.
func (h *Handlers) SubmitHandover(c echo.Context) error {
	var req sharing.HandoverRequest
	if err := bindForm(c, &req); err != nil {
		return err
	}
	offer, err := h.sharing.HandOver(c.Request().Context(), principal(c), c.Param("table"), req)
	switch {
	case err != nil:
		form, status := h.refused(c, err)
		return h.showSharing(c, status, views.Sharing{HandoverForm: form})
	case offer == nil:
		return seeOther(c, views.TableURL(c.Param("table")))
	}
	return seeOther(c, views.SharingURL(c.Param("table"))+"#handover")
}

// SubmitWithdrawHandover takes the offer of a table back.
func (h *Handlers) SubmitWithdrawHandover(c echo.Context) error {
	return submitOffer(c, h.sharing.Withdraw, views.SharingURL(c.Param("table")))
}

// SubmitAcceptHandover takes a table over, and leads to its page, where its tokens can be reviewed.
func (h *Handlers) SubmitAcceptHandover(c echo.Context) error {
	return submitOffer(c, h.sharing.Accept, views.TableURL(c.Param("table")))
}

// SubmitDeclineHandover refuses a table.
func (h *Handlers) SubmitDeclineHandover(c echo.Context) error {
	return submitOffer(c, h.sharing.Decline, "/tables")
}

func submitOffer(c echo.Context, useCase offerUseCase, next string) error {
	if err := useCase(c.Request().Context(), principal(c), c.Param("table")); err != nil {
		return err
	}
	return seeOther(c, next)
}

func (h *Handlers) showSharing(c echo.Context, status int, view views.Sharing) (err error) {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	if view.Grants, err = h.sharing.List(ctx, who, name); err != nil {
		return err
	}
	if view.Readers, err = h.alerts.ReadersOf(ctx, who, name); err != nil {
		return err
	}
	if view.Offer, err = h.sharing.OfferOf(ctx, who, name); err != nil {
		return err
	}
	if view.Table, err = h.tables.Get(ctx, who, name); err != nil {
		return err
	}
	if view.Me, err = h.accounts.Me(ctx, who); err != nil {
		return err
	}
	if view.Fields, err = h.search.Fields(ctx, who, search.Scope{Table: name}); err != nil {
		return err
	}
	return h.render(c, status, views.SharingPage(view))
}
