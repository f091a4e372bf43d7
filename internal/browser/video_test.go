package browser

import (
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"testing"

	"skeg/internal/cdp"
	"skeg/internal/fault"
)

// olderChrome answers every call as Chrome answers one that it does not know.
type olderChrome struct {
	answers chan []byte
	closing sync.Once
}

func (c *olderChrome) Write(message []byte) error {
	var call struct {
		ID     int
		Method string
	}
	err := json.Unmarshal(message, &call)
	c.answers <- fmt.Appendf(nil, `{"id":%d,"error":{"code":-32601,"message":"'%s' wasn't found"}}`, call.ID, call.Method)
	return err
}

func (c *olderChrome) Read() ([]byte, error) {
	if answer, open := <-c.answers; open {
		return answer, nil
	}
	return nil, io.EOF
}

func (c *olderChrome) Close() error {
	c.closing.Do(func() { close(c.answers) })
	return nil
}

func TestABrowserWithoutVideoSaysSo(t *testing.T) {
	conn := cdp.Open(&olderChrome{answers: make(chan []byte, 1)})
	defer conn.Close()
	if _, err := startVideo(t.Context(), conn.Browser(), 30); !fault.Is(err, fault.Unsupported) {
		t.Fatalf("got %v", err)
	}
}
