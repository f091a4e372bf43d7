package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"skeg/internal/daemon"
)

// wire stands between the SDK and a client's streams, because the SDK ends the session at a line that it cannot read.
type wire struct {
	in   *bufio.Reader
	line bytes.Reader
	// batches is set for the early versions of the protocol, which allow them.
	batches bool

	mu  sync.Mutex
	out io.Writer
}

func (w *wire) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(p)
}

func (*wire) Close() error { return nil }

// Read gives the sound lines, and answers the others.
func (w *wire) Read(p []byte) (int, error) {
	for w.line.Len() == 0 {
		line, err := w.next()
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
			if err != nil {
				return 0, err
			}
			continue
		}
		code, message := w.judge(line)
		if code == 0 {
			w.line.Reset(append(line, '\n'))
		} else if _, err := fmt.Fprintf(w, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, message); err != nil {
			return 0, err
		}
	}
	return w.line.Read(p)
}

// next keeps only enough of a long line to show that it is too long.
func (w *wire) next() (line []byte, err error) {
	for more := true; more && err == nil; {
		var part []byte
		if part, more, err = w.in.ReadLine(); len(line) <= daemon.MaxRequest {
			line = append(line, part...)
		}
	}
	return line, err
}

func (w *wire) judge(line []byte) (code int, message string) {
	messages := []json.RawMessage{bytes.Clone(line)}
	switch {
	case len(line) >= daemon.MaxRequest:
		return jsonrpc.CodeInvalidRequest, fmt.Sprintf("the line is over the limit of %d MB", daemon.MaxRequest>>20)
	case !json.Valid(line):
		return jsonrpc.CodeParseError, "Parse error: the line is not JSON; send each message on one line"
	case line[0] == '[' && (!w.batches || json.Unmarshal(line, &messages) != nil || len(messages) == 0):
		return jsonrpc.CodeInvalidRequest, "Invalid request: send each message on a line of its own, not in a list"
	}
	for _, raw := range messages {
		decoded, err := jsonrpc.DecodeMessage(raw)
		if err != nil {
			return jsonrpc.CodeInvalidRequest, `Invalid request: a message is an object with "jsonrpc": "2.0", a method and an id`
		}
		var hello struct{ ProtocolVersion string }
		if request, ok := decoded.(*jsonrpc.Request); ok && request.Method == "initialize" && json.Unmarshal(request.Params, &hello) == nil {
			w.batches = hello.ProtocolVersion == "2024-11-05" || hello.ProtocolVersion == "2025-03-26"
		}
	}
	return 0, ""
}
