package database

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/gooseneck/gooseneck/internal/calendar"
	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/pkg/engine"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/run"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// versionStep is one of the statements that keep a dimension, in the order in which those of a row run.
type versionStep uint8

const (
	addVersion    versionStep = iota
	endVersion                // the one before
	updateVersion             // the current one
	punchThrough              // to all
	versionSteps              // how many there are
)

// The columns that follow the date in the batch that the statements take their values from.
const (
	atKey = iota + 1
	atVersion
	atOldVersion
	atStart
	atEnd
	atOldEnd
	atNow
	atTrue
	atFalse
)

// dimensionUpdater keeps a dimension up to date.
type dimensionUpdater struct {
	*dimension
	rules   *row.Rules
	numbers *technicalKeys
	// attributes are the columns that fields fill, and causes says what a change of each leads to.
	attributes assignments
	causes     []versionStep
	values     [versionSteps]assignments
	keys       [versionSteps]tableKeys
	// A first version starts at earliest, and any ends at latest, unless startOf and oldEndOf say otherwise.
	earliest, latest  int64
	startOf, oldEndOf trans.Kernel

	task       *engine.Task
	blocks     *database.Blocks
	keyed      *database.Keyed
	finder     *database.Finder
	difference *difference
	asInteger  [2]row.Converter // of the technical key and the version
	writes     [versionSteps]*database.Write
}

func (d *dimension) planUpdates(p *trans.Planner) engine.Operator {
	p.Output(d.output)
	u := &dimensionUpdater{dimension: d, rules: p.Rules}
	u.numbers = newTechnicalKeys(p, d.db, d.Schema, d.Table, d.KeyColumn, d.Method, d.Sequence)
	u.planStatements()
	u.planTarget(p)
	u.planPeriods(p)
	return func(t *engine.Task) error {
		var pace rounds
		return inBlocks(t, d.db, d.Table, d.Commit, func(blocks *database.Blocks) error {
			u.task, u.blocks = t, blocks
			return d.each(func(b row.Batch) error {
				if u.finder == nil {
					if err := u.open(); err != nil {
						return err
					}
				}
				return pace.each(b, u.round)
			})
		})
	}
}

func (u *dimensionUpdater) working(at int, t row.Type) trans.Column {
	return workingColumn(u.date.Index+at, t)
}

func (u *dimensionUpdater) planStatements() {
	key, now := u.working(atKey, row.Integer), u.working(atNow, row.Date)
	add, end, update, punch := &u.values[addVersion], &u.values[endVersion], &u.values[updateVersion], &u.values[punchThrough]
	if u.numbers.generated == "" {
		add.add(u.KeyColumn, key)
	}
	add.add(u.VersionColumn, u.working(atVersion, row.Integer))
	add.add(u.FromColumn, u.working(atStart, row.Date))
	add.add(u.ToColumn, u.working(atEnd, row.Date))
	end.add(u.ToColumn, u.working(atOldEnd, row.Date))
	for n, c := range u.natural.conditions {
		add.add(c.Column, u.natural.operands[n])
	}
	for _, a := range u.Attributes {
		// Older files have the editor's words for the kinds.
		kind, _, _ := strings.Cut(strings.ToLower(a.Kind), " (")
		inserted := slices.Contains([]string{"dateinserted", "date of last insert"}, kind)
		updated := slices.Contains([]string{"dateupdated", "date of last update"}, kind)
		both := slices.Contains([]string{"dateinsertedorupdated", "date of last insert or update"}, kind)
		if inserted || both {
			add.add(a.Column, now)
		}
		switch {
		case updated || both:
			end.add(a.Column, now)
			update.add(a.Column, u.date)
			punch.add(a.Column, now)
		case kind == "lastversion" || kind == "last version":
			add.add(a.Column, u.working(atTrue, row.Boolean))
			end.add(a.Column, u.working(atFalse, row.Boolean))
		case !inserted:
			field, cause := u.in.Column(a.Field), addVersion
			switch kind {
			case "update":
				cause = updateVersion
			case "punch through", "y":
				cause = punchThrough
				punch.add(a.Column, field)
			}
			u.attributes.add(a.Column, field)
			u.causes = append(u.causes, cause)
		}
	}
	*add, *update = add.with(u.attributes), update.with(u.attributes)
	u.keys[addVersion], u.keys[punchThrough] = u.natural, u.natural
	u.keys[endVersion] = tableKeys{slices.Clone(u.natural.conditions), slices.Clone(u.natural.operands)}
	u.keys[endVersion].add(u.VersionColumn, database.Equal, u.working(atOldVersion, row.Integer))
	u.keys[updateVersion].add(u.KeyColumn, database.Equal, key)
}

// planTarget applies the run's policy to the natural key and the attributes.
func (u *dimensionUpdater) planTarget(p *trans.Planner) {
	p.TargetLayout("the step keeps versions by all the columns that it names", run.MustMatch)
	t := planTarget(p, u.db, u.Schema, u.Table)
	t.arrange(u.values[addVersion], false)
	var written assignments
	for n, c := range u.natural.conditions {
		written.add(c.Column, u.natural.operands[n])
	}
	written = written.with(u.attributes)
	t.screen(u.in, written, u.natural.operands, t.required(u.in, written))
}

func (u *dimensionUpdater) planPeriods(p *trans.Planner) {
	zone := calendar.In(nil)
	u.earliest = zone.Join(calendar.Civil{Year: u.FirstYear, Month: 1, Day: 1})
	u.latest = zone.Join(calendar.Civil{Year: u.LastYear, Month: 12, Day: 31, Hour: 23, Minute: 59, Second: 59, Milli: 999})
	switch u.oldEndOf = p.As(u.date, row.Date); u.start() {
	case "sysdate":
		u.startOf = u.oldEndOf
		u.oldEndOf = func(b row.Batch, _ *row.Faults) *row.Vector { return row.Repeat(row.Date, row.Time(time.Now()), b.Len) }
	case "trans_start":
		u.startOf = trans.Repeating(row.Date, row.Time(p.Caller.Batch.From))
		u.oldEndOf = trans.Repeating(row.Date, row.Time(p.Caller.Started))
	case "null":
		u.startOf = trans.Repeating(row.Date, row.Value{})
		u.oldEndOf = u.startOf
	case "column_value":
		u.startOf = p.As(u.in.Column(u.StartField), row.Date)
		u.oldEndOf = u.startOf
	}
}

// open readies the lookup, and adds the row for what is unknown.
func (u *dimensionUpdater) open() (err error) {
	ctx := u.task.Context()
	if u.keyed, err = u.db.Keyed(ctx, u.table, u.current.conditions, u.current.operands.Fields()); err != nil {
		return err
	}
	list := u.db.QuoteAll(append([]string{u.KeyColumn, u.VersionColumn}, u.attributes.columns...))
	if u.finder, err = u.keyed.Finder(ctx, list, ""); err != nil {
		return err
	}
	for n := range u.asInteger {
		if u.asInteger[n], err = u.rules.Converter(u.finder.Fields[n], row.Integer); err != nil {
			return err
		}
	}
	if u.difference, err = newDifference(u.rules, u.attributes.fields, u.finder.Fields[2:], true); err != nil || u.task.Copy > 0 {
		return err
	}
	return u.db.AddUnknownMember(ctx, u.blocks, u.table, u.KeyColumn, u.VersionColumn, u.numbers.generated != "")
}

func (u *dimensionUpdater) bind(step versionStep, b row.Batch) (_ *database.Bound, err error) {
	ctx, values, keys := u.task.Context(), u.values[step], u.keys[step]
	if u.writes[step] == nil && step == addVersion {
		u.writes[step], err = u.keyed.Inserting(ctx, values.columns, values.fields.Fields(), u.numbers.generated, database.Stop)
	} else if u.writes[step] == nil {
		var keyed *database.Keyed
		if keyed, err = u.db.Keyed(ctx, u.table, keys.conditions, keys.operands.Fields()); err == nil {
			u.writes[step], err = keyed.Updating(ctx, values.columns, values.fields.Fields())
		}
	}
	if err != nil {
		return nil, err
	}
	return u.writes[step].Bind(values.fields.In(b), keys.operands.In(b)), nil
}

// versionPlan is what a round does for the first rows of its batch.
type versionPlan struct {
	rows           int
	keys, versions []int64 // that are current after each row
	first          []int32 // 0 where the row adds a first version, and else -1
	added          []int
	changes        []database.Change
	steps          []versionStep // of the changes
	bad            row.Faults
}

func (plan *versionPlan) do(step versionStep, i int) {
	if step == addVersion {
		plan.added = append(plan.added, i)
		plan.versions[i]++
	}
	// The other statements of a row touch different versions.
	plan.changes, plan.steps = append(plan.changes, database.Change{Row: i, Follows: step == punchThrough}), append(plan.steps, step)
}

func (u *dimensionUpdater) plan(b row.Batch) (*versionPlan, error) {
	ctx, sought := u.task.Context(), u.current.operands.In(b)
	trail, err := u.keyed.Trail(ctx, sought, u.current.stable(u.values[addVersion], u.attributes))
	if err != nil {
		return nil, err
	}
	found, err := u.finder.Find(ctx, sought.Slice(0, trail.Len), 1)
	if err != nil {
		return nil, err
	}
	plan := &versionPlan{keys: make([]int64, b.Len), versions: make([]int64, b.Len), first: slices.Repeat([]int32{-1}, b.Len)}
	keys, versions := u.asInteger[0](found.Rows.Columns[0], &row.Faults{}), u.asInteger[1](found.Rows.Columns[1], &row.Faults{})
	compared := u.difference.between(b, found.Rows.Columns[2:])
	for i := 0; i < trail.Len && len(plan.bad) == 0; i, plan.rows = i+1, i+1 {
		j, before := int(found.First[i]), len(plan.changes)
		switch {
		case trail.Earlier(i) >= 0 || j < 0 && trail.MayHaveAppeared(i):
			return plan, nil
		case found.Refusal(i) != nil:
			plan.bad.Add(i, "", found.Refusal(i))
		case j < 0:
			plan.first[i] = 0
			plan.do(addVersion, i)
		case keys.IsNull(j):
			plan.bad.Add(i, "", errNoTechnicalKey)
		default:
			plan.keys[i], plan.versions[i] = keys.Ints()[j], versions.Ints()[j]
			u.planChanges(plan, compared, i, j)
		}
		if len(plan.changes) > before {
			trail.Wrote(i, j < 0)
		}
	}
	return plan, nil
}

// planChanges plans what row i does to version j.
func (u *dimensionUpdater) planChanges(plan *versionPlan, compared comparison, i, j int) {
	var caused [versionSteps]bool
	for n, cause := range u.causes {
		caused[cause] = caused[cause] || compared[n:n+1].fromStored(i, j)
	}
	if caused[addVersion] {
		plan.do(addVersion, i)
		plan.do(endVersion, i)
	} else if caused[updateVersion] || caused[punchThrough] {
		plan.do(updateVersion, i)
	}
	if caused[punchThrough] {
		plan.do(punchThrough, i)
	}
}

// withValues adds the columns from atKey on.
func (u *dimensionUpdater) withValues(b row.Batch, plan *versionPlan, bad *row.Faults) row.Batch {
	date := func(millis int64, rows int) *row.Vector { return row.Repeat(row.Date, row.Int(millis), rows) }
	oldVersions := slices.Clone(plan.versions)
	for i := range oldVersions {
		oldVersions[i]--
	}
	starts := u.date.In(b).Overlay(date(u.earliest, 1), plan.first)
	if u.startOf != nil {
		starts = u.startOf(b, bad)
	}
	return b.With(
		row.Ints(row.Integer, slices.Clone(plan.keys), nil), row.Ints(row.Integer, plan.versions, nil), row.Ints(row.Integer, oldVersions, nil),
		starts, date(u.latest, b.Len), u.oldEndOf(b, bad), date(time.Now().UnixMilli(), b.Len),
		row.Repeat(row.Boolean, row.Bool(true), b.Len), row.Repeat(row.Boolean, row.Bool(false), b.Len))
}

func (u *dimensionUpdater) round(b row.Batch) (int, error) {
	plan, err := u.plan(b)
	if err == nil {
		err = u.numbers.assign(u.task.Context(), plan.keys, plan.added)
	}
	if err != nil {
		return 0, err
	}
	var badStarts row.Faults
	values := u.withValues(b, plan, &badStarts)
	if len(badStarts) > 0 {
		return 0, engine.RowError(b, badStarts[0])
	}
	var bound [versionSteps]*database.Bound
	for n, step := range plan.steps {
		if bound[step] == nil {
			if bound[step], err = u.bind(step, values); err != nil {
				return 0, err
			}
		}
		plan.changes[n].Bound = bound[step]
	}
	outcomes, err := applyChanges(u.task, u.blocks, plan.changes, database.Stop, &plan.bad)
	for n, outcome := range outcomes {
		if step := plan.steps[n]; step == addVersion {
			err = cmp.Or(err, u.numbers.learn(&plan.keys[plan.changes[n].Row], outcome))
			u.task.Counters.Output.Add(1)
		} else if step != endVersion {
			u.task.Counters.Updated.Add(1)
		}
	}
	if err != nil {
		return 0, err
	}
	u.task.Counters.Input.Add(int64(plan.rows))
	if len(plan.bad) > 0 {
		// A row's statements cannot be undone apart, so even an error hop cannot take it.
		return 0, engine.RowError(b, plan.bad.First())
	}
	return plan.rows, u.task.Send(u.undated(b).With(row.Ints(row.Integer, plan.keys, nil)).Slice(0, plan.rows))
}
