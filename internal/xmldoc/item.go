package xmldoc

import (
	"github.com/antchfx/xpath"
)

// Item is what XPath selects: a node, or one of its attributes.
type Item struct {
	Node      *Node
	attribute int // counted from 1; 0 for the node itself
}

// IsElement reports whether the item is an element.
func (i Item) IsElement() bool { return i.attribute == 0 && i.Node.Kind == Element }

// AppendText appends the item's value.
func (i Item) AppendText(dst []byte) []byte {
	if i.attribute > 0 {
		return append(dst, i.Node.Attributes[i.attribute-1].Value...)
	}
	return i.Node.AppendText(dst)
}

func (i Item) name() string {
	if i.attribute > 0 {
		return i.Node.Attributes[i.attribute-1].Name
	}
	return i.Node.Name
}

func compareItems(a, b Item) int {
	if a.Node == b.Node {
		return a.attribute - b.attribute
	}
	return a.Node.order - b.Node.order
}

// navigator shows a tree to the XPath library.
type navigator struct{ Item }

func (n *navigator) NodeType() xpath.NodeType {
	switch kind := n.Node.Kind; {
	case n.attribute > 0:
		return xpath.AttributeNode
	case kind == Document:
		return xpath.RootNode
	case kind == Element:
		return xpath.ElementNode
	case kind == Text || kind == CData:
		return xpath.TextNode
	}
	return xpath.CommentNode
}

func (n *navigator) LocalName() string {
	_, local := SplitName(n.name())
	return local
}

func (n *navigator) Prefix() string {
	prefix, _ := SplitName(n.name())
	return prefix
}

func (n *navigator) NamespaceURL() string {
	if prefix := n.Prefix(); prefix != "" || n.IsElement() {
		return n.Node.namespace(prefix)
	}
	return ""
}

func (n *navigator) Value() string {
	if n.attribute > 0 {
		return n.Node.Attributes[n.attribute-1].Value
	}
	if only := n.Node.First; only != nil && only.Next == nil && only.Kind == Text {
		return only.Text
	}
	return string(n.AppendText(nil))
}

func (n *navigator) Copy() xpath.NodeNavigator { return &navigator{n.Item} }

func (n *navigator) MoveTo(other xpath.NodeNavigator) bool {
	target, ok := other.(*navigator)
	if ok {
		*n = *target
	}
	return ok
}

func (n *navigator) MoveToRoot() {
	for n.attribute = 0; n.Node.Parent != nil; {
		n.Node = n.Node.Parent
	}
}

func (n *navigator) MoveToParent() bool {
	if n.attribute > 0 {
		n.attribute = 0
		return true
	}
	return n.move(n.Node.Parent)
}

func (n *navigator) MoveToNextAttribute() bool {
	for next := n.attribute; next < len(n.Node.Attributes); next++ {
		if _, declares := n.Node.Attributes[next].Declares(); !declares {
			n.attribute = next + 1
			return true
		}
	}
	return false
}

func (n *navigator) MoveToChild() bool    { return n.move(n.Node.First) }
func (n *navigator) MoveToNext() bool     { return n.move(n.Node.Next) }
func (n *navigator) MoveToPrevious() bool { return n.move(n.Node.Before) }
func (n *navigator) MoveToFirst() bool    { return n.Node.Before != nil && n.move(n.Node.Parent.First) }

func (n *navigator) move(to *Node) bool {
	if to == nil || n.attribute > 0 {
		return false
	}
	n.Node = to
	return true
}
