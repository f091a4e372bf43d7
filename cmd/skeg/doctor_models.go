package main

import (
	"context"
	"fmt"
	"sync"
	"time"

	"skeg/internal/agent"
	"skeg/internal/agent/model"
	"skeg/internal/fault"
	"skeg/internal/voice/speech"
)

// trial is a real request to one service. It says what came of it.
type trial struct {
	job, service string
	chosen       bool
	run          func(context.Context) (string, error)
}

// checkServices tries all at once, so that it takes as long as the slowest.
func (c *checkup) checkServices(ctx context.Context) {
	_, setup, err := newAgent(c.app)
	if err != nil {
		c.fail("settings", err)
		return
	}
	var talking sync.Mutex
	oneAtATime := func(tell func(string)) func(string) {
		return func(text string) {
			talking.Lock()
			defer talking.Unlock()
			tell(text)
		}
	}
	setup.Retrying, setup.Waiting = oneAtATime(setup.Retrying), oneAtATime(setup.Waiting)
	trials := c.trials(setup)
	texts, errs := make([]string, len(trials)), make([]error, len(trials))
	var running sync.WaitGroup
	for i, t := range trials {
		running.Go(func() {
			began := time.Now()
			texts[i], errs[i] = t.run(ctx)
			texts[i] = fmt.Sprintf("%s, in %d ms", texts[i], time.Since(began).Milliseconds())
		})
	}
	running.Wait()
	for i, t := range trials {
		switch {
		case errs[i] != nil:
			c.fail(t.job, errs[i])
		case t.chosen:
			c.ok(t.job, "%s: %s", t.service, texts[i])
		default:
			c.ok(t.job, "%s (not the first choice): %s", t.service, texts[i])
		}
	}
}

func (c *checkup) trials(setup agent.Setup) (trials []trial) {
	models, err := setup.Models()
	if err != nil {
		c.fail("model", err)
	}
	for i, client := range models {
		trials = append(trials, trial{"model", client.Service.Name, i == 0, func(ctx context.Context) (string, error) { return tryModel(ctx, client) }})
	}
	recognizers, deaf := speech.Recognizers(setup)
	for i, r := range recognizers {
		trials = append(trials, trial{"listening", r.Name, i == 0, func(ctx context.Context) (string, error) { return tryListening(ctx, r.Client) }})
	}
	synthesizers, dumb := speech.Synthesizers(setup)
	for i, s := range synthesizers {
		trials = append(trials, trial{"speaking", s.Name, i == 0, func(ctx context.Context) (string, error) { return trySpeaking(ctx, s.Client) }})
	}
	for _, missing := range []error{deaf, dumb} {
		if missing != nil { // only skeg voice needs them
			c.warn("speech", missing.Error(), fault.From(missing).Next)
		}
	}
	return trials
}

func tryModel(ctx context.Context, client *model.Client) (string, error) {
	tokens, err := agent.Check(ctx, client)
	if err != nil {
		failure := fault.From(err)
		failure.Message = client.Model + ": " + failure.Message
		return "", failure
	}
	said := client.Model + " called a tool and read its result"
	if used := tokens.Input + tokens.Output; used > 0 { // some servers do not count them
		said += fmt.Sprintf(", for %d tokens", used)
	}
	return said, nil
}

func tryListening(ctx context.Context, recognizer speech.Recognizer) (string, error) {
	defer recognizer.Close()
	var silence speech.Utterance
	silence.Append(make([]byte, 2*speech.InputRate))
	silence.End()
	_, err := recognizer.Transcribe(ctx, &silence, func(string) {})
	return "it transcribed a second of silence", err
}

func trySpeaking(ctx context.Context, synthesizer speech.Synthesizer) (string, error) {
	size := 0
	err := synthesizer.Speak(ctx, "Ready.", func(pcm []byte) { size += len(pcm) })
	return fmt.Sprintf("it sent %.1f s of audio for one word", float64(size)/(2*speech.OutputRate)), err
}
