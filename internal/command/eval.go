package command

import (
	"context"
	"encoding/base64"
	"strings"

	"skeg/internal/fault"
)

type evalArgs struct {
	Script string `json:"script" arg:"SCRIPT…" is:"script" jsonschema:"the JavaScript"`
	Base64 bool   `json:"base64,omitempty" flag:"base64,b" jsonschema:"the script is in base64"`
	Stdin  bool   `json:"stdin,omitempty" flag:"stdin" tool:"-" jsonschema:"on the command line, read the script from standard input"`
}

func eval(ctx context.Context, c *Call, args evalArgs) (evalResult, error) {
	if args.Base64 {
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(args.Script))
		if err != nil {
			return evalResult{}, fault.New(fault.BadArgument, "the script is not valid base64: %w", err).WithNext("encode it again, or use --stdin")
		}
		args.Script = string(decoded)
	}
	result, err := c.Tab.Eval(ctx, args.Script)
	return evalResult{result}, err
}
