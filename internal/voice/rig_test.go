package voice_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"skeg/internal/testkit"
	"skeg/internal/testkit/ports"
	"skeg/internal/voice"
	"skeg/internal/voice/speech"
	. "skeg/internal/voice/standin"
)

const microphoneRate = 48_000

// rig is the real `skeg voice`, in a browser whose microphone plays a file.
type rig struct {
	*transcript
	skeg      *testkit.Skeg
	process   *exec.Cmd
	ended     chan struct{}
	file      string
	debugPort int
	panelURL  string
	panel     *websocket.Conn
}

func startVoice(t testing.TB, microphone bool, env ...string) *rig {
	return startVoiceWith(t, nil, microphone, env...)
}

func startVoiceWith(t testing.TB, args []string, microphone bool, env ...string) *rig {
	r := &rig{transcript: newTranscript(t), file: filepath.Join(t.TempDir(), "microphone.wav"), debugPort: ports.Free(t), ended: make(chan struct{})}
	r.record(nil)
	flags := "--use-fake-device-for-media-stream\n--fail-audio-stream-creation"
	if microphone {
		flags = "--use-fake-device-for-media-stream\n--use-file-for-fake-audio-capture=" + r.file + "%noloop"
	}
	r.skeg = testkit.Private(t, append(env, "SKEG_ARGS="+flags, fmt.Sprint("SKEG_CDP_PORT=", r.debugPort))...)
	r.process = r.skeg.Command(context.Background(), append([]string{"voice", "--json"}, args...)...)
	out, err := r.process.StdoutPipe()
	testkit.Must(t, err)
	r.process.Stderr = r.process.Stdout
	testkit.Must(t, r.process.Start())
	address := make(chan string, 1)
	go func() {
		defer close(r.ended)
		for lines := bufio.NewScanner(out); lines.Scan(); {
			var line struct{ Data *voice.Event }
			switch {
			case json.Unmarshal(lines.Bytes(), &line) != nil || line.Data == nil:
				r.add("output", lines.Text())
			case line.Data.Kind == "panel":
				address <- line.Data.Text
			default:
				r.add(string(line.Data.Kind), line.Data.Text)
			}
		}
		close(address)
		r.add("exit", fmt.Sprint(r.process.Wait()))
	}()
	t.Cleanup(func() {
		r.quit()
		testkit.Lacks(t, r.String(), "DATA RACE")
	})
	r.panelURL = <-address
	r.panel = dial(t, strings.Replace(r.panelURL, "#", "socket?token=", 1))
	go func() {
		for err := error(nil); err == nil; {
			_, _, err = r.panel.Read(context.Background())
		}
	}()
	return r
}

func (r *rig) quit() {
	_ = r.process.Process.Signal(os.Interrupt) // it may have ended
	<-r.ended
}

func dial(t testing.TB, address string) *websocket.Conn {
	conn, _, err := websocket.Dial(t.Context(), address, nil)
	testkit.Must(t, err)
	conn.SetReadLimit(-1)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return conn
}

func (r *rig) record(pcm []byte) {
	quiet := Silence(time.Second/2, microphoneRate)
	testkit.Must(r.t, os.WriteFile(r.file, speech.WAV(slices.Concat(quiet, pcm, quiet), microphoneRate), 0o600))
}

// play sounds audio in the microphone now: unmuting opens it anew, and Chrome then reads the file from its start.
func (r *rig) play(pcm []byte) {
	r.record(pcm)
	for _, muted := range []bool{true, false} {
		testkit.Must(r.t, wsjson.Write(r.t.Context(), r.panel, map[string]any{"type": "mute", "muted": muted}))
	}
}

func (r *rig) say(words string) { r.play(Flite(r.t, words, microphoneRate)) }

// audioTab is a debugger's view of the tab that is the sound card.
type audioTab struct {
	t    testing.TB
	conn *websocket.Conn
}

type target struct{ ID, URL, WebSocketDebuggerURL string }

func (r *rig) audioTargets() []target {
	response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/json/list", r.debugPort))
	testkit.Must(r.t, err)
	defer response.Body.Close()
	var targets []target
	testkit.Must(r.t, json.NewDecoder(response.Body).Decode(&targets))
	return slices.DeleteFunc(targets, func(t target) bool { return !strings.Contains(t.URL, "?audio") })
}

func (r *rig) audioTab() audioTab {
	return audioTab{r.t, dial(r.t, r.audioTargets()[0].WebSocketDebuggerURL)}
}

type remoteObject struct {
	ObjectID string
	Value    json.RawMessage
}

func (a audioTab) call(method string, params map[string]any) (result struct{ Result, Objects remoteObject }) {
	testkit.Must(a.t, wsjson.Write(a.t.Context(), a.conn, map[string]any{"id": 1, "method": method, "params": params}))
	var reply json.RawMessage
	testkit.Must(a.t, wsjson.Read(a.t.Context(), a.conn, &reply))
	testkit.Lacks(a.t, string(reply[:min(len(reply), 2000)]), `"error"`)
	testkit.Must(a.t, json.Unmarshal(reply, &struct{ Result any }{&result}))
	return result
}

// tap records, on one clock, what the microphone gives and what goes to the loudspeaker.
func (a audioTab) tap() {
	prototype := a.call("Runtime.evaluate", map[string]any{"expression": "AudioWorkletNode.prototype"})
	nodes := a.call("Runtime.queryObjects", map[string]any{"prototypeObjectId": prototype.Result.ObjectID})
	a.call("Runtime.callFunctionOn", map[string]any{"objectId": nodes.Objects.ObjectID, "functionDeclaration": `function () {
		const player = this.find((node) => node.numberOfOutputs === 1), context = player.context;
		const both = context.createChannelMerger(2), recorder = context.createScriptProcessor(4096, 2, 1);
		window.tape = {recorder, channels: [[], []]};
		recorder.onaudioprocess = ({inputBuffer}) => tape.channels.forEach((channel, i) => channel.push(...inputBuffer.getChannelData(i)));
		player.connect(both, 0, 1).connect(recorder).connect(context.destination);
		const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
		navigator.mediaDevices.getUserMedia = async (wishes) => {
			const stream = await open(wishes);
			(tape.microphone = context.createMediaStreamSource(stream)).connect(both, 0, 0);
			return stream;
		};
	}`})
}

// take returns the two recordings since the last time, at the voice's rate, up to at least now.
func (a audioTab) take() (microphone, loudspeaker []byte) {
	reply := a.call("Runtime.evaluate", map[string]any{"returnByValue": true, "awaitPromise": true, "expression": `(async () => {
		for (const _ of [1, 2]) await new Promise((resolve) => tape.recorder.addEventListener('audioprocess', resolve, {once: true}));
		return tape.channels.map((channel) => btoa(Array.from(
			new Uint8Array(Int16Array.from(channel.splice(0), (sample) => sample * 32767).buffer), (byte) => String.fromCharCode(byte)).join('')));
	})()`})
	var channels [2][]byte
	testkit.Must(a.t, json.Unmarshal(reply.Result.Value, &channels))
	return channels[0], channels[1]
}
