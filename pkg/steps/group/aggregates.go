package group

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gooseneck/gooseneck/internal/aggregate"
	"github.com/gooseneck/gooseneck/pkg/row"
	"github.com/gooseneck/gooseneck/pkg/trans"
)

// aggregateField is one aggregate of Group by or Memory group by.
type aggregateField struct {
	Name    string         `kettle:"aggregate" inject:"AGG_FIELDNAME,AGGREGATEFIELD"` // new field
	Subject string         `kettle:"subject" inject:"AGG_SUBJECT,SUBJECTFIELD"`       // field to aggregate
	Kind    aggregate.Kind `kettle:"type" inject:"AGG_TYPE,AGGREGATETYPE"`            // SUM, AVERAGE, MEDIAN, PERCENTILE, PERCENTILE_NEAREST_RANK, MIN, MAX, COUNT_ALL (values), COUNT_ANY (rows), COUNT_DISTINCT, CONCAT_COMMA, CONCAT_STRING, FIRST, LAST, FIRST_INCL_NULL, LAST_INCL_NULL, STD_DEV, STD_DEV_SAMPLE, CUM_SUM or CUM_AVG
	Value   string         `kettle:"valuefield,vars" inject:"AGG_VALUE,VALUEFIELD"`   // the percentile, or the separator of CONCAT_STRING
}

// givesBackRow settles "always give back a row", which old files leave to whether anything is counted.
func givesBackRow(setting string, fields []aggregateField) bool {
	if setting != "" {
		return row.IsTrue(setting)
	}
	return slices.ContainsFunc(fields, func(f aggregateField) bool { return f.Kind.Counts() })
}

// aggregates is some aggregates and the columns that they read.
type aggregates struct {
	list     []*aggregate.Aggregate
	subjects []int // -1 for one that counts rows
}

// plan adds the aggregate of a field's settings. spec has those of the step.
func (as *aggregates) plan(p *trans.Planner, f aggregateField, spec aggregate.Spec) *aggregate.Aggregate {
	switch spec.Kind, spec.Separator = f.Kind, f.Value; f.Kind {
	case aggregate.ConcatComma:
		spec.Separator = ", "
	case aggregate.Percentile, aggregate.NearestRank:
		percent, err := strconv.ParseFloat(strings.TrimSpace(f.Value), 64)
		if spec.Fraction = percent / 100; err != nil || !(percent > 0 && percent <= 100) {
			p.Failf("field %q: the percentile is %q, and must be a number above 0 and up to 100", f.Name, f.Value)
		}
	}
	subject := trans.Column{Field: row.NewField(f.Subject, row.None), Index: -1}
	if f.Kind != aggregate.CountRows {
		subject = p.Input().Column(f.Subject)
	}
	return as.add(p, subject, spec)
}

func (as *aggregates) add(p *trans.Planner, subject trans.Column, spec aggregate.Spec) *aggregate.Aggregate {
	spec.Subject = subject.Field
	a := aggregate.New(p, spec)
	as.list, as.subjects = append(as.list, a), append(as.subjects, subject.Index)
	return a
}

func (as *aggregates) values(b row.Batch, bad *row.Faults) []aggregate.Values {
	values := make([]aggregate.Values, len(as.list))
	for n, a := range as.list {
		var subject *row.Vector
		if c := as.subjects[n]; c >= 0 {
			subject = b.Columns[c]
		}
		values[n] = a.Prepare(subject, nil, bad)
	}
	return values
}

// resultField gives the field of an aggregate in a row that stands for a whole group.
func resultField(rules *row.Rules, name string, a *aggregate.Aggregate) row.Field {
	switch {
	case a.Kind.Counts():
		return rules.NewCountField(name)
	case a.Kind.Picks():
		return like(a.Subject, name)
	}
	f := rules.NewField(name, a.Type)
	f.Length, f.Precision = a.Subject.Length, a.Subject.Precision
	return f
}

// like gives a new field for decoded values of subject.
func like(subject row.Field, name string) row.Field {
	subject.Lazy = false
	return subject.CopyAs(name)
}
