package logdb

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/ClickHouse/ch-go/proto"
	"github.com/ClickHouse/clickhouse-go/v2"
	"github.com/ClickHouse/clickhouse-go/v2/lib/driver"

	"github.com/logbay/logbay/internal/fault"
)

// maxAnswerBytes bounds an Answer in this process, where a value takes more room than in ClickHouse.
const maxAnswerBytes = 64 << 20

// Answer is a result whose columns were not known beforehand.
type Answer struct {
	Columns []AnswerColumn
	// Rows hold nil, bool, string, int64, uint64, float64, json.Number, time.Time, []any and map[string]any. No float is NaN or infinite.
	Rows [][]any
	// More says that the result went on past the limit.
	More bool
	// Bytes is about what the rows take.
	Bytes int
}

// AnswerColumn has ClickHouse's name for its type.
type AnswerColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// ReadAnswer is Read for a result of any shape, up to so many rows.
func (db *DB) ReadAnswer(ctx context.Context, query string, settings Settings, limit int) (answer Answer, rowsRead uint64, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the driver has no Go type for some of ClickHouse's
			err = unsupportedType(fmt.Errorf("%v", cause))
		}
	}()
	enough := errors.New("the limit is reached")
	var cells []cell
	answer.Rows = [][]any{}
	rowsRead, err = readRows(ctx, db.reader, query, settings, func(rows driver.Rows) error {
		var targets []any
		for _, column := range rows.ColumnTypes() {
			answer.Columns = append(answer.Columns, AnswerColumn{column.Name(), withoutLowCardinality(column.DatabaseTypeName())})
			cells = append(cells, newCell(column))
			targets = append(targets, cells[len(cells)-1].target.Interface())
		}
		for rows.Next() {
			if answer.More = len(answer.Rows) == limit; answer.More {
				return enough
			}
			if err := rows.Scan(targets...); err != nil {
				return unsupportedType(err)
			}
			row := make([]any, len(cells))
			for i, cell := range cells {
				row[i] = cell.plain(cell.target, &answer.Bytes)
				cell.target.Elem().SetZero()
			}
			if answer.Rows = append(answer.Rows, row); answer.Bytes > maxAnswerBytes {
				return ErrResultTooLarge
			}
		}
		return nil
	})
	if errors.Is(err, enough) {
		err = nil
	} else if err != nil && strings.Contains(err.Error(), "unsupported column type") && serverCode(err) == 0 {
		err = unsupportedType(err)
	}
	return answer, rowsRead, err
}

func unsupportedType(cause error) error {
	return fault.Wrap(cause, fault.Invalid, "A column of the answer has a type that cannot be returned. Put toString() around it.")
}

// withoutLowCardinality leaves out what only says how values are stored.
func withoutLowCardinality(name string) string {
	return strings.NewReplacer("LowCardinality(Nullable(String))", "Nullable(String)", "LowCardinality(String)", "String").Replace(unwrapped(name))
}

func unwrapped(name string) string {
	if inner, ok := strings.CutPrefix(name, "LowCardinality("); ok {
		return strings.TrimSuffix(inner, ")")
	}
	return name
}

// cell receives one column's values.
type cell struct {
	target reflect.Value
	// dates says that its times are days.
	dates bool
}

func newCell(column driver.ColumnType) cell {
	of, name := column.ScanType(), column.DatabaseTypeName()
	if of == nil {
		of = reflect.TypeFor[any]()
	}
	return cell{reflect.New(of), strings.Contains(name, "Date") && !strings.Contains(name, "DateTime")}
}

// Refusal is the server's own objection to a query. Its message may quote any of the query, and any row.
type Refusal struct {
	Code    int
	Message string
}

// Name is the code in words.
func (r Refusal) Name() string {
	if code := proto.Error(r.Code); code.IsAError() {
		return strings.ToLower(strings.ReplaceAll(code.String(), "_", " "))
	}
	return fmt.Sprint("error ", r.Code)
}

// RefusalIn finds the server's objection in an error, unless that is about a limit or the server's own state.
func RefusalIn(err error) (Refusal, bool) {
	exception, ok := errors.AsType[*clickhouse.Exception](err)
	if !ok {
		return Refusal{}, false
	}
	unexplained := explain(context.Background(), exception) == error(exception) //nolint:errorlint // explain wraps those that it knows
	return Refusal{int(exception.Code), exception.Message}, unexplained || serverCode(err) == proto.ErrCannotCompileRegexp
}
