//go:build unix

package main

func ofManyRows() []workload {
	return []workload{{
		name: "pivot", about: "Sort rows, Row denormaliser", input: sales,
		steps: []step{
			sales.textFileInput(),
			do("SelectValues", fields("name", "account", "channel", "units")),
			sortBy("account|Y|Y"),
			do("Denormaliser", tags("key_field", "channel"), groupedBy("account"),
				fields("target_name|key_value|field_name|target_type|target_aggregation_type", "web|web|units|Integer|MAX", "shop|shop|units|Integer|MAX")),
			write("result", "account", "web|#", "shop|#"),
		},
		sql: result(`SELECT account, max(units) FILTER (channel = 'web') AS web, max(units) FILTER (channel = 'shop') AS shop
			FROM sales GROUP BY ALL ORDER BY account`),
	}, {
		name: "outer-join", about: "two sorts by text, left Merge join", input: sales, second: accounts, unordered: true,
		steps: []step{
			accounts.csvInput("N"), sortBy("code|Y|Y").named("Accounts"),
			sales.csvInput("N"), sortBy("account|Y|Y").named("Sales"),
			do("MergeJoin", tags("join_type", "LEFT OUTER", "step1", "Sales", "step2", "Accounts", "keys_1>key", "account", "keys_2>key", "code")).
				after("Sales", "Accounts"),
			write("result", "id", "sold_at", "account", "amount", "owner", "tier"),
		},
		sql: result("SELECT id, sold_at, account, amount, owner, tier FROM sales LEFT JOIN accounts ON account = code"),
	}, {
		name: "totals", about: "BigNumbers, Sort rows, Group by month", input: sales,
		steps: []step{
			sales.textFileInput(),
			convert("amount|BigNumber|0.00", "sold_at|String|yyyy-MM"),
			sortBy("sold_at|Y|Y", "channel|Y|Y"),
			do("GroupBy", groupedBy("sold_at", "channel"), aggregates("total|amount|SUM", "buyers|account|COUNT_DISTINCT")),
			write("result", "sold_at", "channel", "total|0.00", "buyers|#"),
		},
		sql: result(`SELECT strftime(sold_at, '%Y-%m') AS sold_at, channel, sum(amount) AS total, count(DISTINCT account) AS buyers
			FROM sales GROUP BY ALL ORDER BY 1, 2`),
	}, {
		name: "exact", about: "Memory group by on BigNumbers and Timestamps", input: sales, unordered: true,
		steps: []step{
			sales.csvInput("N"), convert("amount|BigNumber|0.00", "sold_at|Timestamp|yyyy-MM-dd HH:mm:ss"),
			do("MemoryGroupBy", groupedBy("account"), aggregates("total|amount|SUM", "most|amount|MAX", "latest|sold_at|MAX")), write("result"),
		},
		sql: result("SELECT account, sum(amount) AS total, max(amount) AS most, max(sold_at) AS latest FROM sales GROUP BY ALL"),
	}, {
		name: "last", about: "Sort rows by two keys, Group by the first with the last value", input: sales,
		steps: []step{
			sales.csvInput("N"), sortBy("account|Y|N", "id|Y"),
			do("GroupBy", groupedBy("account"), aggregates("last|amount|LAST", "sold|units|SUM")), write("result"),
		},
		sql: result("SELECT account, arg_max(amount, id) AS last, sum(units) AS sold FROM sales GROUP BY ALL ORDER BY account"),
	}, {
		name: "latest", about: "Sort rows by three keys, Unique rows by the first", input: sales,
		steps: []step{
			sales.csvInput("N"), sortBy("account|Y|N", "sold_at|N", "id|Y"), do("Unique", fields("name", "account")),
			write("result", "account", "id", "amount"),
		},
		sql: result("SELECT DISTINCT ON (account) account, id, amount FROM sales ORDER BY account, sold_at DESC, id"),
	}, {
		name: "inner-join", about: "two sorts, Merge join that keeps a sixth of the rows", input: sales, second: accounts, unordered: true,
		steps: []step{
			accounts.csvInput("N"), filter("tier", "=", "String", "gold"), sortBy("code|Y|N").named("Accounts"),
			sales.csvInput("N"), sortBy("account|Y|N").named("Sales"),
			do("MergeJoin", tags("join_type", "INNER", "step1", "Sales", "step2", "Accounts", "keys_1>key", "account", "keys_2>key", "code")).
				after("Sales", "Accounts"),
			write("result", "id", "sold_at", "amount", "owner"),
		},
		sql: result("SELECT id, sold_at, amount, owner FROM sales JOIN accounts ON account = code WHERE tier = 'gold'"),
	}, {
		name: "lag", about: "Sort rows, Analytic query, Add value fields changing sequence", input: sales, unordered: true,
		steps: []step{
			sales.csvInput("N"), sortBy("account|Y|Y", "id|Y"),
			do("AnalyticQuery", groupedBy("account"), aggregates("before|amount|LAG|1")),
			do("FieldsChangeSequence", tags("resultfieldName", "n"), fields("name", "account")),
			write("result", "id", "before|0.00", "n|#"),
		},
		sql: result("SELECT id, lag(amount) OVER w AS before, row_number() OVER w AS n FROM sales WINDOW w AS (PARTITION BY account ORDER BY id)"),
	}, {
		name: "running", about: "Sort rows, Group by with all rows and a cumulative sum", input: sales, unordered: true,
		steps: []step{
			sales.csvInput("N"), sortBy("item|Y|Y", "id|Y"),
			do("GroupBy", tags("all_rows", "Y"), groupedBy("item"), aggregates("so_far|units|CUM_SUM", "most|units|MAX")),
			write("result", "id", "so_far|#", "most|#"),
		},
		sql: result(`SELECT id, sum(units) OVER (PARTITION BY item ORDER BY id ROWS UNBOUNDED PRECEDING) AS so_far,
			max(units) OVER (PARTITION BY item) AS most FROM sales`),
	}, {
		name: "median", about: "Memory group by with a median and an average", input: sales, unordered: true,
		steps: []step{
			sales.csvInput("N"),
			do("MemoryGroupBy", groupedBy("channel", "paid"), aggregates("middle|amount|MEDIAN", "mean|amount|AVERAGE")),
			write("result", "channel", "paid", "middle|0.000", "mean|0.00"),
		},
		sql: result(`SELECT channel, paid, median(amount::DOUBLE)::DECIMAL(12,3) AS middle, avg(amount)::DECIMAL(12,2) AS mean FROM sales GROUP BY ALL`),
	}, {
		name: "dedupe", about: "Unique rows (HashSet), most of them distinct", input: sales, unordered: true,
		steps: []step{sales.csvInput("N"), do("UniqueRowsByHashSet", fields("name", "item", "units")), write("result", "item", "units")},
		sql:   result("SELECT DISTINCT item, units FROM sales"),
	}, {
		name: "top", about: "Sort rows, the first 100 by Sample rows", input: sales,
		steps: []step{
			sales.csvInput("N"), sortBy("amount|N", "id|Y"), do("SampleRows", tags("linesrange", "1..100")), write("result"),
		},
		sql: result("FROM sales ORDER BY amount DESC, id LIMIT 100"),
	}, {
		name: "banded", about: "Join rows with a condition on ranges", input: sales, second: bands, unordered: true,
		steps: []step{
			bands.csvInput("N").named("Bands"), sales.csvInput("N").named("Sales"),
			do("JoinRows", tags("main", "Sales"), within("compare>condition>conditions",
				list("condition", "operator|leftvalue|function|rightvalue", "-|units|>|above", "AND|units|<=|most"))).after("Sales", "Bands"),
			write("result", "id", "account", "band"),
		},
		sql: result("SELECT id, account, band FROM sales JOIN bands ON units > above AND units <= most"),
	}, {
		name: "diff", about: "two sorts by text, Merge rows", input: stock, second: recounts, unordered: true,
		steps: []step{
			stock.csvInput("N"), sortBy("code|Y|Y").named("Old"),
			recounts.csvInput("N"), sortBy("code|Y|Y").named("New"),
			do("MergeRows", tags("reference", "Old", "compare", "New", "keys>key", "code", "flag_field", "flag"),
				within("values", tags("value", "held", "value", "site"))).after("Old", "New"),
			write("result", "code", "held", "flag"),
		},
		sql: result(`SELECT code, coalesce(n.held, o.held) AS held, CASE WHEN o.held IS NULL THEN 'new' WHEN n.held IS NULL THEN 'deleted'
			WHEN o.held = n.held AND o.site = n.site THEN 'identical' ELSE 'changed' END AS flag FROM stock o FULL JOIN recounts n USING (code)`),
	}}
}
