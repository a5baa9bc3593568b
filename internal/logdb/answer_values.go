package logdb

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/ClickHouse/clickhouse-go/v2/lib/chcol"
	"github.com/shopspring/decimal"
)

// valueBytes is about what a value takes beside its text.
const valueBytes = 24

// plain turns what the driver gives into one of the few types of an Answer, and adds its size to bytes.
func (c cell) plain(value reflect.Value, bytes *int) any {
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	if *bytes += valueBytes; !value.IsValid() || *bytes > maxAnswerBytes {
		return nil
	}
	switch known := value.Interface().(type) {
	case string:
		*bytes += len(known)
		return known
	case bool:
		return known
	case float64:
		return finite(known)
	case float32:
		wider, _ := strconv.ParseFloat(strconv.FormatFloat(float64(known), 'g', -1, 32), 64) // 0.1, not 0.10000000149
		return finite(wider)
	case time.Time:
		if c.dates {
			return known.Format(time.DateOnly)
		}
		return known
	case big.Int:
		return json.Number(known.String())
	case decimal.Decimal:
		return json.Number(known.String())
	case chcol.Variant:
		return c.plain(reflect.ValueOf(known.Any()), bytes)
	case fmt.Stringer: // an address, or a UUID
		return known.String()
	}
	return c.composite(value, bytes)
}

func (c cell) composite(value reflect.Value, bytes *int) any {
	switch kind := value.Kind(); {
	case value.CanInt():
		return value.Int()
	case value.CanUint():
		return value.Uint()
	case kind == reflect.Slice || kind == reflect.Array:
		list := []any{}
		for i := 0; i < value.Len() && *bytes <= maxAnswerBytes; i++ {
			list = append(list, c.plain(value.Index(i), bytes))
		}
		return list
	case kind == reflect.Map:
		object := map[string]any{}
		for entry := value.MapRange(); entry.Next() && *bytes <= maxAnswerBytes; {
			object[Text(c.plain(entry.Key(), bytes))] = c.plain(entry.Value(), bytes)
		}
		return object
	}
	return nil
}

func finite(number float64) any {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return nil
	}
	return number
}

// Text is a value of an Answer as it is shown: NULL as nothing, a text or a time without quotes, and any other as JSON.
func Text(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case string:
		return value
	case time.Time:
		return value.Format(time.RFC3339Nano)
	}
	return JSON(value)
}

// JSON is a value of an Answer as JSON.
func JSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // an Answer holds nothing that JSON lacks
	return strings.TrimSuffix(text.String(), "\n")
}
