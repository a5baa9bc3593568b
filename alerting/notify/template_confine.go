package notify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"
)

// confine refuses whatever lets a short template use time or memory without bound, and has each value that it prints escaped.
func confine(parsed *template.Template) error {
	if len(parsed.Templates()) > 1 {
		return errors.New("define and block are not available")
	}
	return confineList(parsed.Root, 0)
}

func confineList(list *parse.ListNode, loops int) error {
	if list == nil {
		return nil
	}
	for _, node := range list.Nodes {
		var err error
		switch node := node.(type) {
		case *parse.ActionNode:
			err = confineAction(node.Pipe)
		case *parse.IfNode:
			err = confineBranch(node.BranchNode, loops)
		case *parse.WithNode:
			err = confineBranch(node.BranchNode, loops)
		case *parse.RangeNode:
			err = cmp.Or(confineRange(node.Pipe, loops), confineBranch(node.BranchNode, loops+1))
		case *parse.TemplateNode:
			err = errors.New("it cannot call a template")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func confineBranch(branch parse.BranchNode, loops int) error {
	return cmp.Or(confineCalls(branch.Pipe), confineList(branch.List, loops), confineList(branch.ElseList, loops))
}

func confineRange(pipe *parse.PipeNode, loops int) error {
	over := pipe.Cmds[0].String()
	alerts, pairs := strings.HasSuffix(over, ".Alerts"), strings.HasSuffix(over, "Labels") || strings.HasSuffix(over, "Annotations")
	if len(pipe.Cmds) == 1 && len(pipe.Cmds[0].Args) == 1 && strings.Contains(over, ".") && (alerts && loops == 0 || pairs && loops <= 1) {
		return nil
	}
	return errors.New("range goes over .Alerts, and over labels or annotations, at most two deep")
}

// confineAction lets json be only the last step, where what it makes is printed and so counts towards the body's limit.
func confineAction(pipe *parse.PipeNode) error {
	last := pipe.Cmds[len(pipe.Cmds)-1]
	if len(pipe.Decl) > 0 {
		return confineCalls(pipe)
	}
	if last.Args[0].String() == "json" {
		before := &parse.PipeNode{Cmds: append(slices.Clone(pipe.Cmds[:len(pipe.Cmds)-1]), &parse.CommandNode{Args: last.Args[1:]})}
		return confineCalls(before)
	}
	err := confineCalls(pipe)
	pipe.Cmds = append(pipe.Cmds, &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier("escape")}})
	return err
}

func confineCalls(node parse.Node) error {
	const functions = "and or not eq ne lt le gt ge len index"
	switch node := node.(type) {
	case *parse.IdentifierNode:
		if !slices.Contains(strings.Fields(functions), node.Ident) {
			return fmt.Errorf("%s is not available here; the functions are %s, and json as the last step", node.Ident, strings.ReplaceAll(functions, " ", ", "))
		}
	case *parse.ChainNode:
		return confineCalls(node.Node)
	case *parse.PipeNode:
		for _, command := range node.Cmds {
			// A method such as a time's Format could make its argument grow with each call.
			if len(command.Args) > 0 && command.Args[0].Type() != parse.NodeIdentifier && strings.Contains(command.Args[0].String(), "Format") {
				return errors.New("times are written as RFC 3339, or with .Unix as seconds")
			}
			for _, argument := range command.Args {
				if err := confineCalls(argument); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
