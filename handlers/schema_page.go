package handlers

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/logbay/logbay/internal/tables"
	"github.com/logbay/logbay/models"
	"github.com/logbay/logbay/views"
)

// SchemaPage shows a table's layout and its generations.
func (h *Handlers) SchemaPage(c echo.Context) error {
	return h.showSchema(c, http.StatusOK, views.TableSchema{Saved: c.QueryParams().Has("saved")})
}

// SubmitSchema says what a new layout would change, and changes it once that is confirmed.
func (h *Handlers) SubmitSchema(c echo.Context) error {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	var typed tableForm
	if err := bindForm(c, &typed); err != nil {
		return err
	}
	view := views.TableSchema{Draft: typed.schema(), Form: sent(c)}
	req := tables.Request{Name: name, Columns: view.Draft.Columns, OrderBy: view.Draft.OrderBy, Indexes: view.Draft.Indexes}
	plan, err := h.tables.PreviewUpdate(ctx, who, name, req)
	switch {
	case err != nil:
	case c.FormValue("confirmed") != "":
		if _, err = h.tables.Update(ctx, who, name, req); err == nil {
			return seeOther(c, views.SchemaURL(name)+"?saved")
		}
	default:
		if view.DDL, err = h.tables.Preview(ctx, who, req); err == nil {
			view.Plan = &plan
			return h.showSchema(c, http.StatusOK, view)
		}
	}
	return h.refuseOwnersForm(c, err, func(form views.Form, status int) error {
		view.Form = form
		return h.showSchema(c, status, view)
	})
}

func (h *Handlers) showSchema(c echo.Context, status int, view views.TableSchema) (err error) {
	ctx, who, name := c.Request().Context(), principal(c), c.Param("table")
	if view.Generations, err = h.tables.Generations(ctx, who, name); err != nil {
		return err
	}
	if view.Table, err = h.tables.Get(ctx, who, name); err != nil {
		return err
	}
	if view.Form.Values == nil {
		view.Draft = view.Table.Schema
	}
	return h.render(c, status, views.TableSchemaPage(view))
}

// schema has empty lists, not nil ones, for what was left blank.
func (f tableForm) schema() models.Schema {
	schema := models.Schema{OrderBy: []string{}}
	for name := range strings.SplitSeq(f.OrderBy, ",") {
		if name = strings.TrimSpace(name); name != "" {
			schema.OrderBy = append(schema.OrderBy, name)
		}
	}
	schema.Columns = filledRows(f.ColumnNames, f.ColumnTypes, func(name, kind string) models.Column {
		return models.Column{Name: name, Type: models.ColumnType(kind)}
	})
	schema.Indexes = filledRows(f.IndexColumns, f.IndexTypes, func(name, kind string) models.Index {
		return models.Index{Column: name, Type: models.IndexType(kind)}
	})
	return schema
}
