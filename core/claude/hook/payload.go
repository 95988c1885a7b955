// Package hook is what runs inside voxa-hook on each of Claude Code's events, and
// the files and messages that it shares with the daemon. It imports little,
// because it starts many times in each turn.
package hook

import (
	"encoding/json"
	"slices"
	"time"
)

// The events that Voxa listens to.
const (
	SessionStart       = "SessionStart"
	UserPromptSubmit   = "UserPromptSubmit"
	PreToolUse         = "PreToolUse"
	PreSkillShell      = "PreSkillShellCommand"
	PermissionRequest  = "PermissionRequest"
	PostToolUse        = "PostToolUse"
	PostToolUseFailure = "PostToolUseFailure"
	MessageDisplay     = "MessageDisplay"
	Stop               = "Stop"
	StopFailure        = "StopFailure"
	Interrupt          = "Interrupt"
)

// Op is the control operation that carries a Message.
const Op = "hook"

// Payload is the part of a hook's input that Voxa uses. Unknown fields are ignored.
type Payload struct {
	Event        string `json:"hook_event_name"`
	Conversation string `json:"session_id"`
	Transcript   string `json:"transcript_path"`
	Dir          string `json:"cwd"`
	// Turn is Claude's id for the prompt being worked on, and Agent is set in a subagent.
	Turn  string `json:"prompt_id,omitempty"`
	Agent string `json:"agent_id,omitempty"`
	// Mode is Claude's permission mode.
	Mode string `json:"permission_mode,omitempty"`

	Prompt      string          `json:"prompt,omitempty"`
	Tool        string          `json:"tool_name,omitempty"`
	Input       json.RawMessage `json:"tool_input,omitempty"`
	Suggestions json.RawMessage `json:"permission_suggestions,omitempty"`

	// Text streams in numbered parts, whose hooks run at the same time.
	Message string `json:"message_id,omitempty"`
	Index   int    `json:"index,omitempty"`
	Delta   string `json:"delta,omitempty"`

	Result     string           `json:"last_assistant_message,omitempty"`
	Background []BackgroundTask `json:"background_tasks,omitempty"`
}

// BackgroundTask is work that goes on after a turn.
type BackgroundTask struct {
	Type string `json:"type"`
}

// AwaitsAgents reports whether background work will start another turn. A
// background shell does not count: a dev server never ends.
func (p Payload) AwaitsAgents() bool {
	return slices.ContainsFunc(p.Background, func(t BackgroundTask) bool { return t.Type == "subagent" || t.Type == "workflow" })
}

// Message is what the hook sends to the daemon.
type Message struct {
	Payload
	// Claude is the id of the process whose event this is.
	Claude int `json:"claude_pid"`
	// Managed is set by the hooks that Voxa passed to a Claude that it started.
	Managed bool `json:"managed,omitempty"`
	// Began is when the hook started. It names a prompt across the daemon's restarts.
	Began time.Time `json:"began"`
}

// Decision answers a permission prompt. Without a Behavior it leaves the prompt to the keyboard.
type Decision struct {
	Behavior    string          `json:"behavior,omitempty"` // allow or deny
	Message     string          `json:"message,omitempty"`
	Input       json.RawMessage `json:"updatedInput,omitempty"`
	Permissions json.RawMessage `json:"updatedPermissions,omitempty"`
}
