package xmldoc

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unsafe"
)

// Node is a part of a document.
type Node struct {
	Kind                              Kind
	Line                              int32 // of an element
	order                             int   // rises through the document
	Name, Text                        string
	Attributes                        []Attribute
	Parent, First, Last, Before, Next *Node
}

// Append makes child the last of n's children.
func (n *Node) Append(child *Node) {
	child.Parent, child.Before, child.Next = n, n.Last, nil
	if n.Last == nil {
		n.First = child
	} else {
		n.Last.Next = child
	}
	n.Last = child
}

// Remove takes n from its parent.
func (n *Node) Remove() {
	if n.Before == nil {
		n.Parent.First = n.Next
	} else {
		n.Before.Next = n.Next
	}
	if n.Next == nil {
		n.Parent.Last = n.Before
	} else {
		n.Next.Before = n.Before
	}
}

// Root gives the root element of a document.
func (n *Node) Root() *Node {
	root := n.First
	for root.Kind != Element {
		root = root.Next
	}
	return root
}

// AppendText appends all the text inside a node.
func (n *Node) AppendText(dst []byte) []byte {
	dst = append(dst, n.Text...)
	for child := n.First; child != nil; child = child.Next {
		if child.Kind != Comment && child.Kind != Instruction {
			dst = child.AppendText(dst)
		}
	}
	return dst
}

// namespace gives the URI that a prefix has at a node.
func (n *Node) namespace(prefix string) string {
	for ; n != nil; n = n.Parent {
		for _, a := range n.Attributes {
			if declared, ok := a.Declares(); ok && declared == prefix {
				return a.Value
			}
		}
	}
	return ""
}

// Declares gives the prefix whose namespace the attribute declares, if it is such a one.
func (a Attribute) Declares() (prefix string, ok bool) {
	if prefix, ok = strings.CutPrefix(a.Name, "xmlns:"); ok {
		return prefix, true
	}
	return "", a.Name == "xmlns"
}

// SplitName parts a name at its colon.
func SplitName(name string) (prefix, local string) {
	at := strings.IndexByte(name, ':')
	return name[:max(at, 0)], name[at+1:]
}

// ErrTooLarge says that a tree does not fit the memory allowed for it.
var ErrTooLarge = errors.New("the document is too large to hold in memory")

// Builder makes trees. Its zero value is ready.
type Builder struct {
	SkipComments bool
	// Memory, if positive, limits the bytes of the nodes that are held at once, and of the text of a whole tree.
	Memory int64

	nodes      arena[Node]
	attributes arena[Attribute]
	order      int
}

// arena hands out items from blocks, and can take back the latest.
type arena[T any] struct {
	blocks [][]T
	used   int
}

const blockSize = 256

func (a *arena[T]) take(n int) []T {
	if n > blockSize {
		return make([]T, n)
	}
	if left := blockSize - a.used%blockSize; left < n {
		a.used += left
	}
	if a.used/blockSize == len(a.blocks) {
		a.blocks = append(a.blocks, make([]T, blockSize))
	}
	items := a.blocks[a.used/blockSize][a.used%blockSize:][:n:n]
	a.used += n
	return items
}

// Reset lets the builder use the memory of its trees again.
func (b *Builder) Reset() { b.nodes.used, b.attributes.used = 0, 0 }

// Parse reads a whole document.
func (b *Builder) Parse(s *Scanner) (*Node, error) { return b.Stream(s, Records{}, nil) }

// Records says which elements of a document are read one at a time. With no names, there are none.
type Records struct {
	// Names lead from the root to a record, and "*" is any name.
	Names []string
	// Anywhere takes the outermost elements of the one name, at any depth.
	Anywhere bool
	// KeepRest keeps what is neither in nor around a record.
	KeepRest bool
}

// match tells whether an element, whose parent leads to records, is one or may lead to one.
func (r *Records) match(name string, depth int) (isRecord, leads bool) {
	if r.Anywhere {
		return name == r.Names[0], true
	}
	leads = depth < len(r.Names) && (r.Names[depth] == name || r.Names[depth] == "*")
	return leads && depth == len(r.Names)-1, leads
}

// Stream reads a document, and calls visit at the end of each record. That element is then dropped, and must not be
// used again. Stream gives what is left.
func (b *Builder) Stream(s *Scanner, records Records, visit func(*Node) error) (*Node, error) {
	document := &b.nodes.take(1)[0]
	*document = Node{Line: 1}
	type level struct{ nodes, attributes int } // what was in use before an element that leads to records
	var leading []level
	parent, depth, inRecord, keep := document, 0, false, records.KeepRest || records.Names == nil
	for {
		if err := s.Next(); err == io.EOF { //nolint:errorlint // a reader's own error is wrapped
			return document, nil
		} else if err != nil {
			return nil, err
		}
		if s.Kind == End {
			ended := parent
			if parent, depth = parent.Parent, depth-1; depth >= len(leading) {
				continue
			}
			if inRecord {
				if err := visit(ended); err != nil {
					return nil, err
				}
			}
			if inRecord || !keep {
				ended.Remove()
				b.nodes.used, b.attributes.used = leading[depth].nodes, leading[depth].attributes
			}
			leading, inRecord = leading[:depth], false
			continue
		}
		leads := false
		if s.Kind == Element && depth == len(leading) && !inRecord {
			inRecord, leads = records.match(s.Name, depth)
		}
		if leads {
			b.dropIndent(parent, inRecord)
			leading = append(leading, level{b.nodes.used, b.attributes.used})
		} else if !keep && !inRecord {
			if err := skip(s); err != nil {
				return nil, err
			}
			continue
		}
		node, err := b.add(s, parent, records.Names == nil)
		if err != nil {
			return nil, err
		}
		if s.Kind == Element {
			parent, depth = node, depth+1
		}
	}
}

// dropIndent keeps the white space between records from piling up.
func (b *Builder) dropIndent(parent *Node, beforeRecord bool) {
	last := parent.Last
	if beforeRecord && last != nil && last.Kind == Text && strings.TrimSpace(last.Text) == "" && last.order == b.order {
		last.Remove()
		b.nodes.used--
	}
}

// skip passes over all that the token opens.
func skip(s *Scanner) (err error) {
	if s.Kind == Element {
		for depth := len(s.open); len(s.open) >= depth && err == nil; {
			err = s.Next()
		}
	}
	return err
}

func (b *Builder) add(s *Scanner, parent *Node, whole bool) (*Node, error) {
	if s.Kind == Comment && b.SkipComments {
		return nil, nil
	}
	size := int64(b.nodes.used) * int64(unsafe.Sizeof(Node{}))
	if whole { // its nodes keep the earlier windows alive
		size += int64(s.loaded - len(s.text))
	}
	if b.Memory > 0 && size > b.Memory {
		return nil, &Error{s.Line(), fmt.Errorf("%w (%d MiB)", ErrTooLarge, b.Memory>>20)}
	}
	b.order++
	node := &b.nodes.take(1)[0]
	*node = Node{Kind: s.Kind, order: b.order, Line: parent.Line}
	switch s.Kind {
	case Element:
		node.Name, node.Line = s.Name, int32(s.Line())
		if len(s.Attributes) > 0 {
			node.Attributes = b.attributes.take(len(s.Attributes))
			copy(node.Attributes, s.Attributes)
		}
	case Instruction:
		node.Name, node.Text = s.Name, s.Text
	default:
		node.Text = s.Text
	}
	parent.Append(node)
	return node, nil
}
