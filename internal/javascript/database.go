package javascript

import (
	"errors"
	"fmt"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"

	"github.com/gooseneck/gooseneck/internal/database"
	"github.com/gooseneck/gooseneck/internal/database/dbstep"
	"github.com/gooseneck/gooseneck/internal/javalib"
	"github.com/gooseneck/gooseneck/pkg/run"
)

// planQueries refuses the calls of fireToDB that are known not to work.
func (plan *Plan) planQueries(scripts []*Script) {
	p := plan.planner
	if !plan.uses.called["fireToDB"] || plan.uses.declared["fireToDB"] {
		return
	}
	if p.Writes(); dbstep.Transactional(p) {
		p.Fail(run.Unsupportedf("fireToDB in a transactional transformation is not supported"))
	}
	for _, s := range scripts {
		walk(s.tree, func(node ast.Node) {
			call, ok := node.(*ast.CallExpression)
			if !ok || nameOf(call.Callee) != "fireToDB" || len(call.ArgumentList) == 0 {
				return
			}
			if name, ok := call.ArgumentList[0].(*ast.StringLiteral); ok {
				_, err := database.Find(&p.Call, p.Transformation().Document, name.Value.String())
				if errors.Is(err, errors.ErrUnsupported) {
					p.Fail(s.at(call, err))
				}
			}
		})
	}
}

// fireToDB gives the rows of a query as an array of arrays.
func (r *runner) fireToDB(call goja.FunctionCall) goja.Value {
	if len(call.Arguments) != 2 {
		r.m.throw(fmt.Errorf("fireToDB: it takes 2 argument(s), not %d", len(call.Arguments)))
	}
	result, err := r.query(call.Argument(0).String(), call.Argument(1).String())
	if err != nil {
		r.m.throw(fmt.Errorf("fireToDB: %w", err))
	}
	rows := make([]javalib.Value, result.Rows.Len)
	for i := range rows {
		cells := make([]javalib.Value, len(result.Fields))
		for n, f := range result.Fields {
			cells[n] = javalib.FromColumn(f, result.Rows.Columns[n].Value(i))
		}
		rows[i] = javalib.Objects(cells)
	}
	return r.m.fromJava(javalib.Objects(rows))
}

func (r *runner) query(connection, sql string) (database.Result, error) {
	d, err := database.Find(&r.planner.Call, r.planner.Transformation().Document, connection)
	if err != nil {
		return database.Result{}, err
	}
	d.Timestamps = true // the script gets what the driver gives, whatever the connection says
	conn := d.NewConn()
	defer conn.Close()
	return conn.Prepare(sql, nil).All(r.task.Context(), database.Once(), database.Reading{})
}
