package handlers

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/logbay/logbay/internal/fault"
)

// bindJSON reads the body into req. It ignores the Content-Type, because curl -d calls everything a form.
func bindJSON(c echo.Context, req any) error {
	body, err := io.ReadAll(transform.NewReader(c.Request().Body, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return unreadable(err, "The body ended before all of it had arrived. Send the request again.")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(req); err != nil {
		return explainJSON(err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return fault.New(fault.Invalid, "The body goes on after its JSON object. Send one object for each request.")
	}
	return nil
}

func explainJSON(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return fault.New(fault.Invalid, "The body must be a JSON object, but it is a JSON %.40s.", wrong.Value)
		}
		// The decoder's path also names embedded structs, which have a capital and are no keys.
		key := strings.Join(slices.DeleteFunc(strings.Split(wrong.Field, "."), func(name string) bool { return name != strings.ToLower(name) }), ".")
		return fault.InField(key, "The key %.100q has a JSON %.40s where it needs %s.", key, wrong.Value, jsonKind(wrong.Type))
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.New(fault.Invalid, "The body is not valid JSON: at byte %d, %s.", syntax.Offset, syntax)
	}
	// The decoder has no error type for this.
	if quoted, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		key, _ := strconv.Unquote(quoted)
		return fault.InField(key, "This call has no key %.100q. Check its spelling, or leave it out.", key)
	}
	if errors.Is(err, io.EOF) {
		return fault.New(fault.Invalid, "The body is empty. Send a JSON object.")
	}
	return unreadable(err, "The body ends in the middle of its JSON. Check the quotes and brackets.")
}

func jsonKind(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "an array"
	default:
		return "an object"
	}
}
