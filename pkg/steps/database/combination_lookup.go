package database

import (
	"net/netip"
	"slices"
	"time"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// CombinationLookup adds the technical key of each row's combination of values, and inserts those that are new.
type CombinationLookup struct {
	Connection string `kettle:"connection" inject:"CONNECTIONNAME"`                            // the connection
	Schema     string `kettle:"schema,vars" inject:"SCHEMA_NAME"`                              // the table's schema
	Table      string `kettle:"table,vars" inject:"TABLE_NAME"`                                // the table
	Commit     int    `kettle:"commit" inject:"COMMIT_SIZE"`                                   // inserts in each commit; 0 commits each
	CacheSize  int    `kettle:"cache_size" inject:"CACHE_SIZE"`                                // combinations to keep; 0 for as many as memory allows, -1 for none
	Lowest     bool   `kettle:"preloadCache" inject:"PRELOAD_CACHE"`                           // give the lowest key of a combination that is there twice
	Replace    bool   `kettle:"replace" inject:"REPLACE_FIELDS"`                               // drop the fields of the combination
	Hashed     bool   `kettle:"crc" inject:"USE_HASH"`                                         // keep a hash of the combination, and look it up by that too
	HashColumn string `kettle:"crcfield" inject:"HASH_FIELD"`                                  // column of the hash
	TimeColumn string `kettle:"last_update_field" inject:"LAST_UPDATE_FIELD"`                  // column for the time of the insert
	KeyColumn  string `kettle:"fields>return>name" inject:"TECHNICAL_KEY_FIELD"`               // column of the technical key, and its field
	Method     string `kettle:"fields>return>creation_method" inject:"TECHNICAL_KEY_CREATION"` // tablemax, sequence or autoinc
	Sequence   string `kettle:"sequence,vars" inject:"SEQUENCE_FROM"`                          // the sequence
	Keys       []struct {
		Field  string `kettle:"name" inject:"KEY_FIELDS"`   // field of the combination
		Column string `kettle:"lookup" inject:"KEY_LOOKUP"` // its column
	} `kettle:"fields>key"`

	_ bool `kettle:"fields>return>use_autoinc,inert" inject:"AUTO_INC"`
}

func init() { trans.Register[CombinationLookup]("CombinationLookup", "Combination lookup/update") }

// Plan implements [trans.Step].
func (s *CombinationLookup) Plan(p *trans.Planner) (engine.Operator, error) {
	db, in := dbstep.OpenToWrite(p, s.Connection), p.Input()
	p.ErrorCode("CBL001")
	p.KeepsOrder()
	c := &combinations{CombinationLookup: s, db: db, rules: p.Rules, on: db.OnRefusal()}
	c.numbers = newTechnicalKeys(p, db, s.Schema, s.Table, s.KeyColumn, s.Method, s.Sequence)
	var combination trans.Columns
	for n, key := range s.Keys {
		combination = append(combination, in.Column(key.Field))
		c.keys.add(key.Column, database.EqualOrNull, trans.Column{Field: combination[n].Field, Index: n})
		c.inserted.add(key.Column, c.keys.operands[n])
	}
	c.keys.require(p, s.Table != "")
	c.planColumns(p)
	c.planTarget(p, assignments{c.inserted.columns[:len(combination)], combination})
	key := p.Rules.NewCountField(s.KeyColumn)
	var dropped trans.Columns
	if s.Replace {
		dropped = combination
	}
	output := trans.Without(in.Fields().With(key), dropped)
	if s.Replace {
		p.Output(output.Fields().Unsorted())
	} else {
		p.Output(output.Fields())
	}
	return func(t *engine.Task) error {
		cache := newKeyCache(p.Rules, combination.Fields(), t.Memory(), s.CacheSize)
		defer cache.close()
		return inBlocks(t, db, s.Table, s.Commit, func(blocks *database.Blocks) error {
			c.task, c.blocks, cache.ask = t, blocks, c.findOrInsert
			return in.Each(func(b row.Batch) error {
				m, err := cache.find(combination.In(b))
				if err != nil {
					return err
				}
				return sendSound(t, b, output.In(b.With(m.rows.Columns[0])), m.bad, nil)
			})
		})
	}, nil
}

// combinations works on batches of combinations, to which it adds their hashes, the time and their technical keys.
type combinations struct {
	*CombinationLookup
	db       *dbstep.Session
	rules    *row.Rules
	on       database.OnRefusal
	keys     tableKeys
	inserted assignments
	numbers  *technicalKeys

	task      *engine.Task
	blocks    *database.Blocks
	pace      rounds
	table     *database.Keyed
	finder    *database.Finder
	asInteger row.Converter
	insert    *database.Write
}

func (c *combinations) planColumns(p *trans.Planner) {
	width := len(c.Keys)
	if hash := workingColumn(width, row.Integer); c.Hashed {
		if c.HashColumn == "" {
			p.Failf("the column of the hash is not named")
		}
		c.keys.add(c.HashColumn, database.Equal, hash)
		c.inserted.add(c.HashColumn, hash)
	}
	if c.TimeColumn != "" {
		c.inserted.add(c.TimeColumn, workingColumn(width+1, row.Date))
	}
	if c.numbers.generated == "" {
		c.inserted.add(c.KeyColumn, workingColumn(width+2, row.Integer))
	}
}

// planTarget applies the run's policy to the combination, all of which is a key.
func (c *combinations) planTarget(p *trans.Planner, combination assignments) {
	p.TargetLayout("the step finds rows by all the columns that it names", run.MustMatch)
	t := planTarget(p, c.db, c.Schema, c.Table)
	t.arrange(c.inserted, false)
	t.screen(p.Input(), combination, combination.fields, t.required(p.Input(), combination))
}

func (c *combinations) open() (err error) {
	ctx, key, orderBy := c.task.Context(), c.db.Quote(c.KeyColumn), ""
	if c.Lowest {
		orderBy = key
	}
	if c.table, err = c.db.Keyed(ctx, c.numbers.table, c.keys.conditions, c.keys.operands.Fields()); err != nil {
		return err
	}
	if c.finder, err = c.table.Finder(ctx, []string{key}, orderBy); err != nil {
		return err
	}
	if c.asInteger, err = c.rules.Converter(c.finder.Fields[0], row.Integer); err != nil {
		return err
	}
	c.insert, err = c.table.Inserting(ctx, c.inserted.columns, c.inserted.fields.Fields(), c.numbers.generated, c.on)
	return err
}

func (c *combinations) findOrInsert(b row.Batch) (*database.Found, error) {
	if c.insert == nil {
		if err := c.open(); err != nil {
			return nil, err
		}
	}
	b, b.Start = b.With(javaHashes(c.rules, b, c.Hashed), row.Repeat(row.Date, row.Time(time.Now()), b.Len)), 0
	all, keys := &database.Found{First: make([]int32, b.Len), Count: slices.Repeat([]int32{1}, b.Len)}, make([]int64, b.Len)
	err := c.pace.each(b, func(part row.Batch) (int, error) {
		if c.on == database.Stop && len(all.Refused) > 0 {
			return part.Len, nil // the run ends at that row
		}
		done, bad, err := c.round(part, keys[part.Start:])
		for _, fault := range bad {
			all.Refused.Add(int(part.Start)+fault.Row, "", fault.Err)
			all.Count[int(part.Start)+fault.Row] = 0
		}
		return done, err
	})
	for i := range all.First {
		all.First[i] = int32(i)
	}
	all.Rows = row.Batch{Len: b.Len, Columns: []*row.Vector{row.Ints(row.Integer, keys, nil)}}
	return all, err
}

// round sets the keys of the first rows of b.
func (c *combinations) round(b row.Batch, keys []int64) (done int, bad row.Faults, err error) {
	ctx, sought := c.task.Context(), c.keys.operands.In(b)
	found, err := c.finder.Find(ctx, sought, 1)
	if err != nil {
		return 0, nil, err
	}
	end, trail := b.Len, (*database.Trail)(nil)
	if slices.Contains(found.Count, 0) {
		if trail, err = c.table.Trail(ctx, sought, c.keys.stable(c.inserted, assignments{})); err != nil {
			return 0, nil, err
		}
		end = trail.Len
	}
	stored := c.asInteger(found.Rows.Columns[0], &row.Faults{})
	var missing []int
	for ; done < end && (c.on == database.Skip || len(bad) == 0); done++ {
		if found.Count[done] == 0 && (trail.Earlier(done) >= 0 || trail.MayHaveAppeared(done)) {
			break
		}
		switch j := int(found.First[done]); {
		case found.Refusal(done) != nil:
			bad.Add(done, "", found.Refusal(done))
		case j >= 0 && stored.IsNull(j):
			bad.Add(done, "", errNoTechnicalKey)
		case j >= 0:
			keys[done] = stored.Ints()[j]
		default:
			trail.Wrote(done, true)
			missing = append(missing, done)
		}
	}
	c.task.Counters.Input.Add(int64(done))
	err = c.insertAll(b, keys, missing, &bad)
	return done, bad, err
}

func (c *combinations) insertAll(b row.Batch, keys []int64, rows []int, bad *row.Faults) error {
	if err := c.numbers.assign(c.task.Context(), keys, rows); err != nil {
		return err
	}
	insert := c.insert.Bind(c.inserted.fields.In(b.With(row.Ints(row.Integer, slices.Clone(keys[:b.Len]), nil))), row.Batch{})
	changes := make([]database.Change, len(rows))
	for n, i := range rows {
		changes[n] = database.Change{Bound: insert, Row: i}
	}
	outcomes, err := applyChanges(c.task, c.blocks, changes, c.on, bad)
	for n := 0; n < len(outcomes) && err == nil; n++ {
		if err = c.numbers.learn(&keys[rows[n]], outcomes[n]); outcomes[n].Err == nil {
			c.task.Counters.Output.Add(1)
		}
	}
	return err
}

// javaHashes gives, if they are wanted, the hashes that Kettle has stored in such tables.
func javaHashes(rules *row.Rules, b row.Batch, wanted bool) *row.Vector {
	hashes := make([]int64, b.Len)
	for _, v := range b.Columns {
		for i := 0; i < b.Len && wanted; i++ {
			if rules.IsNull(v, i) {
				hashes[i] ^= v.Type().NullHash()
			} else {
				hashes[i] ^= int64(javaHash(v.Type(), v.Value(i)))
			}
		}
	}
	return row.Ints(row.Integer, hashes, nil)
}

func javaHash(t row.Type, value row.Value) (hash int32) {
	switch t {
	case row.String:
		return javalib.HashCode(javalib.Text(value.Text))
	case row.Number:
		return javalib.HashCode(javalib.Double(value.Float))
	case row.BigNumber:
		return javalib.HashCode(javalib.Ref(value.Decimal))
	case row.Boolean:
		return javalib.HashCode(javalib.Bool(value.Bool()))
	case row.Binary:
		hash = 1
		for _, c := range []byte(value.Text) {
			hash = 31*hash + int32(int8(c))
		}
		return hash
	case row.Inet:
		address, _ := netip.ParseAddr(value.Text)
		for n, c := range address.AsSlice() {
			if address.Is4() {
				hash += int32(c) << (24 - n%4*8)
			} else {
				hash += int32(int8(c)) << (24 - n%4*8)
			}
		}
		return hash
	default:
		return javalib.HashCode(javalib.Long(value.Int))
	}
}
