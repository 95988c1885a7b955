// Package gemini is the voice engine for Gemini Live. It translates messages and makes the SDK safe to use; it decides nothing.
package gemini

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/genai"

	"voxa/core/operator/engine"
)

const (
	googleURL      = "wss://generativelanguage.googleapis.com"
	connectTimeout = 10 * time.Second
	writeTimeout   = 10 * time.Second
	readTimeout    = 2 * time.Minute
)

// Engine connects to Gemini Live.
type Engine struct {
	Key   string
	Model string
	// URL replaces Google's address, as ws://HOST or wss://HOST.
	URL string
}

// Connect implements engine.Engine.
func (e Engine) Connect(ctx context.Context, setup engine.Setup) (engine.Link, error) {
	config, err := liveConfig(e.Model, setup)
	if err != nil {
		return nil, &engine.Failure{Kind: engine.Fatal, Message: err.Error()}
	}
	client, err := genai.NewClient(ctx, &genai.ClientConfig{
		APIKey: e.Key, Backend: genai.BackendGeminiAPI,
		// The SDK's default version does not serve Live.
		HTTPOptions: genai.HTTPOptions{BaseURL: cmp.Or(e.URL, googleURL), APIVersion: "v1beta"},
	})
	if err != nil {
		return nil, e.explain(err)
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()

	// The SDK ignores its context, so a late session is closed by whoever made it.
	type outcome struct {
		session *genai.Session
		err     error
	}
	done := make(chan outcome)
	go func() {
		session, err := client.Live.Connect(ctx, e.Model, config)
		select {
		case done <- outcome{session, err}:
		case <-ctx.Done():
			_ = session.Close()
		}
	}()
	select {
	case made := <-done:
		if made.err != nil {
			return nil, e.explain(made.err)
		}
		return &link{engine: e, session: made.session, readTimeout: readTimeout, writeTimeout: writeTimeout}, nil
	case <-ctx.Done():
		return nil, e.explain(ctx.Err())
	}
}
