package views

import (
	"context"
	"io"

	"github.com/a-h/templ"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// markdown renders an editor's text. The library leaves out raw HTML, and links that would run a script.
func markdown(source string) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		table := extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)) // a style would be refused
		reader := goldmark.New(goldmark.WithExtensions(table, extension.Strikethrough, extension.Linkify))
		document := reader.Parser().Parse(text.NewReader([]byte(source)))
		unlinkImages(document)
		return reader.Renderer().Render(w, []byte(source), document)
	})
}

// unlinkImages leaves each image's description, so that opening a board requests nothing that its author chose.
func unlinkImages(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; {
		next := node.NextSibling()
		if unlinkImages(node); node.Kind() == ast.KindImage {
			for node.HasChildren() {
				parent.InsertBefore(parent, node, node.FirstChild())
			}
			parent.RemoveChild(parent, node)
		}
		node = next
	}
}
