//go:build unix

package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding/charmap"
)

var (
	sales = &input{name: "sales", columns: []column{
		integer("id", serial),
		timestamp("sold_at"),
		text("account", account(func(r *dice) int { return r.IntN(r.scale/19 + 1) })), // a twentieth match no account
		text("channel", oneOf("web", "web", "shop", "shop", "phone", "partner")),
		text("item", joined(oneOf("tools", "garden", "toys", "kitchen", "office"), oneOf("/"), oneOf("small", "medium", "large"), oneOf("/"), upTo(9000))),
		integer("units", upTo(40)),
		money("amount", 200_000),
		text("phone", joined(oneOf("+44 ", "+1 ", "+49 "), oneOf("("), upTo(999), oneOf(") "), upTo(999), oneOf("-", " "), upTo(9999))),
		text("paid", oneOf("Y", "Y", "Y", "N")),
	}}
	accounts = &input{name: "accounts", share: 20, columns: []column{
		text("code", account(func(r *dice) int { return r.row - 1 })),
		text("owner", person),
		text("tier", oneOf("gold", "silver", "silver", "bronze", "bronze", "bronze")),
		integer("rebate", upTo(30)),
	}}
	people = &input{name: "people", columns: []column{
		integer("id", serial),
		text("given", given),
		text("family", joined(oneOf("", "", "", " "), family, oneOf("", "", "", "  "))),
		text("street", joined(oneOf("улица Мира ", "Οδός Ερμού ", "中山路 ", "Rua São João ", "ulica Długa ", "شارع النيل "), upTo(900))),
		text("country", oneOf("Россия", "Ελλάδα", "中国", "España", "Česko", "日本", "Việt Nam")),
		date("born"),
	}}
	tickets = &input{name: "tickets", share: 10, columns: []column{
		integer("id", serial), date("opened"), text("subject", prose(4, 12)), text("body", prose(20, 200)),
	}}
	ledger = &input{name: "ledger", european: true, columns: []column{
		integer("beleg", serial),
		{"datum", "Date", "dd.MM.yyyy", "DATE", days("02.01.2006")},
		text("firma", latin1("Müller & Söhne", "Bäckerei Schön", "Société Générale du Café", "Nordwind AG", `"Kühn; Partner"`, "Peña Hermanos")),
		integer("menge", upTo(50)),
		{"preis", "Number", "#,##0.00", "DECIMAL(12,2)", euros},
		{"versand", "Number", "#,##0.00", "DECIMAL(12,2)", euros},
	}}
	requests = &input{name: "requests", gzipped: true, share: 2, columns: []column{
		timestamp("seen"),
		text("client", joined(oneOf("10.1.", "10.2.", "192.168."), upTo(254), oneOf("."), upTo(254))),
		text("path", joined(oneOf("/api/users/", "/api/orders/", "/shop/item/"), upTo(500_000), oneOf("", "/edit", "/lines/7", "?page=2"))),
		integer("status", oneOf("200", "200", "200", "200", "304", "404", "500")),
		integer("size", upTo(90_000)),
	}}
	readings = &input{name: "readings", share: 10, perFile: 200, columns: []column{
		text("sensor", joined(oneOf("s"), upTo(500))), timestamp("taken"), money("level", 10_000),
	}}
	visits = &input{name: "visits", columns: []column{
		integer("id", serial),
		{"began", "Date", "MM/dd/yyyy hh:mm a", "VARCHAR", joined(days("01/02/2006"), clock(" 03:04 PM"))},
		{"due", "Date", "dd-MMM-yyyy", "VARCHAR", days("02-Jan-2006")},
		{"logged", "Timestamp", "yyyy-MM-dd'T'HH:mm:ss.SSS", "TIMESTAMP", joined(days(time.DateOnly), clock("T15:04:05."), digits(3))},
		{"fee", "Number", "$0.00", "VARCHAR", joined(oneOf("$"), upTo(90_000), oneOf("."), digits(2))},
		text("tags", joined(label, either(oneOf(""), joined(oneOf(";"), label), joined(oneOf(";"), label, oneOf(";"), label)))),
		text("email", joined(label, oneOf(".", "_", ""), upTo(99_999), oneOf("@"), oneOf("example.com", "example.org", "Mail.Example.NET"))),
	}}
	events = &input{name: "events", share: 2, columns: []column{
		integer("id", serial),
		text("payload", joined(oneOf(`"{""kind"":""`), label, oneOf(`"",""user"":{""id"":`), upTo(99_999), oneOf(`,""name"":""`), given,
			oneOf(`""},""ok"":true}"`, `""},""ok"":false}"`))),
	}}
	parcels = &input{name: "parcels", separator: "~|", columns: []column{
		integer("id", serial),
		text("depot", either(oneOf("", "", "NULL"), joined(oneOf("  ", ""), label, oneOf("-"), upTo(40), oneOf("   ", "")))),
		integer("pieces", either(oneOf(""), upTo(9), upTo(9))),
		text("weight", either(joined(upTo(30), oneOf("."), digits(3)), joined(upTo(9), oneOf("."), digits(1)), func(dst []byte, r *dice) []byte {
			return oneOf("n/a", "1.5", "2.25", "12", "7.125")(dst, r)
		})),
		{"scanned", "Timestamp", "yyyy-MM-dd HH:mm:ss.SSSSSS", "TIMESTAMP", joined(days(time.DateOnly), clock(" 15:04:05."), digits(6))},
		{"signed", "Boolean", "", "BOOLEAN", oneOf("true", "false")},
	}}
	punched = &input{name: "punched", columns: []column{
		text("line", joined(digits(9), oneOf("RETAIL    ", "WHOLESALE ", "STAFF     "), days("20060102"), oneOf("0000", "0001"), digits(5), oneOf("EUR", "GBP"))),
	}}
	bands = &input{name: "bands", fixedRows: 8, columns: []column{
		integer("band", serial),
		integer("above", func(dst []byte, r *dice) []byte { return strconv.AppendInt(dst, int64(5*r.row-5), 10) }),
		integer("most", func(dst []byte, r *dice) []byte { return strconv.AppendInt(dst, int64(5*r.row), 10) }),
	}}
	stock    = &input{name: "stock", share: 2, columns: stockColumns}
	recounts = &input{name: "recounts", share: 2, columns: stockColumns}

	survey = &input{name: "survey", share: 20, columns: many(200, func(value generator) generator { return value })}
	claims = &input{name: "claims", share: 2, columns: many(40, rarely)}
)

// Two inputs of these share about half of their codes.
var stockColumns = []column{
	text("code", account(func(r *dice) int { return 2*r.row + r.IntN(2) })), integer("held", upTo(3)), text("site", oneOf("north", "south")),
}

// many gives an id and columns of each type in turn: c1 is a Number, c2 a Date, c3 a String, c4 an Integer.
func many(n int, change func(generator) generator) []column {
	columns := []column{integer("id", serial)}
	for k := 1; k < n; k++ {
		name := fmt.Sprint("c", k)
		c := []column{integer(name, upTo(1000)), money(name, 100_000), date(name), text(name, oneOf("yes", "no", "often", "never", "not asked"))}[k%4]
		c.value = change(c.value)
		columns = append(columns, c)
	}
	return columns
}

func text(name string, value generator) column { return column{name, "String", "", "VARCHAR", value} }

func integer(name string, value generator) column {
	return column{name, "Integer", "#", "BIGINT", value}
}

func date(name string) column { return column{name, "Date", "yyyy-MM-dd", "DATE", days(time.DateOnly)} }

func timestamp(name string) column {
	return column{name, "Date", "yyyy-MM-dd HH:mm:ss", "TIMESTAMP", joined(days(time.DateOnly), clock(" 15:04:05"))}
}

func money(name string, cents int) column {
	return column{name, "Number", "0.00", "DECIMAL(12,2)", joined(upTo(cents/100), oneOf("."), digits(2))}
}

var (
	given  = oneOf("Дмитрий", "Наталья", "Γιώργος", "Ελένη", "José", "Zoë", "Łukasz", "美咲", "Nguyễn", "Åsa", "Jiří", "محمد")
	family = joined(oneOf("Кузнец", "Смирн", "Παπαδ", "Núñ", "Dvoř", "田中", "Öst", "Wiśn", "élo"), syllable, syllable, syllable)
	person = joined(given, oneOf(" "), family)

	label    = oneOf("new", "Return", "mobile", "promo", "VIP", "late", "gift", "trade", "Trial", "staff")
	syllable = oneOf("ов", "ин", "ская", "ez", "ák", "ié", "berg", "ło", "λη", "ρά", "山", "an", "ić", "sen", "ü", "ny")
	euros    = joined(either(upTo(999), joined(upTo(99), oneOf("."), digits(3))), oneOf(","), digits(2))
)

func serial(dst []byte, r *dice) []byte { return strconv.AppendInt(dst, int64(r.row), 10) }

func upTo(n int) generator {
	return func(dst []byte, r *dice) []byte { return strconv.AppendInt(dst, int64(1+r.IntN(n)), 10) }
}

func digits(n int) generator {
	return func(dst []byte, r *dice) []byte {
		for range n {
			dst = append(dst, byte('0'+r.IntN(10)))
		}
		return dst
	}
}

// account spells a number so that the codes are not in order.
func account(number func(*dice) int) generator {
	return func(dst []byte, r *dice) []byte {
		return strconv.AppendUint(append(dst, "ACC-"...), uint64(uint32(number(r))*2654435761), 16) //nolint:gosec // it may wrap
	}
}

func oneOf(values ...string) generator {
	return func(dst []byte, r *dice) []byte { return append(dst, values[r.IntN(len(values))]...) }
}

func texts(n int, spell func(int) string) generator {
	values := make([]string, n)
	for k := range values {
		values[k] = spell(k)
	}
	return oneOf(values...)
}

func days(layout string) generator {
	return texts(3000, func(n int) string { return time.Date(2016, 1, 1+n, 0, 0, 0, 0, time.UTC).Format(layout) })
}

func clock(layout string) generator {
	return texts(86_400, func(n int) string { return time.Unix(int64(n), 0).UTC().Format(layout) })
}

func latin1(values ...string) generator {
	return texts(len(values), func(n int) string {
		encoded, _ := charmap.ISO8859_1.NewEncoder().String(values[n]) // a wrong one would be empty for both programs
		return encoded
	})
}

func joined(parts ...generator) generator {
	return func(dst []byte, r *dice) []byte {
		for _, part := range parts {
			dst = part(dst, r)
		}
		return dst
	}
}

func either(values ...generator) generator {
	return func(dst []byte, r *dice) []byte { return values[r.IntN(len(values))](dst, r) }
}

// rarely leaves nine values in ten null.
func rarely(value generator) generator {
	return func(dst []byte, r *dice) []byte {
		if r.IntN(10) > 0 {
			return dst
		}
		return value(dst, r)
	}
}

// prose gives an enclosed text with separators, doubled enclosures and line breaks in it.
func prose(fewest, most int) generator {
	words := strings.Fields(`the the the a and and of to to in is it was not we you my again, however, please printer invoice
		password screen order delivery refund broken slow urgent yesterday. thanks. error customer account update cannot since
		after before working restart called waiting naïve ""later""`)
	word := oneOf(append(words, "help.\n")...)
	return func(dst []byte, r *dice) []byte {
		dst = append(dst, `"Re:`...)
		for range fewest + r.IntN(most-fewest) {
			dst = word(append(dst, ' '), r)
		}
		return append(dst, '"')
	}
}
