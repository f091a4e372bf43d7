package main

import (
	"context"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/voice"
	"skeg/internal/voice/panel"
	"skeg/internal/voice/speech"
)

const panelAddress voice.Kind = "panel"

type voiceArgs struct {
	PushToTalk bool `json:"pushToTalk,omitempty" flag:"push-to-talk" jsonschema:"send audio only while Space or the panel's button is held; no wake phrase is needed"`
}

func voiceCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "voice", Attended: true, Topic: command.Converse, Summary: `Browse by talking. "Hey browser" wakes it, and "just stop" puts it to sleep.`,
		Details: "It needs ELEVENLABS_API_KEY, MISTRAL_API_KEY or OPENAI_API_KEY, in the environment or in .env, or else SKEG_STT_URL and SKEG_TTS_URL. " +
			"Audio goes to the recogniser only while someone speaks, also when asleep; mute stops it, and it is never stored. Ctrl+C quits.",
		Examples: []string{"voice", "voice --push-to-talk"},
	}, func(ctx context.Context, app *cli.App, args voiceArgs) (command.Result, error) {
		return nil, talk(ctx, app, args)
	})
}

func talk(ctx context.Context, app *cli.App, args voiceArgs) error {
	browsing, setup, err := newAgent(app)
	if err != nil {
		return err
	}
	screen, err := panel.Listen()
	if err != nil {
		return err
	}
	defer screen.Close()
	printEvent(app, voice.Event{Kind: panelAddress, Text: screen.URL()})
	show := func(event voice.Event) {
		screen.Show(event)
		printEvent(app, event)
	}
	var conversation *voice.Conversation
	thinking := setup
	thinking.Retrying = func(reason string) { conversation.Retrying(reason) }
	browsing.Model, browsing.NoModel = thinking.NewModel()
	setup.Retrying = func(reason string) { show(voice.Event{Kind: voice.Problem, Text: reason}) }
	recognizer, listener, deaf := speech.NewRecognizer(setup)
	synthesizer, _, dumb := speech.NewSynthesizer(setup)
	conversation = voice.Start(voice.Parts{
		Agent: browsing, Recognizer: recognizer, Synthesizer: synthesizer, Loudspeaker: screen, PushToTalk: args.PushToTalk, Show: show,
	})
	defer conversation.Close()
	screen.Serve(conversation)

	if deaf == nil && args.PushToTalk {
		app.Say("Audio goes to %s only while you hold Space or the button in the panel. skeg never stores it.", listener)
	} else if deaf == nil {
		app.Say("Audio goes to %s only while someone speaks, also when asleep. Mute stops it, and skeg never stores it.", listener)
	}
	for _, problem := range []error{deaf, dumb, browsing.NoModel} {
		if problem != nil {
			conversation.Report(problem)
		}
	}
	// Any command starts the browser, and gives the tab name a tab.
	if _, err := app.Caller.Call(ctx, app.Request("tab list", nil)); err != nil {
		return err
	}
	silent, err := openAudio(ctx, app, screen.AudioURL(true))
	if err != nil {
		return err
	}
	if silent {
		conversation.Report(fault.New(fault.Unsupported, "the browser is headless, so it plays no sound").
			WithNext("skeg kill, then run skeg voice where there is a display"))
	}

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
			if !daemonRuns(ctx, app) && ctx.Err() == nil {
				return fault.New(fault.BrowserGone, "the browser was ended, and the microphone with it").WithNext("skeg voice")
			}
			if _, err := openAudio(ctx, app, screen.AudioURL(false)); err != nil && ctx.Err() == nil {
				return err
			}
		}
	}
}

// openAudio opens the tab that holds the microphone. It closes itself when the panel's server does.
func openAudio(ctx context.Context, app *cli.App, address string) (silent bool, err error) {
	_, err = app.Call(ctx, "audio", command.AudioArgs{URL: address}, &silent)
	return silent, err
}
