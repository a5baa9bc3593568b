package manifest

import (
	"fmt"

	"go.yaml.in/yaml/v4"
)

// File is all of a team that a file describes. Its keys are those of the API.
type File struct {
	Team     string    `yaml:"team"`
	Tables   []Table   `yaml:"tables"`
	Channels []Channel `yaml:"channels,omitempty"`
	Alerts   []Alert   `yaml:"alerts,omitempty"`
	Boards   []Board   `yaml:"dashboards,omitempty"`
}

// Text is the file as people keep it.
func (f File) Text() (string, error) {
	text, err := yaml.Dump(f, yaml.WithV4Defaults(), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
	if err != nil {
		return "", fmt.Errorf("write the file of team %s: %w", f.Team, err)
	}
	return string(text), nil
}

// table is the one with that name, or nil.
func (f File) table(name string) *Table {
	for i := range f.Tables {
		if f.Tables[i].Name == name {
			return &f.Tables[i]
		}
	}
	return nil
}
