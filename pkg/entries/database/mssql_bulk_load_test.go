package database

import (
	"testing"

	"github.com/gooseneck/gooseneck/internal/dbtest"
)

func TestBulkInsertStatement(t *testing.T) {
	db := (&dbtest.DB{Engine: "MSSQLNATIVE", Host: "localhost"}).Conn(t).Definition // which never connects
	for want, e := range map[string]MSSQLBulkLoad{
		"DATAFILETYPE = 'native', CODEPAGE = 'RAW'": {FileType: "native", Separator: ",", CodePage: "RAW"},
		`DATAFILETYPE = 'widechar', FIELDTERMINATOR = '''', ROWTERMINATOR = '\n', FIRSTROW = 2, LASTROW = 9, CODEPAGE = '65001', ` +
			`FORMATFILE = 'f.fmt', FIRE_TRIGGERS, KEEPNULLS, KEEPIDENTITY, CHECK_CONSTRAINTS, TABLOCK, ORDER (id, [a b] DESC), ` +
			`ERRORFILE = 'e''s', MAXERRORS = 3, BATCHSIZE = 4, ROWS_PER_BATCH = 5`: {
			FileType: "widechar", Separator: "'", LineEnd: `\n`, FirstRow: 2, LastRow: 9, CodePage: "Specific", Specific: "65001",
			FormatFile: "f.fmt", FireTriggers: true, KeepNulls: true, KeepIdentity: true, Constraints: true, LockTable: true,
			SortedBy: "id, a b", Direction: "Desc", ErrorFile: "e's", MaxErrors: 3, BatchSize: 4, RowsPerBatch: 5,
		},
	} {
		want = "BULK INSERT pets FROM '/in/it''s' WITH (" + want + ")"
		if got := e.statement(db, "pets", "/in/it's"); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
