package speech

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"skeg/internal/agent/remote"
)

const (
	second     = InputRate * 2 // bytes
	leastChunk = second / 10
	// leastCommit is above the 0.3 s under which Scribe refuses a commit and hangs up.
	leastCommit = second * 4 / 10
	// warmUp is how much audio Scribe wants in a session before it transcribes any.
	warmUp = 2 * second
)

// Scribe is ElevenLabs' realtime recogniser. It sends nothing between utterances: the service then
// hangs up, and the next utterance connects again while it is being spoken.
type Scribe struct {
	Service  remote.Service
	Model    string
	Language string

	line *scribeLine
}

// scribeLine is one connection.
type scribeLine struct {
	conn *websocket.Conn
	// messages is closed when the connection has ended.
	messages chan scribeMessage
	warm     bool
	// committed is the last transcript, which the service repeats as a partial.
	committed string
}

type scribeMessage struct {
	Type  string `json:"message_type"`
	Text  string `json:"text"`
	Error string `json:"error"`
}

type scribeChunk struct {
	Type       string `json:"message_type"`
	Audio      []byte `json:"audio_base_64"`
	Commit     bool   `json:"commit"`
	SampleRate int    `json:"sample_rate"`
}

var errHungUp = errors.New("the connection was closed")

// Check connects, and sends no audio.
func (s *Scribe) Check(ctx context.Context) error {
	return s.Service.Retry(ctx, func() error { return s.connect(ctx) })
}

// Close hangs up.
func (s *Scribe) Close() {
	if s.line != nil {
		_ = s.line.conn.CloseNow() // it may have ended already
		for range s.line.messages {
		}
		s.line = nil
	}
}

// Transcribe streams the utterance, from its start again if the connection drops.
func (s *Scribe) Transcribe(ctx context.Context, speech *Utterance, partial func(string)) (string, error) {
	var text string
	attempt := func() (err error) {
		if err = s.connect(ctx); err == nil {
			text, err = s.stream(ctx, speech, partial)
		}
		if err != nil {
			s.Close()
		}
		return err
	}
	err := s.Service.Retry(ctx, func() error {
		idle := s.line != nil
		err := attempt()
		if idle && errors.Is(err, errHungUp) {
			return attempt() // an idle line is expected to drop, so this is no failure to report
		}
		return err
	})
	return text, err
}

func (s *Scribe) connect(ctx context.Context) error {
	if s.line != nil {
		return nil
	}
	query := url.Values{"model_id": {s.Model}, "audio_format": {"pcm_16000"}, "commit_strategy": {"manual"}}
	if s.Language != "" {
		query.Set("language_code", s.Language)
	}
	ctx, cancel := context.WithTimeout(ctx, s.Service.Patience())
	defer cancel()
	address := strings.TrimRight(s.Service.URL, "/") + "/v1/speech-to-text/realtime?" + query.Encode()
	conn, response, err := websocket.Dial(ctx, address, &websocket.DialOptions{HTTPHeader: s.Service.Header(), HTTPClient: remote.Client})
	if err != nil {
		if response != nil && response.StatusCode != http.StatusSwitchingProtocols {
			return remote.Refusal(response)
		}
		return err
	}
	conn.SetReadLimit(1 << 20)
	s.line = &scribeLine{conn: conn, messages: make(chan scribeMessage, 16)}
	go s.line.read()

	// A bad key gets the upgrade too, so only the first message tells.
	select {
	case message, open := <-s.line.messages:
		err = message.failure(open)
	case <-ctx.Done():
		err = s.Service.Stalled()
	}
	if err != nil {
		s.Close()
	}
	return err
}

func (l *scribeLine) read() {
	defer close(l.messages)
	for {
		var message scribeMessage
		if wsjson.Read(context.Background(), l.conn, &message) != nil {
			return
		}
		l.messages <- message
	}
}

func (m scribeMessage) failure(open bool) error {
	switch {
	case !open || m.Type == "insufficient_audio_activity" || m.Type == "session_time_limit_exceeded":
		return errHungUp
	case m.Error == "":
		return nil
	}
	lasting := []string{"auth_error", "quota_exceeded", "unaccepted_terms", "invalid_request", "input_error", "chunk_size_exceeded"}
	return &remote.Failure{Code: m.Type, Message: fmt.Sprintf("%.300s (%s)", m.Error, m.Type), Passing: !slices.Contains(lasting, m.Type)}
}

func (s *Scribe) stream(ctx context.Context, speech *Utterance, partial func(string)) (string, error) {
	line := s.line
	if !line.warm {
		if err := s.send(ctx, make([]byte, warmUp), false); err != nil {
			return "", err
		}
		line.warm = true
	}
	var overdue <-chan time.Time // set once the utterance is committed
	for sent := 0; ; {
		pcm, ended, news := speech.since(sent)
		if overdue == nil && (ended || len(pcm) >= leastChunk) {
			sent += len(pcm)
			if ended {
				pcm = append(pcm, make([]byte, max(0, leastCommit-sent, leastChunk-len(pcm)))...)
				overdue = time.After(s.Service.Patience())
			}
			if err := s.send(ctx, pcm, ended); err != nil {
				return "", err
			}
		}
		select {
		case <-news:
		case <-ctx.Done():
			return "", ctx.Err()
		case <-overdue:
			return "", s.Service.Stalled()
		case message, open := <-line.messages:
			switch err := message.failure(open); {
			case err != nil:
				return "", err
			case message.Type == "committed_transcript" && overdue != nil:
				line.committed = message.Text
				return message.Text, nil
			case message.Type == "partial_transcript" && message.Text != line.committed:
				partial(message.Text)
			}
		}
	}
}

// send cuts the audio into chunks of 0.1 to 1 s.
func (s *Scribe) send(ctx context.Context, pcm []byte, commit bool) error {
	ctx, cancel := context.WithTimeout(ctx, s.Service.Patience())
	defer cancel()
	for len(pcm) > 0 {
		size := len(pcm)
		if size > second {
			size = second / 2
		}
		chunk := scribeChunk{"input_audio_chunk", pcm[:size], commit && size == len(pcm), InputRate}
		if wsjson.Write(ctx, s.line.conn, chunk) != nil {
			return s.line.lastWords()
		}
		pcm = pcm[size:]
	}
	return nil
}

// lastWords is the reason that the service gave for hanging up, if it gave one.
func (l *scribeLine) lastWords() error {
	_ = l.conn.CloseNow() // it is broken already
	for message := range l.messages {
		if err := message.failure(true); err != nil {
			return err
		}
	}
	return errHungUp
}
