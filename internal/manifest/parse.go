package manifest

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxValues bounds what a few aliases can multiply a file into.
const maxValues = 200_000

// maxListDepth stops a list that is an alias of itself.
const maxListDepth = 10

// parse fills file from text. The library reads the YAML, and the values are taken from its tree here: that keeps the
// line of each key, and a name such as 007, no or 1.10 as the text that was typed.
func parse(text string, file *File) *source {
	d := decoder{source: &source{lines: map[string]int{}}}
	text, _, _ = transform.String(encoding.BOMOverride(transform.Nop), text) // what is wrong with the bytes is found next
	// The library gives no line for these.
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\r' }) {
			d.refuseAt(i+1, "", "This line is not UTF-8, or holds a control character. Save the file as plain UTF-8 text.")
			return d.source
		}
	}
	var documents []yaml.Node
	if err := yaml.Load([]byte(text), &documents, yaml.WithAllDocuments()); err != nil {
		problem, ok := errors.AsType[*yaml.LoadError](err)
		if !ok {
			problem = &yaml.LoadError{Message: err.Error()}
		}
		d.refuseAt(problem.Mark.Line, "", "This is not YAML: %.200s. Indent with spaces, and put a value that holds : # * or quotes in single quotes.", problem.Message)
		return d.source
	}
	documents = slices.DeleteFunc(documents, func(document yaml.Node) bool { return len(document.Content) == 0 || isEmpty(document.Content[0]) })
	switch len(documents) {
	case 0:
		d.refuseAt(1, "", "The file is empty. Start from the one that logbay get writes.")
	case 1:
		d.decode(documents[0].Content[0], "", reflect.ValueOf(file).Elem())
	default:
		d.refuseAt(documents[1].Line, "", "A second document starts here. Keep one team in each file.")
	}
	return d.source
}

type decoder struct {
	*source
	values int
}

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null"
}

// resolve follows an alias. It returns nil once the file has grown too large.
func (d *decoder) resolve(node *yaml.Node) *yaml.Node {
	if d.values++; d.values == maxValues {
		d.refuseAt(node.Line, "", "With its aliases written out, the file has over %d values.", maxValues)
	}
	if d.values >= maxValues {
		return nil
	}
	return cmp.Or(node.Alias, node)
}

func (d *decoder) decode(node *yaml.Node, path string, into reflect.Value) {
	if node = d.resolve(node); node == nil {
		return
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch kind := into.Kind(); {
	case node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!"):
		d.refuse(path, "YAML takes a leading ! for a tag. Put the value in single quotes.")
	case isEmpty(node) && (kind == reflect.Slice || kind == reflect.Map):
	case isEmpty(node):
		d.refuse(path, "The value is missing. Give one, or leave the key out.")
	case kind == reflect.Interface:
		d.decodeAny(node, path, into)
	case kind == reflect.Slice && node.Kind == yaml.SequenceNode:
		into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
		for i, each := range node.Content {
			d.lines[item(path, i)] = each.Line
			if d.decode(each, item(path, i), into.Index(i)); d.values >= maxValues {
				return
			}
		}
	case kind == reflect.Slice:
		d.refuse(path, "This must be a list: [a, b], or lines that start with a hyphen.")
	case (kind == reflect.Struct || kind == reflect.Map) && node.Kind == yaml.MappingNode:
		d.decodeKeys(node, path, into, map[string]bool{}, 0)
	case kind == reflect.Struct || kind == reflect.Map:
		d.refuse(path, "This must be keys with values, each written as \"key: value\".")
	case node.Kind != yaml.ScalarNode:
		d.refuse(path, "This must be one value. If it is text that starts with a bracket, put it in single quotes.")
	case kind == reflect.Int:
		number, err := strconv.Atoi(node.Value)
		if into.SetInt(int64(number)); err != nil {
			d.refuse(path, "This must be a whole number, and %.40q is not.", node.Value)
		}
	case kind == reflect.Float64:
		number, err := strconv.ParseFloat(node.Value, 64)
		if into.SetFloat(number); err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			d.refuse(path, "This must be a number, such as 1500 or 0.05, and %.40q is not.", node.Value)
		}
	case kind == reflect.Bool:
		truth, err := strconv.ParseBool(node.Value)
		if into.SetBool(truth); err != nil {
			d.refuse(path, "This must be true or false, and %.40q is not.", node.Value)
		}
	default:
		into.SetString(node.Value)
	}
}

// decodeAny takes a value for text unless JSON would spell it so, or it is a list.
func (d *decoder) decodeAny(node *yaml.Node, path string, into reflect.Value) {
	var value any = node.Value
	switch {
	case node.Kind == yaml.SequenceNode && strings.Count(path, "[") < maxListDepth:
		var list []any
		d.decode(node, path, reflect.ValueOf(&list).Elem())
		value = list
	case node.Kind != yaml.ScalarNode:
		d.refuse(path, "This must be one value, or a list of them.")
	case node.Style == 0:
		_ = json.Unmarshal([]byte(node.Value), &value) // a failure leaves the text
	}
	into.Set(reflect.ValueOf(value))
}

// decodeKeys takes a mapping's own keys first, and then from those merged with << the ones that are not yet taken.
func (d *decoder) decodeKeys(node *yaml.Node, path string, into reflect.Value, taken map[string]bool, depth int) {
	const maxDepth = 20
	var merged []*yaml.Node
	own := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := d.resolve(pair[0])
		switch {
		case key == nil:
			return
		case key.Kind != yaml.ScalarNode:
			d.refuseAt(key.Line, path, "A key must be plain text.")
		case key.ShortTag() == "!!merge" && pair[1].Kind == yaml.SequenceNode:
			merged = append(merged, pair[1].Content...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, pair[1])
		case own[key.Value] != 0:
			d.refuseAt(key.Line, join(path, key.Value), "This key is already on line %d.", own[key.Value])
		default:
			if own[key.Value] = key.Line; !taken[key.Value] {
				taken[key.Value], d.lines[join(path, key.Value)] = true, key.Line
				d.decodeKey(key.Value, pair[1], join(path, key.Value), into)
			}
		}
	}
	for _, each := range merged {
		switch other := d.resolve(each); {
		case other == nil:
			return
		case other.Kind != yaml.MappingNode || depth == maxDepth:
			d.refuseAt(each.Line, path, "<< must name another object's keys, as in \"<<: *defaults\".")
		default:
			d.decodeKeys(other, path, into, taken, depth+1)
		}
	}
}

func (d *decoder) decodeKey(key string, value *yaml.Node, path string, into reflect.Value) {
	if into.Kind() == reflect.Map {
		if into.IsNil() {
			into.Set(reflect.MakeMap(into.Type()))
		}
		entry := reflect.New(into.Type().Elem()).Elem()
		d.decode(value, path, entry)
		into.SetMapIndex(reflect.ValueOf(key), entry)
		return
	}
	var known []string
	for _, field := range reflect.VisibleFields(into.Type()) {
		name, _, _ := strings.Cut(cmp.Or(field.Tag.Get("yaml"), field.Tag.Get("json")), ",")
		if !field.IsExported() || field.Anonymous || name == "-" {
			continue
		}
		if name == key {
			d.decode(value, path, into.FieldByIndex(field.Index))
			return
		}
		known = append(known, name)
	}
	d.refuse(path, "There is no such key. The keys here are %s.", strings.Join(known, ", "))
}
