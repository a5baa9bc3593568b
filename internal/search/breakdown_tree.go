package search

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/logbay/logbay/internal/query"
	"github.com/logbay/logbay/internal/record"
)

// mostBranches bounds the groups of one split, and mostBranchPoints the numbers of all.
const mostBranches, mostBranchPoints = 5000, 500_000

// groupSource answers the aggregations that a tree is made of. A depth is a number of the plan's keys to group by.
type groupSource interface {
	// ranked has at least the first groups in each parent. Their values are the key's order, and then the plan's metrics unless it has a grid.
	ranked(ctx context.Context, depth int, parents []query.Path) ([]query.Group, error)
	// among has at least those groups, with the plan's metrics and grid.
	among(ctx context.Context, depth int, groups []query.Path) ([]query.Group, error)
	// beside has what is left of each parent without those groups of the next depth.
	beside(ctx context.Context, depth int, parents, groups []query.Path) ([]query.Group, error)
}

// answer finds the groups, one split after another, and then the numbers that this has not yet given.
func (p *breakdownPlan) answer(ctx context.Context, like *Branch) (*Branch, error) {
	source, err := p.source(ctx)
	if err != nil {
		return nil, err
	}
	levels := [][]*Branch{{{}}}
	if like != nil {
		levels[0][0] = like.shape(len(p.keys))
	}
	points := 0
	for depth := 1; depth <= len(p.keys); depth++ {
		parents := slices.DeleteFunc(slices.Clone(levels[depth-1]), isOther)
		if like == nil && len(parents) > 0 {
			if err := p.grow(ctx, source, depth, parents); err != nil {
				return nil, err
			}
		}
		var level []*Branch
		for _, parent := range parents {
			level = append(level, parent.Groups...)
		}
		if p.grid != nil {
			points = len(level) * len(p.metrics) * len(p.grid.Edges)
		}
		if levels = append(levels, level); len(level) > mostBranches || points > mostBranchPoints {
			return nil, tooManyGroups()
		}
	}
	if err := p.fill(ctx, source, levels, like == nil); err != nil {
		return nil, err
	}
	for _, leaf := range levels[len(p.keys)] {
		p.unfold(leaf)
	}
	for _, other := range slices.Concat(levels[:len(p.keys)]...) {
		if other.Other {
			p.unfold(other)
		}
	}
	return levels[0][0], nil
}

func isOther(b *Branch) bool { return b.Other }

// shape copies the groups down to a depth, without their numbers.
func (b *Branch) shape(depth int) *Branch {
	twin := &Branch{Key: b.Key, Label: b.Label, Other: b.Other, Query: b.Query, path: b.path}
	for i := 0; depth > 0 && !b.Other && i < len(b.Groups); i++ {
		twin.Groups = append(twin.Groups, b.Groups[i].shape(depth-1))
	}
	return twin
}

func (p *breakdownPlan) grow(ctx context.Context, source groupSource, depth int, parents []*Branch) error {
	found, err := source.ranked(ctx, depth, pathsOf(parents))
	candidates := map[groupKey][]query.Group{}
	key := p.keys[depth-1]
	for _, group := range found {
		if parent := pathKey(group.By[:depth-1]); group.By[depth-1] != nil || key.Missing {
			candidates[parent] = append(candidates[parent], group)
		}
	}
	for _, parent := range parents {
		parent.Groups = key.branches(parent, candidates[pathKey(parent.path)])
	}
	return err
}

// fill gives numbers to the groups that are split no further. The ranking has given them to most, unless they are through time.
func (p *breakdownPlan) fill(ctx context.Context, source groupSource, levels [][]*Branch, ranked bool) error {
	work, ctx := errgroup.WithContext(ctx)
	read := func(branches []*Branch, ask func() ([]query.Group, error)) {
		if len(branches) > 0 {
			work.Go(func() error {
				cells, err := ask()
				p.place(branches, cells)
				return err
			})
		}
	}
	for depth, level := range levels {
		kept := slices.DeleteFunc(slices.Clone(level), isOther)
		others := slices.DeleteFunc(slices.Clone(level), func(b *Branch) bool { return !b.Other })
		read(others, func() ([]query.Group, error) {
			named := pathsOf(kept)
			for _, other := range others {
				if !p.keys[depth-1].Missing {
					named = append(named, append(slices.Clip(other.path), nil))
				}
			}
			return source.beside(ctx, depth-1, pathsOf(others), named)
		})
		if depth == len(p.keys) && (depth == 0 || !ranked || p.grid != nil) {
			read(kept, func() ([]query.Group, error) { return source.among(ctx, depth, pathsOf(kept)) })
			continue
		}
		for _, branch := range kept {
			if depth < len(p.keys) {
				branch.Values = nil
			} else if branch.Values == nil { // a query or range that no line is in
				p.place([]*Branch{branch}, nil)
			}
		}
	}
	return work.Wait()
}

// place puts each cell in the branch that has its path. What has no cell is 0 or null, as the metric has it.
func (p *breakdownPlan) place(branches []*Branch, cells []query.Group) {
	byPath := map[groupKey]*Branch{}
	for _, branch := range branches {
		if byPath[pathKey(branch.path)], branch.Values = branch, nil; p.grid != nil {
			branch.Points = emptyPoints(p.metrics, *p.grid)
			continue
		}
		branch.Values = make([]*float64, len(p.metrics))
		for m, metric := range p.metrics {
			if metric.ZeroWhenEmpty() {
				branch.Values[m] = new(0.0)
			}
		}
	}
	for _, cell := range cells {
		if branch := byPath[pathKey(cell.By)]; branch != nil && p.grid != nil {
			Series{Points: branch.Points}.fill(cell)
		} else if branch != nil {
			branch.Values = cell.Values
		}
	}
}

// unfold turns a branch's metrics into the groups of the last split that they stand for.
func (p *breakdownPlan) unfold(b *Branch) {
	for i, group := range p.folded {
		from, to := i*len(p.metrics)/len(p.folded), (i+1)*len(p.metrics)/len(p.folded)
		if p.grid != nil {
			group.Points = b.Points[from:to]
		} else {
			group.Values = b.Values[from:to]
		}
		b.Groups = append(b.Groups, &group)
	}
	if p.folded != nil {
		b.Values, b.Points = nil, nil
	}
}

func pathsOf(branches []*Branch) []query.Path {
	paths := make([]query.Path, len(branches))
	for i, branch := range branches {
		paths[i] = branch.path
	}
	return paths
}

func pathKey(path []*record.Value) groupKey { return keyOf(query.Group{By: path}) }
