// Package daemon is both ends of the socket between skeg's faces and the process that owns the
// browser: election, handshake, cancellation and shutdown.
//
// A connection carries one exchange. Each side opens with the magic word and a hello, without waiting
// for the other, so the handshake costs no round trip. The client adds its request, and the daemon
// its answer, text and data, perhaps after announcements. Every part is a frame: a four-byte length, then the bytes. The daemon
// says hello before it reads anything, so a client that got none knows that nothing was done.
//
// The hello and the operations "ping" and "stop" must stay as they are: they let any version of skeg
// name and end any other.
package daemon

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"net"

	"skeg/internal/fault"
)

// MaxRequest is the most bytes that one request may have, as JSON.
const MaxRequest = 32 << 20

const (
	magic    = "skeg"
	maxHello = 4 << 10
	maxReply = 1 << 30

	opCall = "call"
	opPing = "ping"
	opStop = "stop"
)

var (
	errForeign  = errors.New("the other end does not speak skeg's protocol")
	errTooLarge = errors.New("the message is over the size limit")
)

// Identity is what each end says about itself.
type Identity struct {
	Version string `json:"version"`
	Build   string `json:"build,omitempty"`
	PID     int    `json:"pid,omitempty"`
}

type hello struct {
	Identity
	Op string `json:"op,omitempty"`
	// Listens says that the client takes announcements.
	Listens bool `json:"listens,omitempty"`
}

// answer precedes a reply's text and data, which travel unencoded because they can be megabytes long.
type answer struct {
	// Announcement, if set, stands alone, and the answer is still to come.
	Announcement string `json:"announcement,omitempty"`

	Error *fault.Error `json:"error,omitempty"`
	Notes []string     `json:"notes,omitempty"`
	// Private is the reply's.
	Private bool `json:"private,omitempty"`
	// Unserved says that the daemon is ending and did not look at the request.
	Unserved bool `json:"unserved,omitempty"`
}

// send writes a prefix and frames with one system call.
func send(w io.Writer, prefix string, frames ...[]byte) error {
	buffers := net.Buffers{[]byte(prefix)}
	for _, frame := range frames {
		buffers = append(buffers, binary.BigEndian.AppendUint32(nil, uint32(len(frame))), frame)
	}
	_, err := buffers.WriteTo(w)
	return err
}

func encode(message any) []byte {
	data, _ := json.Marshal(message) // the messages are plain structs
	return data
}

func readFrame(r io.Reader, limit uint32) ([]byte, error) {
	var length [4]byte
	if _, err := io.ReadFull(r, length[:]); err != nil {
		return nil, err
	}
	size := binary.BigEndian.Uint32(length[:])
	if size > limit {
		return nil, errTooLarge
	}
	frame := make([]byte, size)
	_, err := io.ReadFull(r, frame)
	return frame, err
}

func readJSON(r io.Reader, limit uint32, into any) error {
	frame, err := readFrame(r, limit)
	if err == nil && json.Unmarshal(frame, into) != nil {
		return errForeign
	}
	return err
}

func readHello(r io.Reader) (hello, error) {
	var word [len(magic)]byte
	var h hello
	if _, err := io.ReadFull(r, word[:]); err != nil {
		return h, err
	}
	if string(word[:]) != magic {
		return h, errForeign
	}
	err := readJSON(r, maxHello, &h)
	return h, err
}

func tooLarge() error {
	return fault.New(fault.TooLarge, "the request is over the limit of %d MB", MaxRequest>>20).WithNext("send less at a time")
}
