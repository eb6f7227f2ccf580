package split

// Tune sets what must not change a result, and the limit on a record.
func (r *Reader) Tune(chunkSize, maxRecord int, byGrammar bool) *Reader {
	r.chunkSize, r.maxRecord, r.byGrammar = chunkSize, maxRecord, r.byGrammar || byGrammar
	return r
}
