//go:build unix

package main

func ofSeveralStreams() []workload {
	return []workload{{
		name: "copies", about: "Calculator in four copies", input: sales, unordered: true,
		steps: []step{
			sales.csvInput("Y"), calculate("total|MULTIPLY|amount|units|Number|0.00").with(tags("copies", "4")), write("result"),
		},
		sql: result("SELECT *, amount * units::INT AS total FROM sales"),
	}, {
		name: "by-name", about: "a file for each value of a field", input: sales,
		steps: []step{
			sales.csvInput("Y"), do("Constant", fields("name|type|nullif", "folder|String|"+outFolder+"/")),
			calculate("file|ADD|folder|channel|String"),
			write("", "id", "sold_at", "item").with(tags("fileNameInField", "Y", "fileNameField", "file")),
		},
		sql: "CREATE TEMP TABLE held AS SELECT id, sold_at, item, channel FROM sales;" + eachChannel(),
	}, {
		name: "share", about: "rows copied to Memory group by, and joined to their totals by Stream lookup", input: sales, unordered: true,
		steps: []step{
			sales.csvInput("N").named("Sales").with(tags("distribute", "N")),
			do("MemoryGroupBy", groupedBy("item"), aggregates("sold|units|SUM")).named("Totals"),
			do("StreamLookup", tags("from", "Totals"), within("lookup", list("key", "name|field", "item|item"), list("value", "name|type", "sold|Integer"))).
				after("Totals", "Sales"),
			write("result", "id", "units", "sold"),
		},
		sql: result("SELECT id, units, sum(units) OVER (PARTITION BY item) AS sold FROM sales"),
	}, {
		name: "big-lookup", about: "Stream lookup by two keys in as many rows as it looks up", input: stock, second: recounts, unordered: true,
		steps: []step{
			recounts.csvInput("N").named("New"), stock.csvInput("N").named("Old"),
			do("StreamLookup", tags("from", "New"), within("lookup", list("key", "name|field", "code|code", "site|site"),
				list("value", "name|rename|type", "held|now|Integer"))).after("New", "Old"),
			write("result", "code", "held", "now"),
		},
		sql: result("SELECT code, o.held, n.held AS now FROM stock o LEFT JOIN recounts n USING (code, site)"),
	}, {
		name: "union", about: "two sorts, Sorted merge, Unique rows that ignores case", input: stock, second: recounts,
		steps: []step{
			stock.csvInput("N"), sortBy("code|Y|N").named("Old"), recounts.csvInput("N"), sortBy("code|Y|N").named("New"),
			do("SortedMerge", fields("name|ascending", "code|Y")).after("Old", "New"),
			do("Unique", fields("name", "code")), write("result", "code"),
		},
		sql: result("FROM (SELECT code FROM stock UNION SELECT code FROM recounts) ORDER BY code"),
	}, {
		name: "ranked", about: "Sort rows by a text and a Number, both descending", input: sales,
		steps: []step{sales.csvInput("N"), sortBy("channel|N|N", "amount|N", "id|Y"), write("result", "id", "channel", "amount")},
		sql:   result("SELECT id, channel, amount FROM sales ORDER BY channel DESC, amount DESC, id"),
	}, {
		name: "lists", about: "Sort rows, Group by that concatenates, and takes the first and the least text", input: sales,
		steps: []step{
			sales.csvInput("N"), sortBy("account|Y|N"),
			do("GroupBy", groupedBy("account"), aggregates("channels|channel|CONCAT_STRING|+", "first|item|FIRST", "least|phone|MIN")),
			write("result"),
		},
		sql: result(`SELECT account, string_agg(channel, '+' ORDER BY id) AS channels, arg_min(item, id) AS first, min(phone) AS least
			FROM sales GROUP BY ALL ORDER BY account`),
	}, {
		name: "overall", about: "Group by with no keys", input: sales,
		steps: []step{
			sales.csvInput("Y"),
			do("GroupBy", aggregates("n|id|COUNT_ANY", "sold|units|SUM", "latest|sold_at|MAX", "last|item|MAX", "kinds|item|COUNT_DISTINCT")),
			write("result", "n|#", "sold|#", "latest", "last", "kinds|#"),
		},
		sql: result("SELECT count(*) AS n, sum(units) AS sold, max(sold_at) AS latest, max(item) AS last, count(DISTINCT item) AS kinds FROM sales"),
	}}
}

func eachChannel() (sql string) {
	for _, channel := range []string{"web", "shop", "phone", "partner"} {
		sql += copyTo(channel, "SELECT id, sold_at, item FROM held WHERE channel = '"+channel+"'")
	}
	return sql
}
