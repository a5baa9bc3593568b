package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/cost"
	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/views"
)

// TableUsagePage shows what a table takes in and keeps, and its limits.
func (h *Handlers) TableUsagePage(c echo.Context) error {
	return h.showTableUsage(c, http.StatusOK, views.TableUsage{})
}

// SubmitDomainQuota sets one domain's daily quota, or lifts it with a size of 0.
func (h *Handlers) SubmitDomainQuota(c echo.Context) error {
	quota, err := formSize(c, "quota")
	if err == nil {
		_, err = h.cost.EditLimits(c.Request().Context(), principal(c), c.Param("table"), func(limits *cost.Limits) {
			domain := c.FormValue("domain")
			if _, exact := limits.DomainQuotas[domain]; !exact {
				domain = strings.TrimSpace(domain)
			}
			limits.DomainQuotas[domain] = quota
		})
	}
	return h.answerOnUsage(c, err)
}

// SubmitSizeCap sets or lifts a table's size cap. If that would drop lines, it asks first.
func (h *Handlers) SubmitSizeCap(c echo.Context) error {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	size, err := formSize(c, "size_cap")
	if err != nil {
		return h.answerOnUsage(c, err)
	}
	if c.FormValue("confirmed") == "" {
		loss, err := h.cost.PreviewLimits(ctx, who, name, cost.Limits{SizeCap: size})
		if err != nil {
			return h.answerOnUsage(c, err)
		}
		if loss.Days > 0 {
			return h.showTableUsage(c, http.StatusOK, views.TableUsage{UsagePage: views.UsagePage{Form: sent(c)}, NewCap: size, Loss: loss})
		}
	}
	_, err = h.cost.EditLimits(ctx, who, name, func(limits *cost.Limits) { limits.SizeCap = size })
	return h.answerOnUsage(c, err)
}

func (h *Handlers) answerOnUsage(c echo.Context, err error) error {
	if err == nil {
		return seeOther(c, views.UsageURL(views.TableURL(c.Param("table")))+"?saved")
	}
	if fault.Is(err, fault.Forbidden) {
		return err // the page has no such form for this caller
	}
	form, status := h.refused(c, err)
	return h.showTableUsage(c, status, views.TableUsage{UsagePage: views.UsagePage{Form: form}})
}

func (h *Handlers) showTableUsage(c echo.Context, status int, view views.TableUsage) error {
	req, err := bindUsagePage(c, &view.UsagePage)
	if err != nil {
		return err
	}
	if view.Usage, err = h.cost.TableUsage(c.Request().Context(), principal(c), req); err != nil {
		return err
	}
	if view.Table, err = h.tables.Get(c.Request().Context(), principal(c), req.Table); err != nil {
		return err
	}
	return h.render(c, status, views.TableUsagePage(view))
}

// TeamUsagePage shows what a team's tables take in and keep, and its quota.
func (h *Handlers) TeamUsagePage(c echo.Context) error {
	return h.showTeamUsage(c, http.StatusOK, views.Form{})
}

// SubmitTeamQuota sets or lifts a team's daily quota.
func (h *Handlers) SubmitTeamQuota(c echo.Context) error {
	size, err := formSize(c, "daily_bytes")
	if err == nil {
		err = h.cost.SetTeamQuota(c.Request().Context(), principal(c), c.Param("team"), cost.TeamQuota{DailyBytes: size})
	}
	if fault.Is(err, fault.Invalid) {
		form, status := h.refused(c, err)
		return h.showTeamUsage(c, status, form)
	} else if err != nil {
		return err
	}
	return seeOther(c, views.UsageURL(views.TeamURL(c.Param("team")))+"?saved")
}

func (h *Handlers) showTeamUsage(c echo.Context, status int, form views.Form) error {
	view := views.TeamUsage{UsagePage: views.UsagePage{Form: form}}
	req, err := bindUsagePage(c, &view.UsagePage)
	if err != nil {
		return err
	}
	if view.Usage, err = h.cost.TeamUsage(c.Request().Context(), principal(c), req); err != nil {
		return err
	}
	return h.render(c, status, views.TeamUsagePage(view))
}

func bindUsagePage(c echo.Context, page *views.UsagePage) (req cost.UsageRequest, err error) {
	page.Saved, page.ByLines = c.QueryParams().Has("saved"), c.QueryParam("measure") == "lines"
	err = bindQuery(c, &req)
	return req, err
}

// formSize reads an input that holds a size, or nothing for no limit.
func formSize(c echo.Context, name string) (cost.Bytes, error) {
	text := strings.TrimSpace(c.FormValue(name))
	if text == "" {
		return 0, nil
	}
	size, err := cost.ParseBytes(text)
	if err != nil {
		return 0, fault.InField(name, "%s", fault.From(err).Message)
	}
	return size, nil
}
