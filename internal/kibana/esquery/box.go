package esquery

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/logbay/logbay/internal/syntax"
)

// box tests that a point lies between two corners, each given as {lat, lon} or as [lon, lat].
func (t *Translator) box(name string, corners gjson.Result) (syntax.Node, error) {
	var tests []syntax.Node
	var bounds []float64
	for _, side := range []struct{ corner, axis, place, operator string }{
		{"top_left", "lon", "0", ">="}, {"bottom_right", "lon", "0", "<="}, {"top_left", "lat", "1", "<="}, {"bottom_right", "lat", "1", ">="},
	} {
		bound := corners.Get(side.corner + "." + side.axis)
		if !bound.Exists() {
			bound = corners.Get(side.corner + "." + side.place)
		}
		test, err := t.Compare(name+"."+side.axis, side.operator, bound.String())
		if err != nil || bound.Type != gjson.Number {
			return nil, fmt.Errorf("the corners of the box around %.80s cannot be read", name)
		}
		tests, bounds = append(tests, test), append(bounds, bound.Num)
	}
	t.Note("A map's box is a test of the fields %[1]s.lat and %[1]s.lon, which finds no point that is written in another way.", name)
	if bounds[0] > bounds[1] { // it crosses the date line
		return syntax.AllOf(AnyOf(tests[:2]...), tests[2], tests[3]), nil
	}
	return syntax.AllOf(tests...), nil
}
