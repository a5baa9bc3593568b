package views

import (
	"cmp"
	"net/url"
	"strconv"

	"github.com/logbay/logbay/internal/record"
	"github.com/logbay/logbay/internal/search"
)

// A longer value is no id, and would make a link that no server takes.
const mostTraceIDBytes = 256

// lineParameters name a line. Its time, to the second, spares a look through the whole table.
// They are written by hand because every row has them.
func (s Search) lineParameters(idName string, row record.Row) string {
	parameters := "?" + idName + "=" + strconv.FormatUint(row.ID, 10) + "&at=" + strconv.FormatInt(row.When().Unix(), 10)
	return parameters + s.viewerParameters()
}

// viewerParameters are those that every link keeps.
func (s Search) viewerParameters() (parameters string) {
	if s.Request.Zone != "" {
		parameters += "&tz=" + url.QueryEscape(s.Request.Zone)
	}
	if s.Request.As != "" {
		parameters += "&view_as=" + url.QueryEscape(s.Request.As)
	}
	return parameters
}

// lineURL is a line's permanent link, which owes nothing to the search that found it.
func (s Search) lineURL(row record.Row) string {
	return SearchURL(cmp.Or(row.Table, s.Request.Table)) + s.lineParameters("line", row)
}

// aroundURL leads to the lines before and after a row, shown as this search shows them.
func (s Search) aroundURL(row record.Row) string {
	address := readURL(cmp.Or(row.Table, s.Request.Table), "context") + s.lineParameters("id", row)
	if manner := s.manner(); manner != "" {
		address += "&" + manner
	}
	return address
}

// manner is what an opened line and its context take over from the search: its highlights and its columns.
func (s Search) manner() string {
	parameters := url.Values{"column": columnParameter(s.columns())}
	setPresent(parameters, map[string]string{"mark": s.Request.Query})
	return parameters.Encode()
}

// fieldTraceURL is empty unless the field holds a trace or request id.
func (s Search) fieldTraceURL(field record.Field) string {
	if field.Kind == record.Array || field.Kind == record.Bool || !search.IsTraceField(field.Name) {
		return ""
	}
	id := field.String()
	if id == "" || id == "-" || len(id) > mostTraceIDBytes { // web servers write a dash for none
		return ""
	}
	address := "/trace?id=" + url.QueryEscape(id) + s.viewerParameters()
	if s.Request.As != "" && !s.several() {
		address += "&table=" + url.QueryEscape(s.Request.Table)
	}
	return address
}

// exportURL gives the lines that were counted, however long ago the page was loaded.
func (s Search) exportURL(format string, columns ...string) string {
	request := s.Request
	parameters := url.Values{"format": {format}, "domain": request.Domains, "column": columns}
	if request.Table == "" {
		parameters["table"] = request.Tables
	}
	setPresent(parameters, map[string]string{
		"q": request.Query, "from": TimeParameter(s.Result.From), "to": TimeParameter(s.Result.To), "tz": s.Zone.String(),
		"order": request.Order, "arrived_from": request.ArrivedFrom, "arrived_to": request.ArrivedTo, "lateness": request.Lateness, "view_as": request.As,
	})
	if format == "csv" {
		parameters.Set("bom", "true")
	}
	return "/api/v1" + readURL(request.Table, "export") + "?" + parameters.Encode()
}

// shownColumns are all the columns of the list, as an export names them.
func (s Search) shownColumns() []string {
	names := []string{record.Timestamp}
	if s.several() {
		names = append(names, record.Table)
	}
	return append(names, s.columns()...)
}
