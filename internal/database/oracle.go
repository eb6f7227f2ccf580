package database

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	ora "github.com/sijms/go-ora/v2"
	"github.com/sijms/go-ora/v2/network"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

var oracle = sync.OnceValue(func() *Dialect {
	return &Dialect{
		Name: "Oracle", Family: Oracle, optionMarks: "?", FromNothing: " FROM DUAL", configure: configureOracle, readURL: readOracleURL,
		fieldTypes: fieldTypes{
			time: "TIMESTAMP", boolean: "NUMBER(1)", float: "NUMBER", decimal: "NUMBER", anyDecimal: "NUMBER", integer: "NUMBER(19)",
			varchar: "VARCHAR2", text: "CLOB", binary: "BLOB", longestVarchar: 2000,
		},
		syntax: syntax{hashInNames: true, qStrings: true, mark: ":"}, quotes: `""`, fold: strings.ToUpper,
		reserved: sync.OnceValue(func() map[string]bool { return wordSet(oracleWords) }),
		truncate: "TRUNCATE TABLE %s", empty: oracleEmptying, call: callWithoutOut("BEGIN %s(%s); END;", "SELECT %s(%s) FROM DUAL"),
		nextValue: func(name string) string { return "SELECT " + name + ".nextval FROM DUAL" },
		returning: func(insert, key string) string {
			if key == "" {
				return ""
			}
			return insert + " RETURNING " + key + " INTO :generated"
		},
		literals: literals{dateFunction: "TO_DATE(%s, 'YYYY/MM/DD HH24:MI:SS')"},
		schema:   oracleSchema(), lock: "LOCK TABLE %s IN EXCLUSIVE MODE",
		objects: `SELECT object_type, owner, object_name FROM all_objects WHERE object_type IN ('TABLE', 'VIEW', 'SYNONYM', 'PROCEDURE')
			UNION ALL SELECT 'SCHEMA', username, username FROM all_users ORDER BY 2, 3`,
	}
})

// readOracleURL reads thin:[user/password]@ and then host:port:SID, //host:port/service or a (DESCRIPTION=...).
func readOracleURL(d *Definition, e *element, rest string) error {
	rest, thin := strings.CutPrefix(rest, "thin:")
	at := strings.LastIndexByte(rest, '@')
	if !thin || at < 0 {
		return run.Unsupportedf("only jdbc:oracle:thin:@ URLs are supported")
	}
	if user, secret, found := strings.Cut(rest[:at], "/"); found {
		d.user, d.password = user, e.secret(secret)
	}
	if rest = rest[at+1:]; strings.HasPrefix(rest, "(") {
		d.database = rest
		return nil
	}
	if after, secure := strings.CutPrefix(strings.TrimPrefix(rest, "tcp:"), "tcps:"); secure {
		d.options.set("ssl", "true")
		rest = after
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "tcp:"), "//")
	if at = strings.IndexByte(rest, '/'); at < 0 {
		at = strings.LastIndexByte(rest, ':')
	}
	if at < 0 {
		return run.Unsupportedf("a name from tnsnames.ora is not supported; give the server or the whole description")
	}
	d.setServer(rest[:at])
	d.database = rest[at:]
	return nil
}

// oracleURL gives the address as the driver takes it.
func oracleURL(d *Definition) (string, error) {
	o := d.options
	o.inert(`defaultRowPrefetch defaultBatchValue useFetchSizeWithLongColumn oracle.net.keepAlive oracle.jdbc.timezoneAsRegion
		oracle.jdbc.defaultLobPrefetchSize oracle.jdbc.J2EE13Compliant oracle.net.disableOob oracle.jdbc.fanEnabled`)
	o.inert("SQLNET.ALLOWED_LOGON_VERSION")        // a setting of the server's
	o.inert("NLS_LANG NLS_LANGUAGE NLS_TERRITORY") // the Java driver passes over them, and goes by the locale
	options := map[string]string{"PREFETCH_ROWS": "1000", "TIMEOUT": "0"}
	if timeout := o.duration("oracle.jdbc.ReadTimeout", time.Millisecond); timeout > 0 {
		options["TIMEOUT"] = strconv.Itoa(int(timeout/time.Second) + 1)
	}
	for name, value := range map[string]string{
		"SSL":            o.flag("ssl"),
		"PROGRAM":        o.take("v$session.program"),
		"DBA PRIVILEGE":  o.choice("internal_logon", "SYSDBA", "SYSOPER"),
		"ENCRYPTION":     o.choice("oracle.net.encryption_client", "ACCEPTED", "REJECTED", "REQUESTED", "REQUIRED"),
		"DATA INTEGRITY": o.choice("oracle.net.crypto_checksum_client", "ACCEPTED", "REJECTED", "REQUESTED", "REQUIRED"),
	} {
		if value != "" {
			options[name] = value
		}
	}
	if strings.HasPrefix(strings.TrimSpace(d.database), "(") {
		return ora.BuildJDBC(d.user, d.password, d.database, options), nil
	}
	if d.host == "" {
		return "", run.Unsupportedf("a name from tnsnames.ora is not supported; give the server or the whole description")
	}
	port, err := strconv.Atoi(cmp.Or(d.port, "1521"))
	if err != nil {
		return "", fmt.Errorf("the port %q is not a number", d.port)
	}
	service, isService := strings.CutPrefix(d.database, "/")
	if !isService {
		options["SID"], service = strings.TrimPrefix(d.database, ":"), ""
	}
	return ora.BuildUrl(d.host, port, service, d.user, d.password, options), nil
}

func configureOracle(d *Definition) (dialer, error) {
	timeout := cmp.Or(d.options.duration("oracle.net.CONNECT_TIMEOUT", time.Millisecond), connectTimeout)
	address, err := oracleURL(d)
	own := sqlDriver{
		column: d.oracleColumn, argument: oracleArgument, null: typedNull, refuses: oracleRefuses, keyByOut: true,
		probes: func(query string) []string { return []string{"SELECT * FROM (" + query + "\n) WHERE 1 = 0"} },
	}
	return own.dialer(d, timeout, func() (*sql.DB, error) {
		return sql.OpenDB(ora.NewConnector(address)), nil
	}), err
}

// oracleRefuses knows the errors of a statement's text or values, and those that a trigger raises.
func oracleRefuses(err error) bool {
	failure, ok := errors.AsType[*network.OracleError](err)
	if !ok {
		return false
	}
	n := failure.ErrCode
	return n == 1 || n >= 900 && n <= 999 || n >= 1400 && n <= 1499 || n >= 1700 && n <= 1899 || n >= 2289 && n <= 2292 ||
		n == 6502 || n == 6550 || n == 12899 || n == 14400 || n >= 20000 && n <= 20999
}

func oracleArgument(p *param, v *row.Vector, i int) (any, error) {
	switch p.sent {
	case row.BigNumber:
		return ora.NewNumberFromString(v.Decimals()[i].Text('f'))
	case row.Boolean:
		return v.Ints()[i], nil
	case row.Date, row.Timestamp:
		return ora.TimeStamp(p.time(v, i)), nil
	}
	return plainArgument(p, v, i), nil
}

// oracleColumn goes by the driver's names for the types of the protocol.
func (d *Definition) oracleColumn(t *sql.ColumnType) column {
	switch name := t.DatabaseTypeName(); name {
	case "NUMBER":
		digits, scale, _ := t.DecimalSize()
		switch {
		case scale < 0 || scale > 127: // a NUMBER of no stated size, or a FLOAT
			return plainColumn(row.BigNumber)
		case digits == 38 && scale == 0 && !d.strictBigNumbers:
			return columnOf(row.Integer, 38, 0)
		}
		return decimalColumn(int(digits), int(scale))
	case "IBFloat", "IBDouble", "BFloat", "BDouble":
		return plainColumn(row.Number)
	case "DATE", "TIMESTAMP", "TimeStampDTY":
		return plainColumn(row.Timestamp)
	case "TIMESTAMPTZ", "TimeStampTZ_DTY", "TimeStampeLTZ", "TimeStampLTZ_DTY":
		c := plainColumn(row.Timestamp)
		c.zoned = true
		return c
	case "RAW", "LongRaw", "VarRaw", "LongVarRaw", "OCIBlobLocator":
		return plainColumn(row.Binary)
	}
	if length, known := t.Length(); known && length > 0 {
		return columnOf(row.String, int(length), -1)
	}
	return plainColumn(row.String)
}
