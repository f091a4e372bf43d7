package main

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/engine"
	"skeg/internal/fault"
	"skeg/internal/voice"
	"skeg/internal/voice/panel"
	"skeg/internal/voice/speech"
)

const panelAddress voice.Kind = "panel"

func voiceCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "voice", Topic: command.Converse, Summary: `Browse by talking. "Hey browser" wakes it, and "just stop" puts it to sleep.`,
		Details: "It needs ELEVENLABS_API_KEY or MISTRAL_API_KEY, in the environment or in .env, or else SKEG_STT_URL and SKEG_TTS_URL. " +
			"Audio goes to the recogniser only while someone speaks, also when asleep; mute stops it, and it is never stored. Ctrl+C quits.",
		Examples: []string{"voice"},
	}, func(ctx context.Context, app *cli.App, _ struct{}) (command.Result, error) {
		return nil, talk(ctx, app)
	})
}

func talk(ctx context.Context, app *cli.App) error {
	browsing, setup, err := newAgent(app, func(reason string) { app.Say("⚠ %s", reason) })
	if err != nil {
		return err
	}
	screen, err := panel.Listen()
	if err != nil {
		return err
	}
	defer screen.Close()
	printEvent(app, voice.Event{Kind: panelAddress, Text: screen.URL()})
	recognizer, listener, deaf := speech.NewRecognizer(setup)
	synthesizer, _, dumb := speech.NewSynthesizer(setup)
	conversation := voice.Start(voice.Parts{
		Agent: browsing, Recognizer: recognizer, Synthesizer: synthesizer, Loudspeaker: screen,
		Show: func(event voice.Event) {
			screen.Show(event)
			printEvent(app, event)
		},
	})
	defer conversation.Close()
	screen.Serve(conversation)

	if deaf == nil {
		app.Say("Audio goes to %s only while someone speaks, also when asleep. Mute stops it, and skeg never stores it.", listener)
	}
	for _, problem := range []error{deaf, dumb, browsing.NoModel} {
		if problem != nil {
			conversation.Report(problem)
		}
	}
	card := soundCard{app, screen, conversation}
	if err := card.open(ctx, false); err != nil {
		return err
	}
	defer card.close(ctx)

	for lines := readLines(app.Stdin); ; {
		select {
		case <-ctx.Done():
			return nil
		case line, open := <-lines:
			if !open {
				lines = nil // listening goes on without a keyboard
			}
			conversation.Type(line)
		case <-screen.Lost:
			if err := card.reopen(ctx); err != nil && ctx.Err() == nil {
				return err
			}
		}
	}
}

// soundCard is the tab of the driven browser that holds the microphone.
type soundCard struct {
	app          *cli.App
	screen       *panel.Server
	conversation *voice.Conversation
}

func (s soundCard) call(ctx context.Context, args command.AudioArgs) (result command.AudioResult, err error) {
	raw, err := json.Marshal(args)
	if err != nil {
		return result, err
	}
	reply, err := s.app.Caller.Call(ctx, s.app.Request("audio", raw))
	if err == nil {
		err = json.Unmarshal(reply.Data, &result)
	}
	return result, err
}

func (s soundCard) open(ctx context.Context, again bool) error {
	result, err := s.call(ctx, command.AudioArgs{URL: s.screen.AudioURL(), Again: again})
	if err == nil && result.Silent && !again {
		s.conversation.Report(fault.New(fault.Unsupported, "the browser is headless, so it plays no sound").
			WithNext("skeg kill, then run skeg voice where there is a display"))
	}
	return err
}

// reopen brings back a tab that was closed, but never a browser that the person has ended.
func (s soundCard) reopen(ctx context.Context) error {
	if running, err := s.app.Daemon.Probe(ctx); err != nil || running == nil {
		return fault.New(fault.BrowserGone, "the browser was ended, and the microphone with it").WithNext("skeg voice")
	}
	if err := s.open(ctx, true); err != nil {
		return fault.From(err).WithNext("skeg voice")
	}
	return nil
}

func (s soundCard) close(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if running, _ := s.app.Daemon.Probe(ctx); running != nil {
		_, _ = s.call(ctx, command.AudioArgs{URL: s.screen.AudioURL(), Close: true}) // the page also lets go of the microphone by itself
	}
}

// printEvent writes the conversation on stdout, with --json one event a line.
func printEvent(app *cli.App, event voice.Event) {
	text := event.Text
	switch event.Kind {
	case voice.Level:
		return
	case voice.State:
		text = map[string]string{"asleep": `(asleep: say "hey browser")`, "muted": "(muted)"}[text]
	case voice.Partial:
		if text != "" {
			text = "  … " + text
		}
	case panelAddress:
		text = "The panel is at " + text
	case voice.Heard:
		text = "you: " + text
	case voice.Ignored:
		text = "(ignored: " + text + ")"
	case voice.Said:
		text = "skeg: " + text
	case voice.Step:
		text = stepLine(text, event.Detail, event.Failed)
	case voice.Problem:
		text = strings.TrimSuffix("⚠ "+text+"\n  next: "+event.Detail, "\n  next: ")
	}
	if data, err := json.Marshal(event); err == nil {
		_ = app.Print(command.Spec{}, engine.Reply{Data: data, Text: text}) // the panel and the voice go on without a terminal
	}
}
