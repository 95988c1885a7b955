package server

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// maxMessage is well above the largest input that a job takes.
	maxMessage = 16 << 20
	// shortCall is less than any terminal takes in at once.
	shortCall = 1000
	// lastReplies is how long calls under way get to answer once the client's input has ended.
	lastReplies = 200 * time.Millisecond
)

var errTooLarge = fmt.Errorf("the message is over the limit of %d MB; send less", maxMessage>>20)

// stdio is the SDK's transport for one JSON message a line. The SDK's own cannot send a channel's
// notification, and ends the server, with every job, at the first malformed line.
type stdio struct {
	in         *bufio.Reader
	out        io.Writer
	writing    sync.Mutex
	unanswered atomic.Int64
	// quickly calls a tool that has nothing to wait for, and returns nil for any other.
	quickly func(ctx context.Context, params json.RawMessage) any
}

func (s *stdio) Connect(context.Context) (mcp.Connection, error) { return s, nil }
func (*stdio) SessionID() string                                 { return "" }
func (*stdio) Close() error                                      { return nil }

func (s *stdio) Read(ctx context.Context) (jsonrpc.Message, error) {
	for {
		line, err := s.line()
		if err != nil && !errors.Is(err, errTooLarge) {
			for deadline := time.Now().Add(lastReplies); s.unanswered.Load() > 0 && time.Now().Before(deadline); {
				time.Sleep(time.Millisecond)
			}
			return nil, err
		}
		var message jsonrpc.Message
		if err == nil {
			message, err = decode(line)
		}
		var answer *reply
		if err != nil {
			answer = &reply{Error: &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: err.Error()}}
		} else if answer = s.shortcut(ctx, message); answer == nil {
			return message, nil
		}
		answer.Version = "2.0"
		data, _ := json.Marshal(answer)
		if err := s.send(data); err != nil {
			return nil, err
		}
	}
}

// reply is a response that does not come from the SDK.
type reply struct {
	Version string         `json:"jsonrpc"`
	ID      any            `json:"id"`
	Result  any            `json:"result,omitempty"`
	Error   *jsonrpc.Error `json:"error,omitempty"`
}

// shortcut answers a short call that overtakes no other, or leaves the message to the SDK,
// whose dispatch takes longer than such a call does. Nothing is read meanwhile.
func (s *stdio) shortcut(ctx context.Context, message jsonrpc.Message) *reply {
	request, ok := message.(*jsonrpc.Request)
	if !ok || !request.IsCall() {
		return nil
	}
	if request.Method == "tools/call" && len(request.Params) <= shortCall && s.unanswered.Load() == 0 {
		if result := s.quickly(ctx, request.Params); result != nil {
			return &reply{ID: request.ID.Raw(), Result: result}
		}
	}
	s.unanswered.Add(1)
	return nil
}

// line returns the next line that is not blank.
func (s *stdio) line() (line []byte, err error) {
	for size := 0; ; {
		part, err := s.in.ReadSlice('\n')
		if size += len(part); size <= maxMessage {
			line = append(line, part...)
		}
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
		case size > maxMessage:
			return nil, errTooLarge
		case size > len("\r\n"):
			return line, nil
		case err != nil:
			return nil, err
		default:
			line, size = nil, 0
		}
	}
}

// decode reads requests itself, because the SDK's decoder allocates 64 KB for each.
func decode(line []byte) (jsonrpc.Message, error) {
	var wire struct {
		Version string `json:"jsonrpc"`
		ID      any
		Method  string
		Params  json.RawMessage
	}
	if json.Unmarshal(line, &wire) != nil || wire.Version != "2.0" {
		return nil, errors.New("the line is not a JSON-RPC 2.0 message; send one object a line")
	}
	if wire.Method == "" {
		return jsonrpc.DecodeMessage(line)
	}
	id, err := jsonrpc.MakeID(wire.ID)
	return &jsonrpc.Request{ID: id, Method: wire.Method, Params: wire.Params}, err
}

func (s *stdio) Write(_ context.Context, message jsonrpc.Message) error {
	if _, ok := message.(*jsonrpc.Response); ok {
		defer s.unanswered.Add(-1)
	}
	data, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	return s.send(data)
}

func (s *stdio) send(message []byte) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	_, err := s.out.Write(append(message, '\n'))
	return err
}
