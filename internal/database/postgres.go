package database

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

var postgres = sync.OnceValue(func() *Dialect {
	d := postgresFamily("PostgreSQL", "5432")
	d.nextValue = func(name string) string { return "SELECT nextval(" + sqlString(name) + ")" }
	d.returning = func(insert, key string) string { return insert + " RETURNING " + cmp.Or(key, "*") }
	d.bulk, d.stringPrefix = postgresBulk, "E"
	// The schema has no part in it, since the usual one may or may not be named.
	d.tryLock = func(_, id string) string { return "SELECT pg_try_advisory_lock(x'" + id + "'::bigint)::int" }
	d.schema, d.sets, d.lock, d.CanNarrow = postgresSchema(), postgresSets(), "LOCK TABLE %s IN EXCLUSIVE MODE", true
	return d
})

// Redshift has neither savepoints, sequences, RETURNING nor COPY from a client.
var redshift = sync.OnceValue(func() *Dialect {
	d := postgresFamily("Redshift", "5439")
	d.returning = func(string, string) string { return "" }
	d.bulk, d.noSavepoints, d.emptiesByDelete = redshiftBulk, true, true
	d.schema, d.lock = redshiftSchema(), "LOCK TABLE %s"
	return d
})

func postgresFamily(name, port string) *Dialect {
	return &Dialect{
		Name: name, Family: Postgres, optionMarks: "?",
		fieldTypes: fieldTypes{
			time: "TIMESTAMP", boolean: "BOOLEAN", float: "DOUBLE PRECISION", decimal: "NUMERIC", anyDecimal: "NUMERIC", integer: "BIGINT",
			varchar: "VARCHAR", text: "TEXT", binary: "BYTEA", longestVarchar: 65535,
		},
		configure: func(d *Definition) (dialer, error) { return configurePostgres(d, port) },
		syntax:    syntax{dollarQuotes: true, mark: "$"}, quotes: `""`, fold: strings.ToLower,
		reserved: sync.OnceValue(func() map[string]bool { return wordSet(postgresWords) }),
		truncate: "TRUNCATE TABLE %s", call: postgresCall, errorsAbort: true, literals: literals{escapesInStrings: true},
		objects: `SELECT CASE c.relkind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END, n.nspname, c.relname
			FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
			WHERE c.relkind IN ('r', 'p', 'v') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
			UNION ALL SELECT 'SCHEMA', nspname, nspname FROM pg_namespace WHERE nspname !~ '^pg_(toast|temp)'
			UNION ALL SELECT 'CATALOG', '', current_database()
			UNION ALL SELECT 'PROCEDURE', n.nspname, p.proname FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
			WHERE n.nspname NOT IN ('pg_catalog', 'information_schema') ORDER BY 2, 3`,
	}
}

// postgresSettings are a connection's options as pgconn takes them.
type postgresSettings struct {
	keywords, parameters map[string]string
	untypedStrings       bool // stringtype=unspecified
	forgets              bool // statements are not kept prepared, as a pooler may require
	patience             time.Duration
}

func configurePostgres(d *Definition, usualPort string) (dialer, error) {
	o := d.options
	o.inert(`reWriteBatchedInserts reWriteBatchedInsertsSize tcpKeepAlive tcpKeepAliveMinutes tcpNoDelay defaultRowFetchSize
		binaryTransfer binaryTransferEnable binaryTransferDisable preparedStatementCacheQueries preparedStatementCacheSizeMiB
		loggerLevel loggerFile logLevel logUnclosedConnections sendBufferSize receiveBufferSize assumeMinServerVersion
		cancelSignalTimeout allowEncodingChanges FILTER_SCHEMA_LIST BlockingRowsMode OpenSourceSubProtocolOverride useUnicode
		characterEncoding charSet adaptiveFetch autoReconnect`)
	o.choice("autosave", "never")
	o.choice("gssEncMode", "disable", "allow")
	o.choice("targetServerType", "any")
	s := &postgresSettings{
		untypedStrings: o.choice("stringtype", "unspecified", "varchar") == "unspecified",
		forgets:        o.take("prepareThreshold") == "0", patience: o.duration("socketTimeout", time.Second),
		parameters: map[string]string{
			"application_name": cmp.Or(o.take("ApplicationName"), "Gooseneck"), "search_path": o.take("currentSchema"),
			"options": o.take("options"), "client_encoding": "UTF8", "DateStyle": "ISO", "extra_float_digits": "2",
			"TimeZone": postgresZone(),
		},
	}
	if o.flag("readOnly") == "true" {
		s.parameters["default_transaction_read_only"] = "on"
	}
	mode, err := postgresTLSMode(d)
	timeout := cmp.Or(max(o.duration("loginTimeout", time.Second), o.duration("connectTimeout", time.Second)), connectTimeout)
	s.keywords = map[string]string{
		"host": cmp.Or(d.host, "localhost"), "port": cmp.Or(d.port, usualPort), "dbname": d.database, "user": d.user, "sslmode": mode,
		"sslrootcert": o.take("sslrootcert"), "sslcert": o.take("sslcert"), "sslkey": o.take("sslkey"), "sslpassword": o.take("sslpassword"),
	}
	for _, values := range []map[string]string{s.keywords, s.parameters} {
		maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
	}
	return dialer(func(ctx context.Context) (wire, error) { return dialPostgres(ctx, s, d.password) }).within(timeout), err
}

func postgresTLSMode(d *Definition) (string, error) {
	o := d.options
	ssl := o.flag("ssl")
	asked, refused := ssl == "true", ssl == "false"
	unverified := o.choice("sslfactory", "org.postgresql.ssl.NonValidatingFactory", "com.amazon.redshift.ssl.NonValidatingFactory") != ""
	switch mode := o.choice("sslmode", "disable", "allow", "prefer", "require", "verify-ca", "verify-full"); {
	case asked && mode == "disable":
		return "", run.Unsupportedf("the options ssl=true and sslmode=disable contradict each other")
	case asked && (mode == "allow" || mode == "prefer" || mode == "" && unverified):
		return "require", nil
	case mode != "":
		return mode, nil
	case asked:
		return "verify-full", nil
	case d.Dialect.Name == "Redshift" && !refused: // whose own driver encrypts unless it is told not to
		return "require", nil
	}
	return "prefer", nil
}

// postgresZone gives the local zone, in which the session is to read and show times. POSIX counts offsets westwards.
func postgresZone() string {
	name := calendar.Name(time.Local)
	if strings.HasPrefix(name, "GMT") {
		return strings.NewReplacer("+", "-", "-", "+").Replace(name)
	}
	if name == "Local" {
		return ""
	}
	return name
}

// The types that PostgreSQL has built in, by their numbers.
const (
	oidBool, oidBytea, oidName, oidInt8, oidInt2, oidInt4, oidText, oidOID = 16, 17, 19, 20, 21, 23, 25, 26
	oidFloat4, oidFloat8, oidChar, oidVarchar, oidNumeric, oidBit          = 700, 701, 1042, 1043, 1700, 1560
	oidDate, oidTime, oidTimestamp, oidTimestampTZ, oidTimeTZ              = 1082, 1083, 1114, 1184, 1266
)

func postgresColumn(oid uint32, modifier int) column {
	switch oid {
	case oidBool:
		return plainColumn(row.Boolean)
	case oidBit:
		if modifier == 1 {
			return plainColumn(row.Boolean)
		}
	case oidBytea:
		c := plainColumn(row.Binary)
		c.hex = true
		return c
	case oidInt2:
		return integerColumn(2)
	case oidInt4:
		return integerColumn(4)
	case oidInt8, oidOID:
		return integerColumn(8)
	case oidFloat4:
		return columnOf(row.Number, 8, 8)
	case oidFloat8:
		return plainColumn(row.Number)
	case oidNumeric:
		if modifier < 4 {
			return plainColumn(row.BigNumber)
		}
		digits, scale := (modifier-4)>>16, ((modifier-4)&0x7ff^1024)-1024
		return decimalColumn(digits-min(scale, 0), max(scale, 0))
	case oidDate, oidTime, oidTimeTZ:
		return plainColumn(row.Date)
	case oidTimestamp, oidTimestampTZ:
		if modifier < 0 {
			modifier = 6
		}
		return columnOf(row.Timestamp, modifier, -1)
	case oidChar, oidVarchar:
		return columnOf(row.String, max(modifier-4, -1), -1)
	}
	return plainColumn(row.String)
}

// postgresType gives the type of a parameter. That of a time is left to the server, as JDBC leaves it.
func postgresType(sent row.Type, untypedStrings bool) uint32 {
	if sent == row.String && untypedStrings {
		return 0
	}
	return [row.Inet + 1]uint32{
		row.Integer: oidInt8, row.Number: oidFloat8, row.BigNumber: oidNumeric, row.Boolean: oidBool, row.Binary: oidBytea,
		row.String: oidVarchar,
	}[sent]
}
