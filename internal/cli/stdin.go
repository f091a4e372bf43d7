package cli

import (
	"context"
	"encoding/json"
	"io"

	"skeg/internal/config"
	"skeg/internal/daemon"
	"skeg/internal/fault"
	"skeg/internal/grammar"
	"skeg/internal/turn"
)

// Input reads standard input as text.
func (a *App) Input(ctx context.Context) (string, error) {
	data, err := turn.Await(ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(a.Stdin, daemon.MaxRequest+1)) })
	if ctx.Err() != nil {
		return "", fault.New(fault.Canceled, "interrupted while reading standard input").WithNext("end the input, or give the arguments on the line")
	}
	if err != nil {
		return "", fault.New(fault.FileError, "cannot read standard input: %w", err)
	}
	if len(data) > daemon.MaxRequest {
		return "", fault.New(fault.TooLarge, "standard input is over the limit of %d MB", daemon.MaxRequest>>20).WithNext("send less at a time")
	}
	if data, err = config.DecodeText(data); err != nil {
		return "", fault.New(fault.FileError, "standard input is not UTF-8 text: %w", err).WithNext("save it as UTF-8")
	}
	return string(data), nil
}

func (a *App) readStdin(ctx context.Context, line *grammar.Line) error {
	if line.Stdin == "" {
		return nil
	}
	text, err := a.Input(ctx)
	if err != nil {
		return err
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(line.Args, &fields)     // the parser wrote it
	fields[line.Stdin], _ = json.Marshal(text) // a string always encodes
	line.Args, err = json.Marshal(fields)
	return err
}
