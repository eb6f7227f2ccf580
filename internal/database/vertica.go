package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net"
	"net/url"
	"reflect"
	"strings"
	"sync"
	"time"

	vertigo "github.com/vertica/vertica-sql-go"
	"github.com/vertica/vertica-sql-go/common"
	"github.com/vertica/vertica-sql-go/msgs"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

var vertica = sync.OnceValue(func() *Dialect {
	return &Dialect{
		Name: "Vertica", Family: Vertica, optionMarks: "?", configure: configureVertica,
		fieldTypes: fieldTypes{
			time: "TIMESTAMP", boolean: "BOOLEAN", float: "FLOAT", decimal: "NUMERIC", anyDecimal: "NUMERIC(76, 20)", integer: "INTEGER",
			varchar: "VARCHAR", text: "VARCHAR(65000)", binary: "VARBINARY(65000)", longestVarchar: 65000,
		},
		syntax: syntax{dollarQuotes: true}, quotes: `""`,
		reserved: sync.OnceValue(func() map[string]bool { return wordSet(postgresWords + " " + verticaWords) }),
		truncate: "TRUNCATE TABLE %s", emptiesByDelete: true, call: callWithoutOut("CALL %s(%s)", "SELECT %s(%s)"),
		nextValue: func(name string) string { return "SELECT nextval(" + sqlString(name) + ")" },
		returning: func(string, string) string { return "" },
		bulk:      func(_ context.Context, l *Loader) (*bulkPath, error) { return verticaPath(l, VerticaCopy{}), nil },
		lock:      "LOCK TABLE %s IN EXCLUSIVE MODE",
		objects: `SELECT 'TABLE', table_schema, table_name FROM v_catalog.tables
			UNION ALL SELECT 'VIEW', table_schema, table_name FROM v_catalog.views
			UNION ALL SELECT 'SCHEMA', schema_name, schema_name FROM v_catalog.schemata
			UNION ALL SELECT 'PROCEDURE', schema_name, procedure_name FROM v_catalog.user_procedures ORDER BY 2, 3`,
	}
})

// The words that Vertica reserves beyond PostgreSQL's. Quotes do not change what a name means there.
const verticaWords = "correlation encoded intervalym ksafe minus pinned projection segmented timeseries unsegmented within"

func verticaURL(d *Definition) (string, error) {
	o := d.options
	o.inert("ResultBufferSize DirectBatchInsert StreamingBatchInsert BinaryTransfer LogLevel LogPath LogNameSpace")
	o.flag("AutoCommit") // Kettle sets it for each session itself
	o.choice("ReadOnly", "false")
	o.choice("TransactionIsolation", "READ_COMMITTED")
	ssl, mode := o.flag("SSL"), o.choice("TLSmode", "disable", "prefer", "require", "verify-ca", "verify-full")
	query := url.Values{"tlsmode": {"prefer"}, "client_label": {cmp.Or(o.take("Label", "SessionLabel"), "Gooseneck")}}
	switch {
	case ssl == "true" && mode == "disable":
		return "", run.Unsupportedf("the options SSL=true and TLSmode=disable contradict each other")
	case mode == "require":
		query.Set("tlsmode", "server")
	case ssl == "true" || strings.HasPrefix(mode, "verify"):
		query.Set("tlsmode", "server-strict")
	case ssl == "false" || mode == "disable":
		query.Set("tlsmode", "none")
	}
	if o.flag("ConnectionLoadBalance") == "true" {
		query.Set("connection_load_balance", "1")
	}
	var others []string
	for node := range strings.FieldsSeq(strings.ReplaceAll(o.take("BackupServerNode"), ",", " ")) {
		if _, _, err := net.SplitHostPort(node); err != nil {
			node = net.JoinHostPort(node, "5433")
		}
		others = append(others, node)
	}
	query.Set("backup_server_node", strings.Join(others, ","))
	query.Set("workload", o.take("workload"))
	return (&url.URL{
		Scheme: "vertica", User: url.UserPassword(d.user, d.password), Host: net.JoinHostPort(cmp.Or(d.host, "localhost"), cmp.Or(d.port, "5433")),
		Path: "/" + d.database, RawQuery: query.Encode(),
	}).String(), nil
}

func configureVertica(d *Definition) (dialer, error) {
	d.Booleans = true // Kettle gives no choice here
	timeout := cmp.Or(d.options.duration("LoginTimeout", time.Second), connectTimeout)
	var opening []string
	if zone := postgresZone(); zone != "" {
		opening = append(opening, "SET TIME ZONE TO "+sqlString(zone))
	}
	if path := d.options.take("SearchPath"); path != "" {
		opening = append(opening, "SET SEARCH_PATH TO "+path)
	}
	opening = append(opening, d.Dialect.Split(d.options.take("ConnSettings"))...)
	address, err := verticaURL(d)
	own := sqlDriver{
		describeAll: verticaColumns, argument: verticaArgument, null: func(row.Type) any { return nil },
		probes: func(query string) []string { return []string{"SELECT * FROM (" + query + "\n) AS q LIMIT 0"} },
		refuses: func(err error) bool {
			failure, ok := errors.AsType[*vertigo.VError](err)
			return ok && failure.Severity == "ERROR" // a ROLLBACK or worse has ended the transaction
		},
	}
	return own.dialer(d, timeout, func() (*sql.DB, error) {
		if _, err := url.Parse(address); err != nil {
			return nil, errors.New("its server or port is malformed")
		}
		return sql.OpenDB(verticaConnector(address)), nil
	}, opening...), err
}

// verticaArgument sends all but bytes as text, since the driver would give a time an offset and a Number an exponent.
func verticaArgument(p *param, v *row.Vector, i int) (any, error) {
	if p.sent == row.Binary {
		return []byte(v.Text(i)), nil
	}
	return string(p.appendText(nil, v, i, false)), nil
}

// verticaColumns also has the driver hand over numbers and times as the server's text. Left alone, it would round each
// NUMERIC to a float64.
func verticaColumns(rows *sql.Rows) ([]column, error) {
	field, err := driverField(rows, "columnDefs")
	if err != nil || field.Type() != reflect.TypeFor[*msgs.BERowDescMsg]() {
		return nil, errOtherDriver
	}
	described := (*msgs.BERowDescMsg)(field.UnsafePointer()).Columns
	columns := make([]column, len(described))
	for n, c := range described {
		columns[n] = verticaColumn(strings.ToUpper(c.DataTypeName), int(c.DataTypeMod))
		switch c.DataTypeOID {
		case common.ColTypeVarBinary, common.ColTypeLongVarBinary, common.ColTypeBinary:
			columns[n] = plainColumn(row.Binary)
		default:
			c.DataTypeOID = common.ColTypeVarChar
		}
		columns[n].Name = c.FieldName
	}
	return columns, nil
}

// verticaColumn goes by PostgreSQL's types, whose texts and modifiers are Vertica's too.
func verticaColumn(name string, modifier int) column {
	return postgresColumn(map[string]uint32{
		"BOOL": oidBool, "INT": oidInt8, "FLOAT": oidFloat8, "NUMERIC": oidNumeric, "CHAR": oidChar, "VARCHAR": oidVarchar,
		"DATE": oidDate, "TIME": oidTime, "TIMETZ": oidTimeTZ, "TIMESTAMP": oidTimestamp, "TIMESTAMPTZ": oidTimestampTZ,
	}[name], modifier)
}
