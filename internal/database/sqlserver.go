package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/golang-sql/civil"
	mssql "github.com/microsoft/go-mssqldb"

	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
)

var sqlServer = sync.OnceValue(func() *Dialect {
	return &Dialect{
		Name: "SQL Server", Family: SQLServer, optionMarks: ";", AutoIncrement: true, configure: configureSQLServer,
		fieldTypes: fieldTypes{
			time: "DATETIME2", boolean: "BIT", float: "FLOAT(53)", decimal: "DECIMAL", anyDecimal: "DECIMAL(38, 10)", integer: "BIGINT",
			varchar: "NVARCHAR", text: "NVARCHAR(MAX)", binary: "VARBINARY(MAX)", longestVarchar: 4000,
		},
		syntax: syntax{brackets: true, hashInNames: true, mark: "@p"}, quotes: "[]",
		reserved:  sync.OnceValue(func() map[string]bool { return wordSet(sqlServerWords) }),
		truncate:  "TRUNCATE TABLE %s",
		nextValue: func(name string) string { return "SELECT NEXT VALUE FOR " + name },
		returning: func(insert, _ string) string { return insert + "; SELECT CAST(SCOPE_IDENTITY() AS BIGINT)" },
		bulk:      sqlServerBulk, call: sqlServerCall,
		schema: sqlServerSchema(), lock: "SELECT TOP 1 1 FROM %s WITH (TABLOCKX, HOLDLOCK)",
		objects: `SELECT CASE type WHEN 'U' THEN 'TABLE' WHEN 'V' THEN 'VIEW' WHEN 'SN' THEN 'SYNONYM' ELSE 'PROCEDURE' END,
			SCHEMA_NAME(schema_id), name FROM sys.objects WHERE type IN ('U', 'V', 'SN', 'P') AND is_ms_shipped = 0
			UNION ALL SELECT 'SCHEMA', name, name FROM sys.schemas
			UNION ALL SELECT 'CATALOG', '', name COLLATE DATABASE_DEFAULT FROM sys.databases ORDER BY 2, 3`,
	}
})

// sqlServerURL gives the address as the driver takes it, from the options of Microsoft's JDBC driver or of jTDS.
func sqlServerURL(d *Definition) (*url.URL, error) {
	o := d.options
	o.inert(`useCursors useLOBs selectMethod responseBuffering sendStringParametersAsUnicode sendTimeAsDatetime prepareSQL charset
		socketKeepAlive tcpNoDelay lastUpdateCount bufferMaxMemory useBulkCopyForBatchInsert useNTLMv2 batchSize maxStatements
		disableStatementPooling statementPoolingCacheSize`)
	o.inert("IDENTITY_INSERT") // a statement of the server's, which no Java driver takes for an option
	o.choice("authenticationScheme", "NTLM")
	o.choice("authentication", "SqlPassword", "NotSpecified")
	o.choice("socketTimeout", "0")
	host, instance, _ := strings.Cut(cmp.Or(o.take("serverName"), d.host, "localhost"), `\`)
	instance = cmp.Or(o.take("instance", "instanceName"), instance)
	if port := cmp.Or(o.take("portNumber", "port"), d.port); port != "" && (instance == "" || port != "1433") {
		host, instance = net.JoinHostPort(host, port), ""
	}
	user := d.user
	if domain := o.take("domain"); domain != "" {
		user = domain + `\` + user
	}
	if o.flag("integratedSecurity") == "true" && !strings.Contains(user, `\`) {
		user = "" // the driver then signs in as the Windows user
	}
	query := url.Values{"app name": {cmp.Or(o.take("applicationName", "appName"), "Gooseneck")}, "disableretry": {"true"}}
	for name, value := range map[string]string{
		"database": cmp.Or(o.take("databaseName", "database"), d.database), "applicationintent": o.take("applicationIntent"),
		"hostnameincertificate": o.take("hostNameInCertificate"), "packet size": o.take("packetSize"),
		"workstation id": o.take("workstationID", "wsid"), "multisubnetfailover": o.flag("multiSubnetFailover"),
		"trustservercertificate": o.flag("trustServerCertificate"), "failoverpartner": o.take("failoverPartner"),
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	encrypt, ssl := o.choice("encrypt", "true", "false", "strict"), o.choice("ssl", "off", "request", "require", "authenticate")
	switch {
	case encrypt == "false" && ssl != "" && ssl != "off":
		return nil, run.Unsupportedf("the options encrypt=false and ssl=%s contradict each other", ssl)
	case encrypt == "true" || encrypt == "strict" || ssl == "authenticate":
		query.Set("encrypt", cmp.Or(encrypt, "true"))
	case ssl == "request" || ssl == "require":
		query.Set("encrypt", "true")
		query.Set("trustservercertificate", "true")
	}
	address := &url.URL{Scheme: "sqlserver", Host: host, Path: instance, RawQuery: query.Encode()}
	if user != "" {
		address.User = url.UserPassword(user, d.password)
	}
	return address, nil
}

func configureSQLServer(d *Definition) (dialer, error) {
	timeout := cmp.Or(d.options.duration("loginTimeout", time.Second), connectTimeout)
	address, err := sqlServerURL(d)
	own := sqlDriver{
		column: sqlServerColumn, argument: sqlServerArgument, null: typedNull, stillOpen: "SELECT XACT_STATE()",
		probes: sqlServerProbes,
		refuses: func(err error) bool {
			failure, ok := errors.AsType[mssql.Error](err)
			return ok && failure.Class <= 16 && failure.Number != 1205 && failure.Number != 1222
		},
	}
	return own.dialer(d, timeout, func() (*sql.DB, error) {
		connector, err := mssql.NewConnector(address.String())
		if err != nil {
			return nil, errors.New("its server, port or an option is malformed")
		}
		return sql.OpenDB(connector), nil
	}), err
}

// sqlServerProbes runs the query in a scope of its own, which ends FMTONLY whatever happens.
func sqlServerProbes(query string) []string {
	if strings.Contains(query, "@p1") { // the driver gives a statement with parameters its own scope
		return []string{"SET FMTONLY ON; " + query}
	}
	return []string{"EXEC sp_executesql N" + sqlString("SET FMTONLY ON; "+query)}
}

func sqlServerArgument(p *param, v *row.Vector, i int) (any, error) {
	switch p.sent {
	case row.Date:
		return civil.DateOf(p.time(v, i)), nil
	case row.Timestamp:
		return civil.DateTimeOf(p.time(v, i)), nil
	}
	return plainArgument(p, v, i), nil
}

func sqlServerColumn(t *sql.ColumnType) column {
	digits, scale, _ := t.DecimalSize()
	length, _ := t.Length()
	c := plainColumn(row.String)
	switch t.DatabaseTypeName() {
	case "BIT":
		return plainColumn(row.Boolean)
	case "TINYINT", "SMALLINT":
		return integerColumn(2)
	case "INT":
		return integerColumn(4)
	case "BIGINT":
		return integerColumn(8)
	case "DECIMAL":
		return decimalColumn(int(digits), int(scale))
	case "MONEY":
		return decimalColumn(19, 4)
	case "SMALLMONEY":
		return decimalColumn(10, 4)
	case "REAL", "FLOAT":
		return plainColumn(row.Number)
	case "DATE":
		return plainColumn(row.Date)
	case "TIME":
		c = plainColumn(row.Date)
		c.clockOnly = true
	case "DATETIME", "SMALLDATETIME", "DATETIME2":
		return columnOf(row.Timestamp, int(scale), -1)
	case "DATETIMEOFFSET":
		c = columnOf(row.Timestamp, int(scale), -1)
		c.zoned = true
	case "BINARY", "VARBINARY", "IMAGE":
		return plainColumn(row.Binary)
	case "UNIQUEIDENTIFIER":
		c.Length, c.guid = 36, true
	case "CHAR", "VARCHAR", "NCHAR", "NVARCHAR":
		if length <= 8000 {
			c.Length = int(length)
		}
	}
	return c
}

// bulkTargets lists the columns, with their types, of a table that has no trigger.
const bulkTargets = `SELECT c.name, TYPE_NAME(c.system_type_id) FROM sys.columns c JOIN sys.tables t ON t.object_id = c.object_id
	WHERE t.object_id = OBJECT_ID(?) AND c.is_identity = 0 AND c.is_computed = 0
	AND NOT EXISTS (SELECT 1 FROM sys.triggers WHERE parent_id = t.object_id AND is_disabled = 0)`

// sqlServerBulk uses bulk copy where the driver converts nothing, and else statements of many rows.
func sqlServerBulk(ctx context.Context, l *Loader) (*bulkPath, error) {
	c := l.conn
	targets, err := c.Texts(ctx, bulkTargets, l.table)
	if err != nil || len(targets) == 0 || l.on == Skip {
		return nil, err
	}
	exact := map[row.Type]string{
		row.Integer: "bigint", row.Number: "float", row.String: "nvarchar", row.Boolean: "bit", row.Binary: "varbinary",
	}
	names := make([]string, len(l.columns))
	for n, name := range l.columns {
		at := slices.IndexFunc(targets, func(t []string) bool { return strings.EqualFold(t[0], c.Dialect.stored(name)) })
		if at < 0 || targets[at][1] != exact[l.insert.params[n].sent] {
			return &bulkPath{final: true, load: func(ctx context.Context, parts []Load) error { return l.insertMany(ctx, parts, 2000) }}, nil
		}
		names[n] = targets[at][0]
	}
	copyIn := mssql.CopyIn(l.table, mssql.BulkOptions{CheckConstraints: true, KeepNulls: true}, names...)
	return &bulkPath{final: true, load: func(ctx context.Context, parts []Load) error {
		w := c.wire.(*sqlWire)
		prepared, err := w.conn.PrepareContext(ctx, copyIn)
		if err != nil {
			return err
		}
		defer prepared.Close()
		args := make([]any, len(names))
		for _, part := range parts {
			for i := range part.Len {
				for n, v := range part.Columns {
					if args[n] = nil; !l.insert.params[n].isNull(v, i) {
						args[n] = plainArgument(&l.insert.params[n], v, i)
					}
				}
				if _, err := prepared.ExecContext(ctx, args...); err != nil {
					return err
				}
			}
		}
		_, err = prepared.ExecContext(ctx)
		return err
	}}, nil
}
