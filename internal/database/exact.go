package database

import "github.com/gooseneck/gooseneck/internal/settings"

// exactAttribute marks a connection that copies values as they are, and not by Kettle's rules.
const exactAttribute = "GOOSENECK_EXACT_VALUES"

// Exact gives the same connection under another name, for copying values as they are: an empty text is not null, the
// server reads a String as the type of its column, sessions are in UTC, and quoted names keep their case. In SQLite a
// Serializable is a value with its storage class: see [StoredText]. The XML is for a generated file.
func (d *Definition) Exact(name string) (*Definition, *settings.Node, error) {
	node := d.source.Clone()
	node.Set(name, "name")
	SetAttribute(node, exactAttribute, "Y")
	exact, err := Define(d.source.call, node)
	if err == nil {
		exact.Name = d.Name
	}
	return exact, node, err
}

func (d *Definition) makeExact() {
	d.exact, d.Booleans, d.rules.EmptyIsValue, d.lowerCase, d.upperCase = true, true, true, false, false
	d.connectSQL += "\n;" + d.Dialect.schema.exactSession
	if d.Dialect.Family == Postgres {
		d.options.set("stringtype", "unspecified")
	}
}
