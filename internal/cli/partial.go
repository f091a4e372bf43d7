package cli

import "errors"

// FailPartly ends a local command that got part of the way. With --json, what it has stands beside the error.
func (a *App) FailPartly(data any, failure error) error {
	if !a.Settings.JSON {
		return failure
	}
	raw, err := marshal(data)
	if err == nil {
		err = a.printEnvelope(false, raw, a.failure(failure))
	}
	if err != nil {
		return errors.Join(failure, err)
	}
	return ErrReported
}
