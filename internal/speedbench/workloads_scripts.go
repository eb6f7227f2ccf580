//go:build unix

package main

// javaScript gives a step with a start script, which may be empty, and results as "name|type".
func javaScript(start, script string, results ...string) step {
	tab := func(role, text string) string {
		return within("jsScript", tags("jsScript_type", role, "jsScript_name", "Tab "+role, "jsScript_script", text))
	}
	return do("ScriptValueMod", tags("compatible", "N"), within("jsScripts", tab("0", script), tab("1", start)), fields("name|type", results...))
}

func ofScripts() []workload {
	return []workload{{
		name: "java", about: "Java filter, Java expressions on texts", input: sales,
		steps: []step{
			sales.csvInput("N"),
			do("JavaFilter", tags("condition", `!channel.equals("partner") && units > 3`)),
			do("Janino", list("formula", "field_name|formula_string|value_type", `range|item.substring(0, item.indexOf("/")).toUpperCase()|String`,
				`note|phone.startsWith("+44") ? "home " + units : phone.replace(" ", "")|String`)),
			write("result", "id", "range", "note"),
		},
		sql: result(`SELECT id, upper(split_part(item, '/', 1)) AS range,
			CASE WHEN starts_with(phone, '+44') THEN 'home ' || units ELSE replace(phone, ' ', '') END AS note
			FROM sales WHERE channel <> 'partner' AND units > 3`),
	}, {
		name: "javascript", about: "JavaScript with split, a regular expression and dates", input: sales,
		steps: []step{
			sales.csvInput("N"),
			javaScript("", `var parts = item.split("/");
				var title = parts[1].charAt(0).toUpperCase() + parts[1].substring(1) + " " + parts[0];
				var number = phone.replace(/\D/g, "");
				var month = date2str(sold_at, "yyyy-MM");
				var model = lpad(parts[2], "0", 5);
				var age = 2030 - year(sold_at);`, "title|String", "number|String", "month|String", "model|String", "age|Integer"),
			write("result", "id", "title", "number", "month", "model", "age|#"),
		},
		sql: result(`SELECT id, upper(p[2][1]) || p[2][2:] || ' ' || p[1] AS title, regexp_replace(phone, '\D', '', 'g') AS number,
			strftime(sold_at, '%Y-%m') AS month, lpad(p[3], 5, '0') AS model, 2030 - year(sold_at) AS age
			FROM (SELECT *, string_split(item, '/') AS p FROM sales)`),
	}, {
		name: "put-rows", about: "JavaScript that sends three rows for each", input: sales,
		steps: []step{
			sales.csvInput("N"),
			javaScript("", `var parts = item.split("/");
				for (var i = 0; i < parts.length; i++) {
					var copy = createRowCopy(getOutputRowMeta().size());
					var next = getInputRowMeta().size();
					copy[next++] = parts[i];
					copy[next++] = i + 1;
					putRow(copy);
				}
				trans_Status = SKIP_TRANSFORMATION;`, "part|String", "place|Integer"),
			write("result", "id", "account", "part", "place|#"),
		},
		sql: result(`SELECT id, account, unnest(p) AS part, generate_subscripts(p, 1) AS place FROM (SELECT *, string_split(item, '/') AS p FROM sales)`),
	}, {
		name: "start-script", about: "JavaScript with a table and a function from its start script", input: sales,
		steps: []step{
			sales.csvInput("N"),
			javaScript(`var teams = {web: "online", shop: "retail", phone: "remote"};
				function twoDigits(n) { return n < 10 ? "0" + n : "" + n; }`,
				`var team = (teams[channel] || "other") + "-" + twoDigits(units);`, "team|String"),
			write("result", "id", "team"),
		},
		sql: result(`SELECT id, CASE channel WHEN 'web' THEN 'online' WHEN 'shop' THEN 'retail' WHEN 'phone' THEN 'remote' ELSE 'other' END
			|| '-' || lpad(units::VARCHAR, 2, '0') AS team FROM sales`),
	}, {
		name: "letters", about: "JavaScript that loops over characters", input: sales,
		steps: []step{
			sales.csvInput("N"),
			javaScript("", `var digits = "";
				for (var i = 0; i < phone.length; i++) {
					var c = phone.charAt(i);
					if (c >= "0" && c <= "9") digits += c;
				}`, "digits|String"),
			write("result", "id", "digits"),
		},
		sql: result(`SELECT id, regexp_replace(phone, '\D', '', 'g') AS digits FROM sales`),
	}, {
		name: "java-dates", about: "JavaScript with Java's Calendar and SimpleDateFormat", input: sales,
		steps: []step{
			sales.csvInput("N"),
			javaScript("", `var calendar = java.util.Calendar.getInstance();
				calendar.setTime(sold_at);
				calendar.add(java.util.Calendar.MONTH, units);
				var ends = new java.text.SimpleDateFormat("dd/MM/yyyy").format(calendar.getTime());`, "ends|String"),
			write("result", "id", "ends"),
		},
		sql: result(`SELECT id, strftime(sold_at + to_months(units::INT), '%d/%m/%Y') AS ends FROM sales`),
	}, {
		name: "java-class", about: "User defined Java class", input: sales,
		steps: []step{
			sales.csvInput("N"),
			do("UserDefinedJavaClass", within("definitions>definition", tags("class_type", "TRANSFORM_CLASS", "class_name", "Processor", "class_source", `
				public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
					Object[] r = getRow();
					if (r == null) {
						setOutputDone();
						return false;
					}
					r = createOutputRow(r, data.outputRowMeta.size());
					String item = get(Fields.In, "item").getString(r);
					long units = get(Fields.In, "units").getInteger(r);
					get(Fields.Out, "label").setValue(r, item.substring(0, item.indexOf("/")).toUpperCase() + " x" + units);
					putRow(data.outputRowMeta, r);
					return true;
				}`)), tags("clear_result_fields", "N"), fields("field_name|field_type", "label|String")),
			write("result", "id", "label"),
		},
		sql: result(`SELECT id, upper(split_part(item, '/', 1)) || ' x' || units AS label FROM sales`),
	}, {
		name: "quotient", about: "Calculator that divides BigNumbers", input: sales,
		steps: []step{
			sales.csvInput("N"),
			convert("amount|BigNumber|0.00"),
			do("Constant", fields("name|type|format|nullif", "rate|BigNumber|0.00|1.19")),
			calculate("net|DIVIDE|amount|rate|BigNumber"),
			write("result", "id", "net|0.00"),
		},
		sql: result("SELECT id, (amount / 1.19)::DECIMAL(18, 2) AS net FROM sales"),
	}}
}
