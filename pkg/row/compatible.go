package row

// KeyFormatter compiles the way in which Kettle writes a value that it has to match against text: an Integer or a
// Number as Java does, a Date in one fixed form, and only the other types by the field's mask.
func (r *Rules) KeyFormatter(f Field) (Formatter, error) {
	switch f.Type {
	case Integer, Number:
		return AppendPlain, nil
	case Date:
		return new(Rules).Formatter(NewField(f.Name, Date))
	default:
		return r.Formatter(f)
	}
}
