package trans

import "reflect"

type sharedKey struct {
	of   reflect.Type
	name string
}

// Shared gives the one value of type T that all steps and copies in this run of the transformation have under a name.
// It starts as the zero value. Call it in Plan.
func Shared[T any](p *Planner, name string) *T {
	key := sharedKey{reflect.TypeFor[T](), name}
	value, ok := p.plan.shared[key].(*T)
	if !ok {
		if value = new(T); p.plan.shared == nil {
			p.plan.shared = map[sharedKey]any{}
		}
		p.plan.shared[key] = value
	}
	return value
}
