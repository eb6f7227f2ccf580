package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/settings"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/runlog"
)

// Definition is a connection with its variables replaced. It never changes.
type Definition struct {
	Name    string
	Dialect *Dialect
	// Booleans and Timestamps say that the connection is set to use those types, in place of Y or N and Date.
	Booleans, Timestamps bool
	// Schema is the preferred schema, or empty.
	Schema string
	// Clustered says that each partition has a server of its own.
	Clustered bool

	address
	quoteAll, lowerCase, upperCase, keepsReservedCase bool
	twoDots, strictBigNumbers, ignoresZones           bool
	connectSQL                                        string
	exact                                             bool // see Exact

	// serverZone is that of the times in the database, where an option names one.
	serverZone *calendar.Calendar

	source *element
	rules  row.Rules
	env    *run.Env
	log    *runlog.Logger
	dial   dialer
	// session is equal for definitions that give the same sessions.
	session string
}

// address says where to connect, as whom, and how.
type address struct {
	host, port, database, user, password string
	options                              options
}

// ErrNotDefined is matched by the error for a name that no connection has.
var ErrNotDefined = errors.New("is not defined")

// Find gives the connection of a name, as the job or transformation doc sees it. It connects to nothing. The error for
// a database or an option that Gooseneck lacks matches errors.ErrUnsupported.
func Find(call *run.Call, doc *run.Document, name string) (*Definition, error) {
	name, err := call.Vars.Expand(name)
	if err != nil {
		return nil, err
	}
	if name == "" {
		return nil, errors.New("no connection is chosen")
	}
	node, err := Locate(call, doc, name)
	if err != nil {
		return nil, err
	}
	d, err := Define(call, node)
	if err != nil {
		return nil, fmt.Errorf("connection %q: %w", name, err)
	}
	return d, nil
}

// StandIn gives a definition that cannot connect, for planning to go on with after [Find] has failed.
func StandIn(name string, cause error) *Definition {
	return &Definition{
		Name: name, Dialect: postgres(), log: runlog.Discard(),
		dial: func(context.Context) (wire, error) { return nil, cause },
	}
}

// IsStandIn reports whether d is from [StandIn], so that its dialect means nothing.
func (d *Definition) IsStandIn() bool { return d.source == nil }

// Define reads the XML of a connection. It connects to nothing.
func Define(call *run.Call, node *settings.Node) (*Definition, error) {
	e := &element{Node: node, call: call}
	d := &Definition{
		Name: e.Value("name"), source: e, env: call.Env, log: call.Log, rules: call.Env.Rules(),
		Booleans: e.flag("SUPPORTS_BOOLEAN_DATA_TYPE"), Timestamps: e.flag("SUPPORTS_TIMESTAMP_DATA_TYPE"),
		Clustered: e.flag("IS_CLUSTERED"), quoteAll: e.flag("QUOTE_ALL_FIELDS"),
		lowerCase: e.flag("FORCE_IDENTIFIERS_TO_LOWERCASE"), upperCase: e.flag("FORCE_IDENTIFIERS_TO_UPPERCASE"),
		keepsReservedCase: !strings.EqualFold(e.raw("PRESERVE_RESERVED_WORD_CASE"), "N"),
		twoDots:           e.flag("MSSQL_DOUBLE_DECIMAL_SEPARATOR"), strictBigNumbers: e.flag("STRICT_NUMBER_38_INTERPRETATION"),
		ignoresZones: call.Env.Global.Enabled("KETTLE_COMPATIBILITY_DB_IGNORE_TIMEZONE"),
	}
	d.options = options{}
	if err := d.readAddress(e); err != nil {
		return nil, err
	}
	d.readOptions(e)
	d.Schema = e.expand(e.raw("PREFERRED_SCHEMA_NAME"))
	var err error
	if d.connectSQL, err = call.Vars.Expand(e.raw("SQL_CONNECT")); err != nil {
		return nil, err
	}
	if e.flag(exactAttribute) {
		d.makeExact()
	}
	d.session = fmt.Sprintf("%q", []string{d.Dialect.Name, d.host, d.port, d.database, d.user, d.password, fmt.Sprint(d.options)})
	d.dial, err = d.Dialect.configure(d)
	if err = cmp.Or(d.options.refusal(), e.err, err); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Definition) readAddress(e *element) error {
	kind := strings.ToUpper(e.Value("type"))
	if d.Dialect = dialectOfType(kind); d.Dialect == nil && kind != "GENERIC" {
		return run.Unsupportedf("the database type %s is not supported; those are %s", kind, supported())
	}
	switch access := e.Value("access"); {
	case strings.EqualFold(access, "JNDI"):
		return d.readJNDI(e)
	case slices.Contains([]string{"odbc", "oci", "plugin", "plugin specific access method"}, strings.ToLower(access)):
		// Kettle takes any other word for Native.
		return run.Unsupportedf("access by %s is not supported; choose Native or JNDI", access)
	case strings.EqualFold(e.raw("MSSQLUseIntegratedSecurity"), "true"):
		d.options.set("integratedSecurity", "true")
	}
	d.user, d.password = e.expand(e.Value("username")), e.secret(e.Value("password"))
	if kind == "GENERIC" {
		url := e.expand(e.raw("CUSTOM_URL"))
		if e.err != nil && !strings.HasPrefix(url, "jdbc:") {
			return e.err
		}
		return d.readURL(e, url)
	}
	d.host, d.database = e.expand(e.Value("server")), e.expand(e.Value("database"))
	if d.port = strings.TrimSpace(e.expand(cmp.Or(e.raw("PORT_NUMBER"), e.Value("port")))); d.port == "-1" {
		d.port = ""
	}
	// Users add options to the name, since Kettle pastes it into a URL.
	if at := strings.IndexAny(d.database, d.Dialect.optionMarks); at >= 0 {
		d.readURLOptions(e, d.database[at+1:])
		d.database = d.database[:at]
	}
	return nil
}

// readOptions reads the JDBC options. A file keeps those of every type that its connection ever had.
func (d *Definition) readOptions(e *element) {
	list := e.Child("attributes")
	if list == nil {
		return
	}
	for _, attribute := range list.Children {
		code, isOption := strings.CutPrefix(attribute.Value("code"), "EXTRA_OPTION_")
		kind, name, _ := strings.Cut(code, ".")
		other, value := dialectOfType(kind), attribute.Value("attribute")
		applies := strings.EqualFold(kind, e.Value("type")) || other != nil && other.Family == d.Dialect.Family
		if isOption && applies && value != "" && value != "><EMPTY><" {
			d.setOption(e, name, value)
		}
	}
}

func (d *Definition) setOption(e *element, name, value string) {
	name = strings.TrimSpace(e.expand(name))
	switch lower := strings.ToLower(name); {
	case name == "" || !unicode.IsLetter(rune(name[0])) || strings.Contains(name, " "):
		// No Java driver has such an option, and they pass over those that they lack.
	case lower == "user" || lower == "username":
		d.user = e.expand(value)
	case lower == "password":
		d.password = e.secret(value)
	case strings.Contains(lower, "password"):
		d.options.set(name, e.secret(value))
	default:
		d.options.set(name, e.expand(value))
	}
}

// WithDatabase gives the definition of another database on the same server.
func (d *Definition) WithDatabase(name string) (*Definition, error) {
	if d.source == nil || name == d.database {
		return d, nil
	}
	node := d.source.Clone()
	node.Set(name, "database")
	other, err := Define(d.source.call, node)
	if err != nil || other.database != name {
		return nil, run.Unsupportedf("connection %q has a URL, so no other database can be chosen", d.Name)
	}
	return other, nil
}

// SameDatabase reports whether two definitions lead to one database.
func (d *Definition) SameDatabase(other *Definition) bool {
	return d.Dialect == other.Dialect && d.host == other.host && d.port == other.port && d.database == other.database
}

// SetAttribute gives the XML of a connection an attribute, in place of any that has its code.
func SetAttribute(connection *settings.Node, code, value string) {
	list := connection.Ensure("attributes")
	list.Children = slices.DeleteFunc(list.Children, func(old *settings.Node) bool { return old.Value("code") == code })
	list.Add("attribute", "code", code, "attribute", value)
}

// Login gives what a database's own program needs to connect. The password is a secret.
func (d *Definition) Login() (user, password, database string) { return d.user, d.password, d.database }

// Place tells the database from all others, and holds no secret. Stored watermarks are found by it.
func (d *Definition) Place() string {
	if d.Dialect.Family == SQLite {
		return "sqlite:" + d.database
	}
	return fmt.Sprintf("%s://%s:%s/%s", d.Dialect.Family, d.host, d.port, d.database)
}

// File gives the file of an SQLite database, and else the empty text.
func (d *Definition) File() string {
	if d.Dialect.Family != SQLite {
		return ""
	}
	return d.database
}
