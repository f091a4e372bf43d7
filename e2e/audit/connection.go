package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

type object = map[string]any

type message struct {
	ID     int             `json:"id"`
	Method string          `json:"method"`
	Params json.RawMessage `json:"params"`
	Result json.RawMessage `json:"result"`
	Error  *struct {
		Message string `json:"message"`
	} `json:"error"`
}

// connection is the observer's own line to one tab.
type connection struct {
	socket *websocket.Conn
	closed chan struct{}

	mu      sync.Mutex
	calls   int
	waiting map[int]chan message
}

// dialTab connects to the tab that shows an address. onEvent runs on the reader.
func dialTab(ctx context.Context, port, address string, onEvent func(message)) (*connection, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://127.0.0.1:"+port+"/json/list", http.NoBody)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var tabs []struct{ Type, URL, WebSocketDebuggerURL string }
	if err := json.NewDecoder(response.Body).Decode(&tabs); err != nil {
		return nil, err
	}
	for _, tab := range tabs {
		if tab.Type != "page" || tab.URL != address {
			continue
		}
		socket, _, err := websocket.Dial(ctx, tab.WebSocketDebuggerURL, nil) //nolint:bodyclose // the library closes it
		if err != nil {
			return nil, err
		}
		socket.SetReadLimit(-1)
		c := &connection{socket: socket, closed: make(chan struct{}), waiting: map[int]chan message{}}
		go c.read(ctx, onEvent)
		return c, nil
	}
	return nil, fmt.Errorf("no tab shows %s", address)
}

func (c *connection) read(ctx context.Context, onEvent func(message)) {
	defer close(c.closed)
	for {
		var m message
		if wsjson.Read(ctx, c.socket, &m) != nil {
			return
		}
		c.mu.Lock()
		reply := c.waiting[m.ID]
		delete(c.waiting, m.ID)
		c.mu.Unlock()
		if reply != nil {
			reply <- m
		} else {
			onEvent(m)
		}
	}
}

// call decodes the result into into, which may be nil.
func (c *connection) call(ctx context.Context, into any, method string, params object) error {
	reply := make(chan message, 1)
	c.mu.Lock()
	c.calls++
	id := c.calls
	c.waiting[id] = reply
	c.mu.Unlock()
	// A write whose context ends would close the socket.
	if err := wsjson.Write(context.WithoutCancel(ctx), c.socket, object{"id": id, "method": method, "params": params}); err != nil {
		return err
	}
	select {
	case m := <-reply:
		if m.Error != nil {
			return fmt.Errorf("%s: %s", method, m.Error.Message)
		} else if into == nil {
			return nil
		}
		return json.Unmarshal(m.Result, into)
	case <-c.closed:
		return errors.New("the observer's tab has closed")
	case <-ctx.Done():
		return fmt.Errorf("%s: %w", method, ctx.Err())
	}
}
