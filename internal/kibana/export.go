package kibana

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/decode"
	"github.com/logbay/logbay/internal/fault"
)

// The limits of one file.
const (
	MaxFileBytes  = 32 << 20
	maxDashboards = 200
	// maxBytesUsed counts a saved object each time that a panel names it.
	maxBytesUsed = 8 * MaxFileBytes
)

// object is one of Kibana's saved objects, or the same held inside a panel.
type object struct {
	kind, id   string
	attributes gjson.Result
	references references
}

type reference struct{ name, kind, id string }

type references []reference

func readReferences(lists ...gjson.Result) (all references) {
	for _, list := range lists {
		for _, r := range list.Array() {
			all = append(all, reference{r.Get("name").Str, r.Get("type").Str, r.Get("id").Str})
		}
	}
	return all
}

// named finds the reference with the first of some names that there is.
func (all references) named(names ...string) reference {
	for _, name := range names {
		if at := slices.IndexFunc(all, func(r reference) bool { return r.name == name }); at >= 0 && name != "" {
			return all[at]
		}
	}
	return reference{}
}

// of are those that a dashboard keeps for one of its panels.
func (all references) of(panel string) (own references) {
	for _, r := range all {
		if name, ok := strings.CutPrefix(r.name, panel+":"); ok {
			own = append(own, reference{name, r.kind, r.id})
		}
	}
	return own
}

// export is a file of saved objects.
type export struct {
	objects []object
	byID    map[[2]string]int
	fields  fieldTypes
	used    int
}

// readExport takes NDJSON, objects one after another, an array of them, or the {objects} of the old dashboard API.
func readExport(body io.Reader) (*export, error) {
	text, err := decode.ReadText(body, MaxFileBytes)
	if err != nil {
		return nil, err
	}
	const cure = "In Kibana, open Stack Management, then Saved Objects, and export the dashboards with their related objects."
	e := &export{byID: map[[2]string]int{}}
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			start := len(text) - len(bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n"))
			return nil, fault.InField("file", "Line %d does not start valid JSON (%v). %s", bytes.Count(text[:start], []byte("\n"))+1, err, cure)
		}
		value := gjson.ParseBytes(raw)
		for _, saved := range first(value, "objects", "saved_objects", "@this").Array() {
			e.add(object{saved.Get("type").Str, saved.Get("id").Str, saved.Get("attributes"), readReferences(saved.Get("references"))})
		}
	}
	if len(e.ofKind("dashboard", "visualization", "lens", "search")) == 0 {
		return nil, fault.InField("file", "The file has no dashboard, visualization or saved search of Kibana 7 or 8. %s", cure)
	}
	if len(e.ofKind("dashboard")) > maxDashboards {
		return nil, fault.New(fault.TooLarge, "The file has over %d dashboards. Export them in parts.", maxDashboards)
	}
	e.fields = readFieldTypes(string(text), e.ofKind("index-pattern"))
	return e, nil
}

// add lets the later of two copies stand, as exports that were joined have several.
func (e *export) add(o object) {
	key := [2]string{o.kind, o.id}
	if at, known := e.byID[key]; known && o.id != "" {
		e.objects[at] = o
	} else if o.attributes.IsObject() {
		e.byID[key], e.objects = len(e.objects), append(e.objects, o)
	}
}

func (e *export) ofKind(kinds ...string) []object {
	return slices.DeleteFunc(slices.Clone(e.objects), func(o object) bool { return !slices.Contains(kinds, o.kind) })
}

func (e *export) find(kind, id string) (object, bool) {
	at, found := e.byID[[2]string{kind, id}]
	if !found {
		return object{}, false
	}
	return e.objects[at], true
}

// use is find for what a panel is made of.
func (e *export) use(kind, id string) (object, error) {
	o, found := e.find(kind, id)
	if e.used += len(o.attributes.Raw); e.used > maxBytesUsed {
		return o, errors.New("the file's panels are too large together. Export the dashboards in parts")
	} else if !found {
		return o, errors.New("the file lacks the saved " + kind + " that it shows. Export the dashboard with its related objects")
	}
	return o, nil
}

// embedded reads what an export holds as JSON inside a string, and other files as it is.
func embedded(value gjson.Result) (gjson.Result, error) {
	if value.Type != gjson.String {
		return value, nil
	}
	if strings.TrimSpace(value.Str) != "" && !json.Valid([]byte(value.Str)) {
		return gjson.Result{}, errors.New("its definition is not valid JSON")
	}
	return gjson.Parse(value.Str), nil
}

// first is the value at the first of some paths that has one. Kibana has renamed many keys.
func first(value gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := value.Get(path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
}

// fieldTypes is what a file tells of its fields. Most exports have no list of them.
type fieldTypes struct {
	// text says whether a field is split into words, where that is known.
	text map[string]bool
	// dynamic says that the index has the default mapping, in which every string is text with a .keyword beside it.
	dynamic bool
}

func readFieldTypes(file string, patterns []object) fieldTypes {
	types := fieldTypes{text: map[string]bool{}}
	for _, match := range regexp.MustCompile(`"(field|sourceField|terms_field|fieldName)\\*": ?\\*"([^"\\]+)`).FindAllStringSubmatch(file, -1) {
		if name, isKeyword := strings.CutSuffix(match[2], ".keyword"); isKeyword {
			types.text[name], types.dynamic = true, true
		} else if match[1] != "field" && !types.text[name] { // text cannot be aggregated, but a filter has a "field" too
			types.text[name] = false
		}
	}
	for _, pattern := range patterns {
		list, _ := embedded(pattern.attributes.Get("fields")) // without the list, the guesses stand
		for _, field := range list.Array() {
			types.text[field.Get("name").Str] = field.Get("type").Str == "string" && !field.Get("aggregatable").Bool()
		}
	}
	return types
}

// isText guesses where the file does not tell. In Elastic's common schema, only messages are text.
func (f fieldTypes) isText(name string) (text, known bool) {
	if text, known = f.text[name]; known {
		return text, true
	}
	text = f.dynamic || name == "message" || name == "error.message"
	return text, text
}
