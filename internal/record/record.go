// Package record is one log line: the shape that every protocol decodes to and every read returns.
package record

// Names of the core columns, as users write them.
const (
	ID        = "_id"
	Timestamp = "timestamp"
	Domain    = "domain"
	Level     = "level"
	Host      = "host"
	Message   = "message"
	// Table is no column, but reads as one: the name of the table that holds the line.
	Table = "_table"
)

// Record is a log line. An empty core column counts as missing.
type Record struct {
	// Time is in nanoseconds since 1970, UTC. Zero means that the line gave none,
	// and the writer puts the arrival time in its place.
	Time                         int64
	Domain, Level, Host, Message string
	// Fields are the custom fields. No two share a name, and none has a core column's.
	Fields []Field
}

// Field is a named value. Nested objects are flattened, so a name may hold dots.
type Field struct {
	Name string
	Value
}

// Kind is the type of a value. The numbers are stored in the catalog.
type Kind uint8

// The kinds. JSON has one number type, and so does a column here: a field that is
// sometimes 12 and sometimes 12.5 would otherwise be split over two.
const (
	String Kind = iota
	Number      // any number that a float64 holds; integers only up to MaxExact
	BigInt      // an integer beyond MaxExact that an int64 holds
	Bool
	Array // an array, or an empty object, as compact JSON text

	KindCount = iota
)

// MaxExact is the size up to which a float64 holds every integer.
const MaxExact = 1 << 53

// Value is a custom field's value. Kind says which of the other members is set.
type Value struct {
	Kind Kind
	// Untyped marks a String from a source without types, such as a CSV cell.
	// Only such text is converted to fit a declared number or boolean column.
	Untyped bool
	Bool    bool
	Text    string // String and Array
	Number  float64
	Int     int64
}

// Text returns a String value.
func Text(text string) Value { return Value{Kind: String, Text: text} }

// Integer returns n as the kind that holds it exactly.
func Integer(n int64) Value {
	if n > MaxExact || n < -MaxExact {
		return Value{Kind: BigInt, Int: n}
	}
	return Value{Kind: Number, Number: float64(n)}
}

// TypeName is the word for the kind in the API and on pages.
func (k Kind) TypeName() string {
	return [KindCount]string{"string", "number", "number", "bool", "array"}[k]
}
