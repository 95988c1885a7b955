package gemini

import (
	"encoding/json"
	"sync"
	"time"

	"google.golang.org/genai"

	"voxa/core/operator/engine"
)

type link struct {
	engine  Engine
	session *genai.Session
	// The link is closed when a Receive or a Send takes this long.
	readTimeout, writeTimeout time.Duration
	writing                   sync.Mutex // the SDK panics on concurrent sends
	// speaking is whether the last voice activity was a start. Only Receive uses it.
	speaking bool
}

func (l *link) Close() error { return l.session.Close() }

// deadline closes the link unless it is stopped in time. The SDK hides its socket, and sets no deadlines on it.
func (l *link) deadline(after time.Duration) *time.Timer {
	return time.AfterFunc(after, func() { _ = l.Close() })
}

func (l *link) Send(in engine.Input) error {
	l.writing.Lock()
	defer l.writing.Unlock()
	defer l.deadline(l.writeTimeout).Stop()
	if err := l.send(in); err != nil {
		return l.engine.explain(err)
	}
	return nil
}

func (l *link) send(in engine.Input) error {
	switch {
	case len(in.Audio) > 0:
		return l.session.SendRealtimeInput(genai.LiveRealtimeInput{Audio: &genai.Blob{Data: in.Audio, MIMEType: "audio/pcm;rate=16000"}})
	case in.AudioEnd:
		return l.session.SendRealtimeInput(genai.LiveRealtimeInput{AudioStreamEnd: true})
	case in.Result != nil:
		response := &genai.FunctionResponse{ID: in.Result.ID, Name: in.Result.Name}
		if err := json.Unmarshal(in.Result.Response, &response.Response); err != nil {
			return err
		}
		return l.session.SendToolResponse(genai.LiveToolResponseInput{FunctionResponses: []*genai.FunctionResponse{response}})
	case in.Tell != "" || in.Context != "":
		return l.session.SendClientContent(genai.LiveClientContentInput{
			Turns: genai.Text(in.Context + in.Tell), TurnComplete: new(in.Tell != ""),
		})
	}
	return nil
}

func (l *link) Receive() (out engine.Output, err error) {
	defer l.deadline(l.readTimeout).Stop()
	message, err := l.session.Receive()
	if err != nil {
		return out, l.engine.explain(err)
	}
	if activity := message.VoiceActivity; activity != nil {
		// The SDK loses the type on this API. Starts and ends alternate.
		l.speaking = activity.VoiceActivityType == genai.VoiceActivityTypeActivityStart || activity.VoiceActivityType == "" && !l.speaking
		out.SpeechBegan, out.SpeechEnded = l.speaking, !l.speaking
	}
	if message.ServerContent != nil {
		readContent(message.ServerContent, &out)
	}
	if out.Generated {
		l.speaking = false
	}
	if message.ToolCall != nil {
		for _, call := range message.ToolCall.FunctionCalls {
			args, _ := json.Marshal(call.Args) // it came from JSON
			out.Calls = append(out.Calls, engine.ToolCall{ID: call.ID, Name: call.Name, Args: args})
		}
	}
	if message.ToolCallCancellation != nil {
		out.Cancelled = message.ToolCallCancellation.IDs
	}
	if update := message.SessionResumptionUpdate; update != nil && update.Resumable {
		out.Resume = update.NewHandle
	}
	if message.GoAway != nil {
		out.GoAway = max(message.GoAway.TimeLeft, time.Millisecond)
	}
	if message.UsageMetadata != nil {
		out.Tokens, out.USD = int(message.UsageMetadata.TotalTokenCount), price(message.UsageMetadata)
	}
	return out, nil
}

func readContent(content *genai.LiveServerContent, out *engine.Output) {
	out.Interrupted, out.Generated, out.TurnComplete = content.Interrupted, content.GenerationComplete, content.TurnComplete
	if content.InputTranscription != nil {
		out.Heard = content.InputTranscription.Text
	}
	if content.OutputTranscription != nil {
		out.Said = content.OutputTranscription.Text
	}
	if content.ModelTurn != nil {
		for _, part := range content.ModelTurn.Parts {
			if part != nil && part.InlineData != nil {
				out.Audio = append(out.Audio, part.InlineData.Data...)
			}
		}
	}
}

// Dollars for a million tokens of gemini-3.8-live. Other models are estimated at the same prices.
const (
	textIn, audioIn   = 0.75, 3.00
	textOut, audioOut = 4.50, 12.00
)

func price(usage *genai.UsageMetadata) float64 {
	part := func(total int32, details []*genai.ModalityTokenCount, text, audio float64) float64 {
		cost := float64(total) * text
		for _, detail := range details {
			if detail != nil && detail.Modality == genai.MediaModalityAudio {
				cost += float64(detail.TokenCount) * (audio - text)
			}
		}
		return cost / 1e6
	}
	return part(usage.PromptTokenCount, usage.PromptTokensDetails, textIn, audioIn) +
		part(usage.ResponseTokenCount+usage.ThoughtsTokenCount, usage.ResponseTokensDetails, textOut, audioOut)
}
