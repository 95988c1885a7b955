// Package tool is the one table of things that Voxa can do. Voice, taps, the menu
// and the command line all call it. A tool's description for the voice model is
// the Markdown file of its name in descriptions/.
package tool

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"voxa/core/card"
	"voxa/core/control"
)

//go:embed descriptions/*.md
var descriptions embed.FS

// Effect says what calling a tool can do, and so which guards it needs.
type Effect int

// The effects.
const (
	Reads      Effect = iota // changes nothing
	Changes                  // needs a real turn of the person
	Dispatches               // also hands the person's words, in "text", to Claude
)

// Caller says who calls a tool.
type Caller struct {
	card.Person
	// ID, when set, names this request: a second dispatch with the same ID returns the first's receipt.
	ID string `json:"id,omitempty"`
}

// Reply is the part that every tool's result has.
type Reply struct {
	// Message is the result in a sentence or two, fit to be shown or spoken.
	Message string `json:"message"`
	// Card is the id of the card that the call raised instead of acting.
	Card string `json:"card,omitempty"`
}

// Tool is one entry of the table.
type Tool struct {
	Name   string
	Effect Effect
	// Silent tools serve screens only, and are not offered to the voice model.
	Silent bool
	// Schema describes the arguments. It is derived from their struct on first use.
	Schema func() *jsonschema.Schema
	// Run checks the arguments and calls the tool.
	Run func(context.Context, Caller, json.RawMessage) (any, error)
}

// New makes a tool whose arguments are A's fields; those without omitempty are
// required, and a jsonschema tag describes each. R embeds Reply.
func New[A, R any](name string, effect Effect, run func(context.Context, Caller, A) (R, error)) Tool {
	t := Tool{Name: name, Effect: effect, Schema: sync.OnceValue(func() *jsonschema.Schema {
		schema, err := jsonschema.For[A](nil)
		if err != nil {
			panic(err) // a mistake in the struct, which the tests meet first
		}
		return schema
	})}
	t.Run = func(ctx context.Context, by Caller, raw json.RawMessage) (any, error) {
		var args A
		if err := t.decode(raw, &args); err != nil {
			return nil, err
		}
		return run(ctx, by, args)
	}
	return t
}

// Description tells the voice model when and how to use the tool.
func (t Tool) Description() string {
	text, _ := descriptions.ReadFile("descriptions/" + t.Name + ".md")
	return strings.TrimSpace(string(text))
}

func (t Tool) decode(raw json.RawMessage, into any) error {
	if len(bytes.TrimSpace(raw)) == 0 {
		raw = json.RawMessage("{}")
	}
	err := json.Unmarshal(raw, into)
	given := gjson.ParseBytes(raw)
	if _, malformed := errors.AsType[*json.SyntaxError](err); malformed || !given.IsObject() && given.Type != gjson.Null {
		return fmt.Errorf("the arguments of %s are not a JSON object; %s", t.Name, t.usage())
	}
	for name := range given.ForEach {
		if name.Exists() && t.Schema().Properties[name.Str] == nil {
			return fmt.Errorf("%s has no argument %q; %s", t.Name, name.Str, t.usage())
		}
	}
	for _, name := range t.Schema().Required {
		if given.Get(name).Type == gjson.Null {
			return fmt.Errorf("%s needs the argument %q; %s", t.Name, name, t.usage())
		}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the argument %q of %s cannot be a JSON %s; %s", wrong.Field, t.Name, wrong.Value, t.usage())
	}
	return err
}

func (t Tool) usage() string {
	schema := t.Schema()
	if len(schema.Properties) == 0 {
		return "it takes none"
	}
	var list []string
	for _, name := range schema.PropertyOrder {
		kind := schema.Properties[name].Type
		if kind == "" {
			kind = schema.Properties[name].Types[len(schema.Properties[name].Types)-1]
		}
		if !slices.Contains(schema.Required, name) {
			kind = "optional " + kind
		}
		list = append(list, fmt.Sprintf("%s (%s)", name, kind))
	}
	return "it takes " + strings.Join(list, ", ")
}

// Table holds the tools. Add them all before the first call. The zero value is empty.
type Table struct{ tools []Tool }

// Add puts tools in the table.
func (t *Table) Add(tools ...Tool) { t.tools = append(t.tools, tools...) }

// All lists the tools in the order added.
func (t *Table) All() []Tool { return slices.Clone(t.tools) }

// Lookup finds a tool by name.
func (t *Table) Lookup(name string) (Tool, bool) {
	i := slices.IndexFunc(t.tools, func(tool Tool) bool { return tool.Name == name })
	if i < 0 {
		return Tool{}, false
	}
	return t.tools[i], true
}

// Call runs a tool and returns its result, a JSON object that holds a Reply.
func (t *Table) Call(ctx context.Context, by Caller, name string, args json.RawMessage) (json.RawMessage, error) {
	tool, known := t.Lookup(name)
	if !known {
		return nil, fmt.Errorf("there is no tool %q; `voxa tools` lists them", name)
	}
	result, err := tool.Run(ctx, by, args)
	if err != nil {
		return nil, err
	}
	return control.Marshal(result)
}
