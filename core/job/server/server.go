// Package server is `voxa mcp`: it gives Claude persistent terminals over the Model Context Protocol.
package server

import (
	"bufio"
	"context"
	_ "embed" // for the instructions
	"encoding/json"
	"io"
	"log/slog"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"voxa/core/config"
	"voxa/core/job"
	"voxa/core/job/link"
	"voxa/core/job/policy"
	"voxa/core/tool"
)

// Name is the server's, and so the source of its channel events.
const Name = "voxcaster"

//go:embed instructions.md
var instructions string

type server struct {
	client *stdio
	pool   *job.Pool
	quick  map[string]tool.Tool
	mcp    *mcp.Server
}

// Serve answers one client until its input or ctx ends, and then ends every job.
func Serve(ctx context.Context, cfg *config.Config, version string, in io.Reader, out io.Writer) error {
	rules := policy.Load(cfg)
	if rules.Broken != nil {
		slog.Error("no job can start: " + rules.Broken.Error())
	}
	s := &server{quick: map[string]tool.Tool{}}
	s.client = &stdio{in: bufio.NewReader(in), out: out, quickly: s.quickly}
	s.pool = job.NewPool(cfg, rules, s.announceExit)
	s.mcp = mcp.NewServer(&mcp.Implementation{Name: Name, Version: version}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Experimental: map[string]any{"claude/channel": map[string]any{}}},
		// Later versions have no session in which to send a channel's event unasked.
		SupportedProtocolVersions: []string{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"},
	})
	s.addTools()
	session, err := s.mcp.Connect(ctx, s.client, nil)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_ = session.Wait() // however the client went, there is nobody to tell
		cancel()
	}()
	link.Report(ctx, cfg.Socket(), s.pool)
	return s.pool.Close()
}

// announceExit sends a channel event, which a client without channels drops.
func (s *server) announceExit(j *job.Job) {
	if !j.Notify {
		return
	}
	info := j.Info()
	// The job's output stays out: it would reach Claude as a message, not as a tool's result.
	params, _ := json.Marshal(map[string]any{
		"content": headline(info) + " pty_read has its output.",
		"meta":    map[string]string{"id": info.ID, "status": info.Status, "exit_code": strconv.Itoa(*info.ExitCode)},
	})
	_ = s.client.Write(context.Background(), &jsonrpc.Request{Method: "notifications/claude/channel", Params: params})
}

// add offers a tool, whose result is shown as text or as JSON.
func add[A formatted](s *server, name string, effect tool.Effect, description string, run func(context.Context, A) (result, error)) {
	t := tool.New(name, effect, func(ctx context.Context, _ tool.Caller, args A) (string, error) {
		render, err := args.renderer()
		if err != nil {
			return "", err
		}
		r, err := run(ctx, args)
		if err != nil {
			return "", err
		}
		return render(r), nil
	})
	if name == "pty_read" || name == "pty_write" {
		s.quick[name] = t
	}
	s.mcp.AddTool(&mcp.Tool{
		Name: name, Description: description, InputSchema: plainTypes(t.Schema()),
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: effect == tool.Reads},
	}, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		text, failed := call(ctx, t, request.Params.Arguments)
		return &mcp.CallToolResult{IsError: failed, Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil
	})
}

func call(ctx context.Context, t tool.Tool, args json.RawMessage) (text string, failed bool) {
	result, err := t.Run(ctx, tool.Caller{}, args)
	if err != nil {
		return failure(args, err), true
	}
	return result.(string), false
}

func (s *server) quickly(ctx context.Context, params json.RawMessage) any {
	t, quick := s.quick[gjson.GetBytes(params, "name").Str]
	if !quick {
		return nil
	}
	type content struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	text, failed := call(ctx, t, json.RawMessage(gjson.GetBytes(params, "arguments").Raw))
	return struct {
		Content [1]content `json:"content"`
		IsError bool       `json:"isError,omitempty"`
	}{[1]content{{"text", text}}, failed}
}

// plainTypes gives each argument one type, because some clients cannot follow "null or array".
func plainTypes(schema *jsonschema.Schema) *jsonschema.Schema {
	for _, property := range schema.Properties {
		if n := len(property.Types); n > 0 {
			property.Type, property.Types = property.Types[n-1], nil
		}
	}
	schema.Properties["format"].Enum = []any{"text", "json"}
	return schema
}
