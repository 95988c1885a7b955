package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"voxa/core/operator/engine"
	"voxa/core/relay"
	"voxa/core/relay/hosted"
	"voxa/core/relay/server/ledger"
)

// slice is how much of a call is paid for ahead, and so the most that a crash costs a laptop.
const slice = time.Minute

// verdict is a failure of the relay's own making, which the laptop may be told as it is.
type verdict struct{ *engine.Failure }

func (v verdict) Unwrap() error { return v.Failure }

func fatal(format string, args ...any) verdict {
	return verdict{&engine.Failure{Kind: engine.Fatal, Message: fmt.Sprintf(format, args...)}}
}

// serveCall joins a laptop to the hosted voice model, for as long as its quota lasts.
func (n *Node) serveCall(l *laptop, stream net.Conn) {
	err := n.hostCall(l, stream)
	_, isOurs := errors.AsType[verdict](err)
	if failure, ok := errors.AsType[*engine.Failure](err); ok && !isOurs && failure.Kind == engine.Fatal {
		// Its cure, such as a new key, is for the relay's owner.
		slog.Error("the voice model refused a call", "error", err)
		err = fatal("The relay's voice model is out of service; tell the relay's owner, or set a Gemini key of your own.")
	}
	_ = stream.SetWriteDeadline(time.Now().Add(relay.Patience))
	_ = hosted.Fail(stream, err)
}

func (n *Node) hostCall(l *laptop, stream net.Conn) error {
	if n.options.Model == nil {
		return fatal("This relay hosts no voice model; set a Gemini key of your own.")
	}
	meter := &meter{node: n, laptop: l.id}
	if err := meter.extend(); err != nil {
		return err
	}
	n.metrics.calls.Inc()
	defer n.metrics.calls.Dec()

	ctx, end := context.WithCancelCause(n.ctx)
	settled := make(chan struct{})
	go func() {
		defer close(settled)
		end(meter.run(ctx))
	}()
	err := hosted.Serve(ctx, n.limited(l, stream), n.options.Model)
	end(nil)
	<-settled
	return err
}

// meter pays for one call, a slice at a time.
type meter struct {
	node      *Node
	laptop    string
	account   ledger.Account
	paidUntil time.Time
}

// run returns when the quota is spent, or when ctx ends and the rest of the slice is refunded.
func (m *meter) run(ctx context.Context) error {
	began := time.Now()
	defer func() { m.node.metrics.callSeconds.Add(time.Since(began).Seconds()) }()
	for {
		select {
		case <-time.After(time.Until(m.paidUntil)):
			if err := m.extend(); err != nil {
				return err
			}
		case <-ctx.Done():
			refunding, cancel := ledgerContext()
			defer cancel()
			return m.account.Refund(refunding, time.Until(m.paidUntil))
		}
	}
}

func (m *meter) extend() error {
	ctx, cancel := ledgerContext()
	defer cancel()
	now, quota := time.Now(), m.node.options.Quota
	m.account = m.node.Ledger.Account(m.laptop, now)
	granted, err := m.account.Reserve(ctx, slice, quota)
	if err == nil && granted == 0 {
		m.node.metrics.refuse("quota")
		return fatal("This month's %.4g minutes of hosted voice are used up; type instead, or set a Gemini key of your own.", quota.Minutes())
	}
	m.paidUntil = now.Add(granted)
	return err
}

// ledgerContext outlives the node's, so that a node which stops still settles its calls.
func ledgerContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), relay.Patience/2)
}

func (n *Node) serveUsage(l *laptop, stream net.Conn) {
	ctx, cancel := ledgerContext()
	defer cancel()
	if used, err := n.Ledger.Account(l.id, time.Now()).Used(ctx); err == nil {
		_ = relay.Send(stream, relay.Usage{UsedSeconds: int(used.Seconds()), QuotaSeconds: int(n.options.Quota.Seconds())})
	}
}
