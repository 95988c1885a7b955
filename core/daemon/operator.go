package daemon

import (
	"context"

	"voxa/core/api"
	"voxa/core/card"
	"voxa/core/config"
	"voxa/core/control"
	"voxa/core/operator"
	"voxa/core/operator/engine"
	"voxa/core/operator/gemini"
	"voxa/core/tool"
)

type operatorParts struct {
	Operator *operator.Operator
}

func (d *Daemon) wireOperator(ctx context.Context) error {
	d.Operator = operator.New(ctx, operator.Options{
		Voice: d.Config.Voice, Tools: d.Tools, Cards: d.Cards, Events: d.Events, Store: d.Store, Journal: d.Journal,
		Engine: func(v config.Voice) engine.Engine {
			return gemini.Engine{Key: v.GeminiAPIKey, Model: v.GeminiModel, URL: v.GeminiURL}
		},
	})
	control.Handle(d.Control, "say", control.PersonOnly, func(ctx context.Context, a api.SayArgs) (api.SayReply, error) {
		reply, err := d.Operator.Say(ctx, tool.Caller{Via: card.ViaCLI, ID: a.ID}, a.Text)
		said := api.SayReply{Tool: reply.Tool, Reply: reply.Reply, Card: reply.Card, Result: reply.Result}
		if err != nil {
			said.Error = err.Error()
		}
		return said, nil
	})
	d.Go(ctx, d.Operator.Wait)
	return nil
}
