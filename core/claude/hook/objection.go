package hook

import "encoding/json"

// In bypass mode Claude Code drops a hook's "ask" for a call that a safety check of its own has also flagged, and
// runs it unasked: a write to .git or .claude, a command that ends in &, and more. It makes no such check of a
// command that has an eval in it, and still applies the person's deny rules, so a held command gets one that does nothing.
const idleEval = "eval :; "

// mayBypass counts plan mode, which goes on bypassing when it is entered from bypass mode.
func (p Payload) mayBypass() bool { return p.Mode == "bypassPermissions" || p.Mode == "plan" }

// objection is the answer that keeps a held call from running unasked.
func (p Payload) objection(reason string) map[string]any {
	answer := func(decision, advice string) map[string]any {
		return map[string]any{"permissionDecision": decision, "permissionDecisionReason": reason + advice}
	}
	_, edits := p.editedFile()
	switch {
	case p.Event == PreSkillShell: // Claude cannot ask while a skill loads
		return answer("deny", " Run it with the Bash tool, so that the user is asked.")
	case !p.mayBypass():
	case edits:
		return answer("deny", " It is refused in this permission mode. Do not try another way; ask the user to make the change.")
	case p.runsShell():
		var input map[string]any
		if command, _ := p.Command(); !command.unreadable && json.Unmarshal(p.Input, &input) == nil && input != nil {
			ask := answer("ask", "")
			input["command"], ask["updatedInput"] = idleEval+command.Text, input
			return ask
		}
	}
	return answer("ask", "")
}
