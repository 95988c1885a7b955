// Package hosted carries a voice model's link over one stream of a relay link. The model and
// its key are on the relay; the operator, its guards and its tools stay on the laptop.
package hosted

import (
	"context"
	"errors"
	"io"
	"net"

	"voxa/core/operator/engine"
	"voxa/core/relay"
)

// maxMessage is far above a second of audio or the longest tool result.
const maxMessage = 4 << 20

// reply is every message from the relay. The first has neither field when the model is ready.
type reply struct {
	Output  *engine.Output  `json:"output,omitempty"`
	Failure *engine.Failure `json:"failure,omitempty"`
}

// Engine is the laptop's end.
type Engine struct {
	// Open starts a stream to the relay.
	Open func(relay.Kind) (net.Conn, error)
}

// Connect implements engine.Engine.
func (e Engine) Connect(ctx context.Context, setup engine.Setup) (engine.Link, error) {
	conn, err := e.Open(relay.KindOperator)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err = relay.Send(conn, setup); err == nil {
		_, err = link{conn}.Receive()
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return link{conn}, nil
}

type link struct{ net.Conn }

func (l link) Send(input engine.Input) error { return relay.Send(l.Conn, input) }

func (l link) Receive() (engine.Output, error) {
	var r reply
	err := relay.Receive(l.Conn, maxMessage, &r)
	switch {
	case r.Failure != nil:
		return engine.Output{}, r.Failure
	case r.Output == nil:
		return engine.Output{}, err
	}
	return *r.Output, err
}

// Serve is the relay's end: it joins the laptop's stream to the model until either ends, or ctx does.
// It returns why, and leaves the stream open for Fail unless the laptop has hung up.
func Serve(ctx context.Context, stream io.ReadWriteCloser, model engine.Engine) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	links := make(chan engine.Link)
	go func() { end(forward(ctx, stream, model, links)) }()
	var modelLink engine.Link
	select {
	case modelLink = <-links:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	context.AfterFunc(ctx, func() { _ = modelLink.Close() })
	err := relay.Send(stream, reply{})
	for err == nil {
		var output engine.Output
		if output, err = modelLink.Receive(); err == nil {
			err = relay.Send(stream, reply{Output: &output})
		}
	}
	end(err)
	return context.Cause(ctx)
}

// forward does all the reading of the stream: the setup, and then the inputs.
func forward(ctx context.Context, stream io.ReadCloser, model engine.Engine, links chan<- engine.Link) error {
	var setup engine.Setup
	if err := relay.Receive(stream, maxMessage, &setup); err != nil {
		return err
	}
	connecting, cancel := context.WithTimeout(ctx, 2*relay.Patience)
	modelLink, err := model.Connect(connecting, setup)
	cancel()
	if err != nil {
		return err
	}
	select {
	case links <- modelLink:
	case <-ctx.Done():
		return modelLink.Close()
	}
	for {
		var input engine.Input
		if err := relay.Receive(stream, maxMessage, &input); err != nil {
			// The laptop reads no more, and only a close at this end releases a write that waits for it.
			_ = stream.Close()
			return err
		}
		_ = modelLink.Send(input) // when the link has failed, its Receive has the better reason
	}
}

// Fail tells the laptop why its call ended.
func Fail(stream io.Writer, cause error) error {
	failure, ok := errors.AsType[*engine.Failure](cause)
	if !ok {
		failure = &engine.Failure{Kind: engine.Lost, Message: "The relay lost its voice model; try again in a moment."}
	}
	return relay.Send(stream, reply{Failure: failure})
}
