package work

import (
	"cmp"
	"net/url"
	"time"

	"skeg/internal/effect"
)

const maxSockets = 200

type socket struct {
	// place is the address without its query, which may hold secrets.
	place string
	// used is set once the action has sent on it, and awaiting until something comes back.
	used, awaiting bool
}

// SocketOpened takes a new WebSocket.
func (l *Ledger) SocketOpened(id, address string) {
	if to, err := url.Parse(address); err == nil && len(l.sockets) < maxSockets {
		l.sockets[id] = &socket{place: to.Host + to.Path}
	}
}

// socketOf allows for one that was open before skeg came.
func (l *Ledger) socketOf(id string) *socket {
	if l.sockets[id] == nil {
		l.SocketOpened(id, "")
	}
	return cmp.Or(l.sockets[id], new(socket))
}

// FrameSent takes a frame that the page has sent. Unless it is a heartbeat, an action then awaits an answer.
func (l *Ledger) FrameSent(id, payload string, now time.Time) {
	if s := l.socketOf(id); !l.isHabit(messageOf("to "+id, nil, payload), now) && l.acting {
		s.used, s.awaiting, l.own.sentFrames = true, true, true
		l.Count++
	}
}

// FrameReceived takes a frame that has come. Unless it is a feed's, it answers the action that has used its socket.
func (l *Ledger) FrameReceived(id, payload string, now time.Time) {
	s := l.socketOf(id)
	if l.isHabit(messageOf("from "+id, nil, payload), now) || !s.used {
		return
	}
	if s.awaiting = false; l.acting {
		l.own.heardAt = now
		l.Answers++
	}
}

// SocketClosed takes the end of a WebSocket. One that leaves a frame unanswered has failed.
func (l *Ledger) SocketClosed(id string) {
	if s := l.sockets[id]; s != nil && s.awaiting {
		l.addNews(effect.Request{Method: "WebSocket", URL: s.place, Error: "closed before it answered"})
		l.Answers++
	}
	delete(l.sockets, id)
}

// SentFrames reports whether the action has sent on a WebSocket.
func (l *Ledger) SentFrames() bool { return l.own.sentFrames }

// HasSockets reports whether content could still come without a request.
func (l *Ledger) HasSockets() bool { return len(l.sockets) > 0 }

func (l *Ledger) awaitsFrame() bool {
	for _, s := range l.sockets {
		if s.awaiting {
			return true
		}
	}
	return false
}
