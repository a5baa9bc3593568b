package views

import (
	"net/url"

	"github.com/logbay/logbay/internal/fault"
)

// Form is a form that came back: what was typed, and what is wrong with it. The zero Form is a fresh one.
type Form struct {
	Values url.Values
	Error  *fault.Error
}

// errorAt is the message about one input, if there is one.
func (f Form) errorAt(name string) string {
	if f.Error == nil || f.Error.Field != name {
		return ""
	}
	return f.Error.Message
}

// input describes a labelled text input.
type input struct {
	Name, Label string
	// ID defaults to Name.
	ID string
	// Type defaults to text.
	Type string
	// Value is shown until the form has been sent.
	Value, Placeholder, Hint string
	// Autocomplete defaults to off.
	Autocomplete string
	// List is the id of a datalist.
	List            string
	Required, Focus bool
}

// valueOf keeps what was typed, but never sends a password back.
func (f Form) valueOf(in input) string {
	if in.Type == "password" || !f.Values.Has(in.Name) {
		return in.Value
	}
	return f.Values.Get(in.Name)
}
