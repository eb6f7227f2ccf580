package trans

// ErrorStep names the step that takes rejected rows, or is empty if none does.
func (p *Planner) ErrorStep() string {
	if h, _ := p.errorHop(); h != nil {
		return h.to.Name
	}
	return ""
}
