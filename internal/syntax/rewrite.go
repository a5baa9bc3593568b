package syntax

// Required lists the tests that a line must all pass.
func Required(node Node) []Node { return conjuncts(node) }

// Rewrite replaces each term by what change makes of it. A term is positive under an even number of Nots.
func Rewrite(node Node, change func(term Term, positive bool) Node) Node {
	var rewrite func(Node, bool) Node
	each := func(parts []Node, positive bool) []Node {
		changed := make([]Node, len(parts))
		for i, part := range parts {
			changed[i] = rewrite(part, positive)
		}
		return changed
	}
	rewrite = func(node Node, positive bool) Node {
		switch node := node.(type) {
		case Term:
			return change(node, positive)
		case Not:
			return negate(rewrite(node.Node, !positive))
		case And:
			return join[And](each(node, positive))
		case Or:
			return join[Or](each(node, positive))
		}
		return node
	}
	return rewrite(node, true)
}

// Except matches where node does and unwanted does not.
func Except(node, unwanted Node) Node { return AllOf(node, negate(unwanted)) }
