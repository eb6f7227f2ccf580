package database

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"errors"
	"net"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

var mysqlDialect = sync.OnceValue(func() *Dialect {
	d := mysqlFamily("MySQL")
	d.emptiesByDelete = true
	return d
})

var mariadb = sync.OnceValue(func() *Dialect {
	d := mysqlFamily("MariaDB")
	d.empty = mariadbEmptying
	d.nextValue = func(name string) string { return "SELECT NEXT VALUE FOR " + name }
	return d
})

func mysqlFamily(name string) *Dialect {
	return &Dialect{
		Name: name, Family: MySQL, optionMarks: "?", AutoIncrement: true, configure: configureMySQL,
		fieldTypes: fieldTypes{
			time: "DATETIME(6)", boolean: "BOOLEAN", float: "DOUBLE", decimal: "DECIMAL", anyDecimal: "DECIMAL(65, 30)", integer: "BIGINT",
			varchar: "VARCHAR", text: "LONGTEXT", binary: "LONGBLOB", longestVarchar: 255,
		},
		syntax: syntax{backslashes: true, backticks: true}, quotes: "``",
		reserved:    sync.OnceValue(func() map[string]bool { return wordSet(mysqlWords) }),
		insertVerbs: [...]string{ReplaceDuplicates: "REPLACE", IgnoreDuplicates: "INSERT IGNORE"},
		truncate:    "TRUNCATE TABLE %s", bulk: mysqlBulk, call: mysqlCall, literals: literals{escapesInStrings: true},
		schema: mysqlSchema(), sets: mysqlSets(), lock: "LOCK TABLES %s WRITE", unlock: "UNLOCK TABLES",
		tryLock: func(schema, id string) string {
			return "SELECT GET_LOCK(CONCAT('gooseneck ', MD5(COALESCE(NULLIF(" + schema + ", ''), DATABASE(), '')), '" + id + "'), 0)"
		},
		objects: `SELECT IF(table_type = 'VIEW', 'VIEW', 'TABLE'), table_schema, table_name FROM information_schema.tables
			WHERE table_type IN ('BASE TABLE', 'VIEW', 'SYSTEM VERSIONED') AND table_schema = DATABASE()
			UNION ALL SELECT 'CATALOG', '', schema_name FROM information_schema.schemata
			UNION ALL SELECT 'PROCEDURE', routine_schema, routine_name FROM information_schema.routines
			WHERE routine_schema = DATABASE() ORDER BY 2, 3`,
	}
}

func configureMySQL(d *Definition) (dialer, error) {
	o := d.options
	o.inert(`useCursorFetch defaultFetchSize rewriteBatchedStatements useServerPrepStmts userServerPrepStmts cachePrepStmts
		prepStmtCacheSize prepStmtCacheSqlLimit tcpKeepAlive tcpNoDelay useUnicode characterEncoding characterSetResults autoReconnect
		autoReconnectForPools maxReconnects initialTimeout failOverReadOnly allowPublicKeyRetrieval allowMultiQueries allowLoadLocalInfile
		allowLocalInfile useLegacyDatetimeCode useJDBCCompliantTimezoneShift useOldAliasMetadataBehavior useLocalSessionState
		cacheServerConfiguration cacheResultSetMetadata elideSetAutoCommits maintainTimeStats dontTrackOpenResources useBulkStmts
		useInformationSchema nullCatalogMeansCurrent nullNamePatternMatchesAll maxAllowedPacket netTimeoutForStreamingResults`)
	o.inert("useStreamingResults zeroDateBehavior wait_timeout") // no Java driver has them
	if d.Dialect.Name == "MySQL" {
		o.inert("autoCommit") // only MariaDB's has it
	}
	o.choice("zeroDateTimeBehavior", "convertToNull", "CONVERT_TO_NULL")
	o.choice("transformedBitIsBoolean", "true", "false")
	config := mysql.NewConfig()
	config.User, config.Passwd, config.DBName = d.user, d.password, d.database
	config.Net, config.Addr = "tcp", net.JoinHostPort(cmp.Or(d.host, "localhost"), cmp.Or(d.port, "3306"))
	config.MultiStatements, config.ClientFoundRows, config.Logger = true, o.flag("useAffectedRows") != "true", &mysql.NopLogger{}
	config.Collation = o.take("connectionCollation")
	config.Timeout = cmp.Or(o.duration("connectTimeout", time.Millisecond), connectTimeout)
	config.ReadTimeout = o.duration("socketTimeout", time.Millisecond)
	err := errors.Join(mysqlTLS(d, config),
		config.Apply(mysql.EnableCompression(o.flag("useCompression") == "true"), mysql.TinyInt1IsBool(o.flag("tinyInt1isBit") != "false")))
	w := mysqlWire{config: config, yearIsDate: o.flag("yearIsDateType") != "false"}
	if name := o.take("connectionTimeZone", "serverTimezone"); name != "" && name != "LOCAL" && name != "SERVER" {
		zone, zoneErr := calendar.Zone(name)
		d.serverZone, err = calendar.In(zone), errors.Join(err, zoneErr)
	}
	// A reader that waits for a slow step must not be dropped, and a value that does not fit must be an error.
	setUp := "SET net_write_timeout = 86400"
	if variables := o.take("sessionVariables"); variables != "" {
		setUp += "; SET " + variables
	}
	if o.flag("jdbcCompliantTruncation") != "false" {
		setUp += "; SET sql_mode = TRIM(BOTH ',' FROM CONCAT(@@sql_mode, ',STRICT_TRANS_TABLES'))"
	}
	return dialer(func(ctx context.Context) (wire, error) { return w.dial(ctx, d, setUp) }).within(config.Timeout), err
}

func mysqlTLS(d *Definition, config *mysql.Config) error {
	o := d.options
	mode := strings.ToLower(o.choice("sslMode", "DISABLED", "disable", "PREFERRED", "REQUIRED", "trust", "VERIFY_CA", "verify-ca",
		"VERIFY_IDENTITY", "verify-full"))
	use, required, verify, trust := o.flag("useSSL"), o.flag("requireSSL"), o.flag("verifyServerCertificate"), o.flag("trustServerCertificate")
	anyHost, roots := o.flag("disableSslHostnameVerification") == "true", o.take("serverSslCert")
	asked := use == "true" || required == "true" || verify == "true" && use != "false" || roots != ""
	switch {
	case asked && strings.HasPrefix(mode, "disable"):
		return run.Unsupportedf("the option sslMode=%s contradicts another that asks for encryption", mode)
	case strings.HasPrefix(mode, "disable"), mode == "" && use == "false" && !asked:
		return nil
	case !asked && (mode == "" || mode == "preferred"):
		config.TLSConfig = "preferred"
		return nil
	}
	config.TLS = &tls.Config{ServerName: cmp.Or(d.host, "localhost"), InsecureSkipVerify: true}
	if mode == "required" || mode == "trust" || !strings.HasPrefix(mode, "verify") && (verify == "false" || trust == "true") {
		return nil
	}
	checksHost := mode == "verify_identity" || mode == "verify-full" || mode == "" && d.Dialect.Name == "MariaDB" && !anyHost
	config.TLS.VerifyConnection = func(state tls.ConnectionState) error { return d.verifyServer(state, roots, checksHost) }
	return nil
}

// verifyServer checks a certificate against the system's roots, or those in a PEM text or file.
func (d *Definition) verifyServer(state tls.ConnectionState, roots string, checksHost bool) error {
	how := x509.VerifyOptions{Intermediates: x509.NewCertPool()}
	if checksHost {
		how.DNSName = cmp.Or(d.host, "localhost")
	}
	if pem := []byte(roots); roots != "" {
		if !strings.HasPrefix(roots, "-----") {
			path, err := d.env.Files.Resolve(roots)
			if err == nil {
				pem, err = path.ReadAll(1 << 24)
			}
			if err != nil {
				return err
			}
		}
		how.Roots = x509.NewCertPool()
		how.Roots.AppendCertsFromPEM(pem)
	}
	for _, certificate := range state.PeerCertificates[1:] {
		how.Intermediates.AddCert(certificate)
	}
	_, err := state.PeerCertificates[0].Verify(how)
	return err
}

func (w *mysqlWire) column(t *sql.ColumnType) column {
	digits, scale, _ := t.DecimalSize()
	switch name := t.DatabaseTypeName(); strings.TrimPrefix(name, "UNSIGNED ") {
	case "BOOLEAN":
		return plainColumn(row.Boolean)
	case "BIT":
		c := plainColumn(row.Boolean)
		c.bits = true
		return c
	case "TINYINT":
		return integerColumn(1)
	case "SMALLINT":
		return integerColumn(2)
	case "MEDIUMINT", "INT":
		return integerColumn(4)
	case "BIGINT":
		if name != "BIGINT" {
			return columnOf(row.BigNumber, 16, 0)
		}
		return integerColumn(8)
	case "DECIMAL":
		return decimalColumn(int(digits), int(scale))
	case "FLOAT", "DOUBLE":
		return plainColumn(row.Number)
	case "DATE", "TIME":
		return plainColumn(row.Date)
	case "YEAR":
		if !w.yearIsDate {
			return integerColumn(2)
		}
		c := plainColumn(row.Date)
		c.year = true
		return c
	case "DATETIME", "TIMESTAMP":
		return columnOf(row.Timestamp, int(scale), -1)
	case "BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB", "GEOMETRY", "VECTOR":
		return plainColumn(row.Binary)
	}
	return plainColumn(row.String)
}

var lastLimit = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\bLIMIT\s+(\d+|NULL)(\s*(,|OFFSET\s)\s*(\d+|NULL))?$`)
})

func mysqlProbes(query string) []string {
	query = lastLimit().ReplaceAllString(query, "")
	return []string{query + "\nLIMIT 0", "SELECT * FROM (" + query + "\n) probe LIMIT 0"}
}

func mysqlRefuses(err error) bool {
	failure, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return false
	}
	switch failure.Number {
	case 1021, 1030, 1037, 1038, 1041, 1114, 1205, 1206, 1290, 1317, 1792, 1836, 1927, 1969, 3024:
		return false // a full disk, a lock waited for in vain, a read-only server, or a stopped statement
	}
	class := string(failure.SQLState[:2])
	return class != "08" && class != "40" && class != "70"
}
