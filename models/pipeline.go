package models

// Step is one step of a table's pipeline. Which of the other members count depends on its Type.
type Step struct {
	Type string `json:"type" yaml:"type"`
	// If is a search. The step is skipped for lines that it does not find.
	If    string `json:"if,omitempty"    yaml:"if,omitempty"`
	Field string `json:"field,omitempty" yaml:"field,omitempty"`
	// Query finds the lines that drop-if drops.
	Query string `json:"query,omitempty" yaml:"query,omitempty"`

	// Pattern is tried first, and then each of Patterns.
	Pattern     string            `json:"pattern,omitempty"     yaml:"pattern,omitempty"`
	Patterns    []string          `json:"patterns,omitempty"    yaml:"patterns,omitempty"`
	Definitions map[string]string `json:"definitions,omitempty" yaml:"definitions,omitempty"`
	// Prefix goes before the names that json and logfmt find.
	Prefix string `json:"prefix,omitempty" yaml:"prefix,omitempty"`

	Format   string `json:"format,omitempty"    yaml:"format,omitempty"`
	TimeZone string `json:"time_zone,omitempty" yaml:"time_zone,omitempty"`
	// To is the new name for rename, and the type for convert.
	To    string `json:"to,omitempty"    yaml:"to,omitempty"`
	Value any    `json:"value,omitempty" yaml:"value,omitempty"`

	Rules       []string `json:"rules,omitempty"       yaml:"rules,omitempty,flow"`
	Replacement string   `json:"replacement,omitempty" yaml:"replacement,omitempty"`
}

// Extraction says that a pipeline or a preset has taken values of Field from Source, so that hiding one must hide the other.
type Extraction struct {
	Source string `json:"source"`
	// Field is empty for any field, once a table has too many to list.
	Field string `json:"field"`
	// Array is set if the value was one, and may hold nested fields.
	Array bool `json:"array,omitempty"`
	// Whole is set if Field may hold all of Source, as after a rename.
	Whole bool `json:"whole,omitempty"`
	// FromLine is set if the name is text from a line, which an erasure may have to remove.
	FromLine bool `json:"from_line,omitempty"`
}
