package speech

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"skeg/internal/agent/remote"
	"skeg/internal/fault"
)

var errNoVoice = errors.New("no voice that it may use")

func noVoice(service *remote.Service) *fault.Error {
	return fault.New(fault.Provider, "the account at %s has %w", service.Name, errNoVoice).
		WithNext("add a voice to the account, and set SKEG_VOICE to its id")
}

// firstWithVoice speaks through the first of several services that has a voice.
type firstWithVoice struct {
	left []Named[Synthesizer]
	tell func(reason string)
}

func (f *firstWithVoice) Speak(ctx context.Context, text string, play func([]byte)) error {
	for {
		err := f.left[0].Client.Speak(ctx, text, play)
		if !errors.Is(err, errNoVoice) || len(f.left) == 1 {
			return err
		}
		if f.left = f.left[1:]; f.tell != nil {
			f.tell(err.Error() + ", so " + f.left[0].Name + " speaks")
		}
	}
}

// orAlias leaves the choice of a model to a server. One that demands a name is given the alias that such servers keep for their own.
func orAlias(model *string, alias string, request func() error) error {
	err := request()
	refusal, refused := errors.AsType[*remote.Failure](err)
	if refused && *model == "" && refusal.Says("model") &&
		slices.Contains([]int{http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity}, refusal.Status) {
		*model = alias
		return request()
	}
	return err
}
