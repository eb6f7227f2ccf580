package database

// The words that are quoted when they are names. On PostgreSQL quoting keeps a name's case, so its list also has the key
// words that the server does not reserve and Kettle quotes.
const (
	postgresWords = `
		abort abs absolute access action add admin after aggregate alias all also alter always analyse analyze and any array
		as asc asensitive assertion assignment asymmetric at atomic attribute attributes authorization avg backward before
		begin between bigint binary bit bit_length blob boolean both breadth by cache call called cardinality cascade
		cascaded case cast catalog catalog_name ceil ceiling chain char char_length character character_length
		characteristics check checkpoint class class_origin clob close cluster coalesce collate collation column column_name
		comment commit committed completion concurrently condition connection constraint constraint_catalog constraint_name
		constraint_schema constraints constructor contains continue conversion convert copy corr count create cross csv cube
		cume_dist current current_catalog current_date current_role current_schema current_time current_timestamp
		current_user cursor cursor_name cycle data database date day deallocate dec decimal declare default defaults
		deferrable deferred definer degree delete delimiter delimiters dense_rank depth desc describe destroy deterministic
		diagnostics dictionary disable dispatch distinct do domain double drop dynamic each element else enable encoding
		encrypted end equals escape every except exception exclude excluding exclusive execute exists exp explain external
		extract false fetch filter final first float floor following for force foreign forward found free freeze from full
		function fusion general generated get global goto grant granted greatest group grouping handler having header
		hierarchy hold host hour identity ignore ilike immediate immutable implicit in including increment index indicator
		infix inherit inherits initialize initially inner inout input insensitive insert instance instead int integer
		intersect intersection interval into invoker is isnull isolation iterate join key language large last lateral
		leading least left length less level like limit listen ln load local localtime localtimestamp location locator lock
		lower map match matched max maxvalue member merge message_text method min minute minvalue mod mode modifies modify
		module month more move multiset mumps name names national natural nchar new next no none normalize normalized not
		nothing notify notnull nowait null nullable nullif nulls number numeric object octet_length of off offset oids old
		on only open operation operator option options or order ordinality others out outer output over overlaps overlay
		overriding owner pad parameter parameters partial partition password path percent_rank percentile_cont
		percentile_disc placing position postfix power preceding precision prefix preorder prepare prepared preserve primary
		prior privileges procedural procedure public quote range rank read reads real recheck recursive ref references
		referencing reindex relative release rename repeatable replace reset restart restrict result return returned_length
		returned_sqlstate returning returns revoke right role rollback rollup routine row row_count row_number rows rule
		savepoint scale schema schema_name scope scope_name scroll search second section security select self sensitive
		sequence serializable session session_user set setof sets share show similar simple size smallint some source space
		specific sql sqlexception sqlstate sqlwarning sqrt stable start state statement static statistics stddev_pop
		stddev_samp stdin stdout storage strict structure style subclass_origin substring sum symmetric sysid system
		system_user table table_name tablesample tablespace temp template temporary terminate than then ties time timestamp
		timezone_hour timezone_minute to trailing transaction transform translation treat trigger trim true truncate trusted
		type uescape unbounded uncommitted under unencrypted union unique unknown unlisten until update upper usage user
		using vacuum valid validator value values var_pop var_samp varchar variable variadic varying verbose view volatile
		when whenever where window with within without work write year zone`
	mysqlWords = `
		accessible add all alter analyze and as asc asensitive before between bigint binary blob both by call cascade case
		change char character check collate column condition constraint continue convert create cross cube cume_dist
		current_date current_role current_time current_timestamp current_user cursor databases day_hour day_microsecond
		day_minute day_second dec decimal declare default delayed delete delete_domain_id dense_rank desc describe
		deterministic distinct distinctrow div do_domain_ids double drop dual each else elseif empty enclosed escaped except
		exists exit explain false fetch first_value float float4 float8 for force foreign from fulltext function generated
		get grant group grouping groups having high_priority hour_microsecond hour_minute hour_second if ignore
		ignore_domain_ids in index infile inner inout insensitive insert int int1 int2 int3 int4 int8 integer intersect
		interval into is iterate join json_table key keys kill lag last_value lateral lead leading leave left like limit
		linear lines load localtime localtimestamp lock long longblob longtext loop low_priority master_demote_to_replica
		master_demote_to_slave master_ssl_verify_server_cert match maxvalue mediumblob mediumint mediumtext middleint
		minute_microsecond minute_second mod modifies natural no_write_to_binlog not nth_value ntile null numeric of offset
		on optimize optimizer_costs optionally or order out outer outfile over page_checksum parse_vcol_expr partition
		percent_rank portion precision primary procedure purge range rank read read_write reads real recursive ref_system_id
		references regexp release rename repeat replace require resignal restrict return returning revoke right rlike row
		row_number rows schemas second_microsecond select sensitive separator set show signal smallint spatial specific sql
		sql_big_result sql_calc_found_rows sql_small_result sqlexception sqlstate sqlwarning ssl starting stats_auto_recalc
		stats_persistent stats_sample_pages stored straight_join system table terminated then tinyblob tinyint tinytext to
		trailing trigger true undo union unique unlock unsigned update usage use using utc_date utc_time utc_timestamp
		values varbinary varchar varcharacter varying virtual when where while window with write xor year_month zerofill`
	sqliteWords = `
		add all alter and as autoincrement between case cast check collate commit constraint create cross current_date
		current_time current_timestamp default deferrable delete distinct drop else escape except exists foreign from full
		group having in index indexed inner insert intersect into is isnull join left limit natural not nothing notnull null
		on or order outer primary raise references returning right select set table then to transaction union unique update
		using values when where`
	sqlServerWords = `
		add all alter and any as asc authorization backup begin between break browse bulk by cascade case check checkpoint
		close clustered coalesce collate column commit compute constraint contains containstable continue convert create
		cross current current_date current_time current_timestamp current_user cursor database dbcc deallocate declare
		default delete deny desc disk distinct distributed double drop dump else end errlvl escape except exec execute
		exists exit external fetch file fillfactor for foreign freetext from full function goto grant group having holdlock
		identity identitycol if in index inner insert intersect into is join key kill left like lineno load merge national
		nocheck nonclustered not null nullif of off offsets on open option or order outer over percent pivot plan precision
		primary print proc procedure public raiserror read readtext reconfigure references replication restore restrict
		return revert revoke right rollback rowcount rowguidcol rule save schema select session_user set setuser shutdown
		some statistics system_user table tablesample textsize then to top tran transaction trigger truncate union unique
		unpivot update updatetext use user values varying view waitfor when where while with writetext`
	oracleWords = `
		access add all alter and any as asc audit between by char check cluster column comment compress connect create
		current date decimal default delete desc distinct drop else exclusive exists file float for from grant group having
		identified immediate in increment index initial insert integer intersect into is level like lock long maxextents
		minus mlslabel mode modify noaudit nocompress not nowait null number of offline on online option or order pctfree
		prior privileges public raw rename resource revoke row rowid rownum rows select session set share size smallint
		start successful synonym sysdate table then to trigger uid union unique update user validate values varchar varchar2
		view whenever where with`
)
