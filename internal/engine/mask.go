package engine

import (
	"context"

	"skeg/internal/actionlog"
	"skeg/internal/fault"
	"skeg/internal/secret"
)

// Call runs one command. Every reply and error leaves the engine here, with the user's secrets masked.
func (e *Engine) Call(ctx context.Context, req Request) (Reply, error) {
	reply, err := e.call(ctx, req)
	// Other callers have given the values that they type. A flow's come from the environment, and its results are kept.
	if typed := e.typed.current(); typed != nil && req.Face == "flow" {
		if reply.Text = typed.text(reply.Text); err != nil {
			failure := fault.From(err)
			failure.Message, failure.Next = typed.text(failure.Message), typed.text(failure.Next)
			err = failure
		}
	}
	reply, err = masked(e.personal.current(), reply, err)
	return masked(e.secrets.Masker(), reply, err)
}

func masked(m *secret.Masker, reply Reply, err error) (Reply, error) {
	if m == nil {
		return reply, err
	}
	if err != nil {
		return Reply{}, maskedError(m, fault.From(err))
	}
	reply.Data, reply.Text, reply.Notes = m.JSON(reply.Data), m.Text(reply.Text), m.Lines(reply.Notes)
	return reply, nil
}

// maskedError drops the cause, which is not masked.
func maskedError(m *secret.Masker, failure *fault.Error) *fault.Error {
	return &fault.Error{Code: failure.Code, Message: m.Text(failure.Message), Next: m.Text(failure.Next), Acted: failure.Acted, Notes: m.Lines(failure.Notes), Data: m.JSON(failure.Data)}
}

func maskedRecord(m *secret.Masker, r actionlog.Record) actionlog.Record {
	if m == nil {
		return r
	}
	r.Args, r.URL, r.To, r.Effect.Effect = m.JSON(r.Args), m.Text(r.URL), m.Text(r.To), r.Effect.Map(m.Text)
	r.Recoveries = m.Lines(r.Recoveries)
	for _, el := range []*actionlog.Element{r.Element, r.Onto} {
		if el != nil {
			el.Name, el.Row = m.Text(el.Name), m.Text(el.Row)
		}
	}
	if r.Error != nil {
		r.Error = maskedError(m, r.Error)
	}
	return r
}
