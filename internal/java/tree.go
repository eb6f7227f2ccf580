package java

import "github.com/gooseneck/gooseneck/internal/javalib"

// node is an expression or a statement.
type node interface{ where() place }

// typeName is a type as it is written, without its type arguments.
type typeName struct {
	place
	name       string
	dimensions int
}

// Expressions.
type (
	literal struct {
		place
		value javalib.Value
	}
	// selector is a name, of something in scope if it has no owner.
	selector struct {
		place
		owner node
		name  string
	}
	call struct {
		selector
		args []node
	}
	// self is "this" or "super".
	self struct {
		place
		super bool
	}
	index struct {
		place
		array, position node
	}
	unary struct {
		place
		operator string
		operand  node
	}
	binary struct {
		place
		operator    string
		left, right node
	}
	// assignment has the operator of a compound one, and also stands for ++ and --.
	assignment struct {
		binary
		givesOld bool
	}
	conditional struct {
		place
		test, then, otherwise node
	}
	cast struct {
		typeName
		operand node
	}
	instanceTest struct {
		typeName
		operand node
	}
	construction struct {
		typeName
		args []node
		body *classNode // of an anonymous class
	}
	sizedArray struct {
		typeName
		sizes []node
	}
	// arrayLiteral has no type name where it takes that of a declaration.
	arrayLiteral struct {
		typeName
		elements []node
	}
)

// Statements. An expression is one too, and so is a conditional, as "if".
type (
	block struct {
		place
		statements []node
	}
	variableNode struct {
		typeName typeName
		place
		name    string
		initial node
	}
	declaration struct {
		place
		variables []*variableNode
	}
	ifStatement struct{ conditional }
	loop        struct {
		place
		start, steps []node
		test, body   node
		testsLast    bool
	}
	forEach struct {
		place
		variable   *variableNode
		over, body node
	}
	switchStatement struct {
		place
		subject    node
		labels     []switchLabel
		statements []node
	}
	switchLabel struct {
		value node // nil for default
		at    int  // among the statements
	}
	labelled struct {
		place
		label string
		body  node
	}
	// jump is break, continue, return or throw.
	jump struct {
		place
		keyword, label string
		value          node
	}
	tryStatement struct {
		place
		body, finally node
		catches       []catchClause
	}
	catchClause struct {
		types []typeName
		name  string
		body  node
	}
)

type classNode struct {
	place
	name    string
	fields  []fieldNode
	methods []*methodNode
	classes []*classNode
}

// fieldNode is a declaration of fields or an initialising block.
type fieldNode struct {
	node
	static bool
}

type methodNode struct {
	place
	name            string // javalib.Constructor for one
	result          typeName
	params          []*variableNode
	static, varargs bool
	body            node
}

type importNode struct {
	name          string
	static, every bool
}
