package phone

import (
	"encoding/json"

	"voxa/core/event"
	"voxa/core/operator"
)

// MaxFrame bounds one frame from a phone, far above the longest request that anyone pastes.
const MaxFrame = 1 << 20

// CloseUnpaired is the close code of a socket whose device has been revoked.
const CloseUnpaired = 4401

// The types of message that a phone sends, each with the fields that it sets. Those with an
// ID get one Reply. Binary frames are the microphone: mono PCM16 at 16 kHz.
const (
	Say       = "say"       // ID, Text, Seen. Repeating the ID repeats the reply and nothing else.
	Heard     = "heard"     // ID, Text: what the browser's recognition heard on a keyless call
	Answer    = "answer"    // ID, Card, Options, Text. Repeatable, like Say.
	Call      = "call"      // ID, Tool, Args
	Join      = "join"      // ID: take the voice line
	Hangup    = "hangup"    //
	Pause     = "pause"     // the microphone is muted, or push-to-talk is released
	Playing   = "playing"   // On: the phone's speaker is sounding
	Ping      = "ping"      // On: the page is visible
	Subscribe = "subscribe" // ID, Args: a PushSubscription, or none to stop alerts
	Mute      = "mute"      // ID, Text (a folder), On. The Result lists the muted folders.
	Unpair    = "unpair"    // ID
)

// The types of message that a phone gets. Binary frames are speech: mono PCM16 at 24 kHz.
const (
	Hello   = "hello"   // Hello; always first
	Event   = "event"   // Event, HTML
	Reply   = "reply"   // ID, then Error or any of Tool, Text, Result and HTML. Without an ID, a frame was unreadable.
	Pong    = "pong"    //
	Flush   = "flush"   // drop the speech that is still to be played
	Speak   = "speak"   // Text, for the browser's synthesis
	Caption = "caption" // Who, Text, Final
	Line    = "line"    // Line
)

// Up is a message from a phone.
type Up struct {
	Type    string          `json:"type"`
	ID      string          `json:"id,omitempty"`
	Text    string          `json:"text,omitempty"`
	Seen    *Seen           `json:"seen,omitempty"`
	Tool    string          `json:"tool,omitempty"`
	Args    json.RawMessage `json:"args,omitempty"`
	Card    string          `json:"card,omitempty"`
	Options []string        `json:"options,omitempty"`
	On      bool            `json:"on,omitempty"`
}

// Seen is what the page showed when some text was typed, which may be long before it arrives.
type Seen struct {
	// Session was the active one. It is empty when the text is for whichever is active on arrival.
	Session string   `json:"session,omitempty"`
	Cards   []string `json:"cards"`
	// Behind is set when earlier text was still on its way, which may itself change the session.
	Behind bool `json:"behind,omitempty"`
}

// Down is a message to a phone.
type Down struct {
	Type   string              `json:"type"`
	ID     string              `json:"id,omitempty"`
	Error  string              `json:"error,omitempty"`
	Tool   string              `json:"tool,omitempty"`
	Text   string              `json:"text,omitempty"`
	Result json.RawMessage     `json:"result,omitempty"`
	Event  *event.Event        `json:"event,omitempty"`
	Who    string              `json:"who,omitempty"`
	Final  bool                `json:"final,omitempty"`
	Line   *operator.CallState `json:"line,omitempty"`
	Hello  *Greeting           `json:"hello,omitempty"`
	// HTML is the message's Markdown, rendered: by the id of a result or card,
	// or by the index of a message in a history.
	HTML map[string]string `json:"html,omitempty"`
}

// Greeting is what a page needs to know before any event.
type Greeting struct {
	Device string `json:"device"`
	// Voice says whether calls go to a voice model, or to the browser's own recognition.
	Voice   bool     `json:"voice"`
	Home    string   `json:"home"`
	PushKey string   `json:"push_key"`
	Muted   []string `json:"muted"`
	Version string   `json:"version"`
}
