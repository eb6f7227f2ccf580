package database_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"pgregory.net/rapid"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/dbtest"
	_ "github.com/gooseneck/gooseneck/internal/seeded"
	"github.com/gooseneck/gooseneck/pkg/row"
)

// The bulk path has to store just what single inserts store, in its binary form and, with a float4, as text.
func TestCopyAgreesWithInserts(t *testing.T) {
	db := dbtest.New(t, dbtest.PostgreSQL)
	conn := db.Conn(t)
	defer conn.Hangup()
	var fields row.Fields
	for n, kind := range []row.Type{row.Integer, row.Number, row.BigNumber, row.Timestamp, row.Timestamp, row.Timestamp, row.String, row.Binary, row.Number} {
		fields = append(fields, row.NewField(fmt.Sprintf("c%d", n), kind))
		fields[n].Zone = "Asia/Kolkata"
	}
	for _, last := range []string{"float8", "float4"} {
		db.Reset(t, `CREATE TABLE a (c0 numeric, c1 numeric, c2 numeric, c3 date, c4 timestamp, c5 timestamptz, c6 text, c7 bytea, c8 `+last+`);
			CREATE TABLE b (LIKE a)`)
		loader, err := conn.NewLoader(t.Context(), "a", fields.Names(), fields, database.Stop)
		if err != nil {
			t.Fatal(err)
		}
		insert := conn.PrepareInsert("b", fields.Names(), fields, false, "")
		rapid.Check(t, func(r *rapid.T) {
			rows := row.NewBatchBuilder(fields)
			for range 4 {
				n, power := rapid.Int64().Draw(r, "n"), rapid.IntRange(-30, 30).Draw(r, "power")
				moment := row.Value{Int: rapid.Int64Range(-11e12, 2e14).Draw(r, "millis"), Nanos: 1000 * rapid.Int32Range(0, 999).Draw(r, "micros"), Valid: true}
				text := row.Text(rapid.StringOf(rapid.RuneFrom([]rune("a\\\t\n\r.Né"))).Draw(r, "text"))
				rows.Append(row.Int(n), row.Float(float64(n)*math.Pow10(power)), row.Decimal(apd.New(n/2, int32(power))), moment, moment, moment,
					text, text, row.Float(float64(n%1000)/8))
			}
			b := rows.Batch()
			if _, err := loader.Insert(t.Context(), []database.Load{loader.Format(b)}); err != nil {
				r.Fatal(err)
			}
			if _, err := conn.Exec(t.Context(), insert.Calls(b), database.Stop); err != nil {
				r.Fatal(err)
			}
		})
		if err := conn.Commit(t.Context()); err != nil {
			t.Fatal(err)
		}
		db.Want(t, "(SELECT a::text FROM a EXCEPT ALL SELECT b::text FROM b) UNION ALL (SELECT b::text FROM b EXCEPT ALL SELECT a::text FROM a) LIMIT 4", "")
		db.Want(t, "SELECT count(*) >= 4 FROM a", "Y")
	}
}
