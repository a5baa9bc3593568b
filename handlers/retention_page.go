package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/fault"
	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/retention"
	"github.com/logbay/logbay/internal/search"
	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/views"
)

// retentionForm is the retention page's. Its rows arrive as parallel lists.
type retentionForm struct {
	Days       string   `form:"retention_days"`
	Domains    []string `form:"domain"`
	DomainDays []string `form:"domain_days"`
	Confirmed  string   `form:"confirmed"`
}

func (f retentionForm) request() (req tables.Request, err error) {
	if req.RetentionDays, err = parseRetention(f.Days); err != nil {
		return req, err
	}
	req.DomainRetentionDays = map[string]int{}
	for i := range min(len(f.Domains), len(f.DomainDays)) {
		domain := strings.TrimSpace(f.Domains[i])
		if domain == "" {
			continue // which is how a row is removed without JavaScript
		}
		days, err := parseRetention(f.DomainDays[i])
		if err != nil {
			return req, fault.InField("domain_retention_days", "The domain %q needs a whole number of days, or 0 to keep its lines for ever.", domain)
		}
		if _, twice := req.DomainRetentionDays[domain]; twice {
			return req, fault.InField("domain_retention_days", "The domain %q is listed twice.", domain)
		}
		req.DomainRetentionDays[domain] = *days
	}
	return req, nil
}

// RetentionPage shows how long a table keeps its lines, and its erasures.
func (h *Handlers) RetentionPage(c echo.Context) error {
	return h.showRetention(c, http.StatusOK, views.TableRetention{Saved: c.QueryParams().Has("saved")})
}

// SubmitRetention changes the retention. If that would delete lines, it asks first: 3 is one slip away from 30.
func (h *Handlers) SubmitRetention(c echo.Context) error {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	var typed retentionForm
	if err := bindForm(c, &typed); err != nil {
		return err
	}
	req, err := typed.request()
	var plan tables.Plan
	if err == nil && typed.Confirmed == "" {
		plan, err = h.tables.PreviewUpdate(ctx, who, name, req)
	}
	if err == nil && plan.Loss.Lines > 0 {
		return h.showRetention(c, http.StatusOK, views.TableRetention{Form: sent(c), Plan: &plan})
	}
	if err == nil {
		_, err = h.tables.Update(ctx, who, name, req)
	}
	if err != nil {
		form, status := h.refused(c, err)
		return h.showRetention(c, status, views.TableRetention{Form: form})
	}
	return seeOther(c, views.RetentionURL(name)+"?saved")
}

func (h *Handlers) showRetention(c echo.Context, status int, view views.TableRetention) (err error) {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	if view.Erasures, err = h.retention.Erasures(ctx, who, name); err != nil {
		return err
	}
	if view.Table, err = h.tables.Get(ctx, who, name); err != nil {
		return err
	}
	// The page does without suggestions if they cannot be had.
	recent, _ := h.search.Values(ctx, who, search.ValuesRequest{Scope: search.Scope{Table: name}, Field: record.Domain, Limit: 100})
	for _, domain := range recent {
		view.Domains = append(view.Domains, domain.Value.String())
	}
	return h.render(c, status, views.TableRetentionPage(view))
}

// SubmitErasurePreview shows what an erasure would remove.
func (h *Handlers) SubmitErasurePreview(c echo.Context) error {
	var req retention.Request
	if err := bindForm(c, &req); err != nil {
		return err
	}
	return h.showErasure(c, http.StatusOK, req, sent(c))
}

// SubmitErasure starts an erasure that has been previewed.
func (h *Handlers) SubmitErasure(c echo.Context) error {
	var req retention.Request
	if err := bindForm(c, &req); err != nil {
		return err
	}
	if _, err := h.retention.Erase(c.Request().Context(), principal(c), c.Param("table"), req); err != nil {
		return h.refuseOwnersForm(c, err, func(form views.Form, status int) error { return h.showErasure(c, status, req, form) })
	}
	return seeOther(c, views.RetentionURL(c.Param("table"))+"#erasures")
}

func (h *Handlers) showErasure(c echo.Context, status int, req retention.Request, form views.Form) error {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	table, err := h.tables.Get(ctx, who, name)
	if err != nil {
		return err
	}
	req.Reason = "" // it is asked for below the preview
	preview, err := h.retention.Preview(ctx, who, name, req)
	if err != nil {
		return h.refuseOwnersForm(c, err, func(form views.Form, status int) error {
			return h.render(c, status, views.ErasurePage(table, form, nil))
		})
	}
	return h.render(c, status, views.ErasurePage(table, form, &preview))
}
