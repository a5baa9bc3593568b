package syntax

import "iter"

// Terms yields every Term of the tree from left to right, negated ones too.
func Terms(node Node) iter.Seq[Term] {
	return func(yield func(Term) bool) {
		walk(node, true, func(term Term, _ bool) bool { return yield(term) })
	}
}

// walk visits the terms until visit returns false. A term is positive under an even number of Nots.
func walk(node Node, positive bool, visit func(term Term, positive bool) bool) bool {
	var parts []Node
	switch node := node.(type) {
	case Term:
		return visit(node, positive)
	case Not:
		return walk(node.Node, !positive, visit)
	case And:
		parts = node
	case Or:
		parts = node
	}
	for _, part := range parts {
		if !walk(part, positive, visit) {
			return false
		}
	}
	return true
}

// AllOf matches where all of nodes do, and so everywhere if there are none.
func AllOf(nodes ...Node) Node {
	var parts []Node
	for _, node := range nodes {
		parts = append(parts, conjuncts(node)...)
	}
	if len(parts) == 0 {
		return All{}
	}
	return join[And](parts)
}

// AnyOf matches where any of one or more nodes does.
func AnyOf(nodes ...Node) Node { return join[Or](nodes) }

// join makes one And or Or of one or more parts, and lifts out the parts of any of the same kind.
func join[Junction interface {
	And | Or
	Node
}](parts []Node) Node {
	if len(parts) == 1 {
		return parts[0]
	}
	var flat Junction
	for _, part := range parts {
		if same, ok := part.(Junction); ok {
			flat = append(flat, same...)
		} else {
			flat = append(flat, part)
		}
	}
	return flat
}

func negate(node Node) Node {
	if not, ok := node.(Not); ok {
		return not.Node
	}
	return Not{node}
}
