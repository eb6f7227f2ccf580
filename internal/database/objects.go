package database

import "context"

// Object is something that a database holds.
type Object struct {
	// Kind is CATALOG, SCHEMA, TABLE, VIEW, PROCEDURE or SYNONYM.
	Kind         string
	Schema, Name string
}

// Objects lists what the database holds, by schema and name.
func (c *Conn) Objects(ctx context.Context) ([]Object, error) {
	rows, err := c.Texts(ctx, c.Dialect.objects)
	objects := make([]Object, len(rows))
	for n, r := range rows {
		objects[n] = Object{r[0], r[1], r[2]}
	}
	return objects, err
}
