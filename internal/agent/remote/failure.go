package remote

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"skeg/internal/fault"
)

// Failure is one failed attempt.
type Failure struct {
	Status int
	// Code is the vendor's own name for it.
	Code    string
	Message string
	// Passing failures are worth another attempt, After the pause that the service asked for.
	Passing bool
	After   time.Duration
	Stalled bool
}

func (f *Failure) Error() string { return f.Message }

// outOfQuota goes by the code, because ElevenLabs sends it as 401 and OpenAI as 429.
func (f *Failure) outOfQuota() bool {
	return slices.Contains([]string{"quota_exceeded", "insufficient_credits", "insufficient_quota"}, f.Code) ||
		f.Status == http.StatusPaymentRequired && f.Code != "paid_plan_required"
}

// Refusal reads a reply that is not a success.
func Refusal(response *http.Response) *Failure {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // a body cut short still has its status
	failure := ParseError(body)
	failure.Status = response.StatusCode
	failure.Message = fmt.Sprintf("%s (HTTP %d)", cmp.Or(failure.Message, http.StatusText(failure.Status)), failure.Status)
	failure.Passing = !failure.outOfQuota() && (failure.Status >= 500 ||
		failure.Status == http.StatusRequestTimeout || failure.Status == http.StatusTooManyRequests)
	failure.After = retryAfter(response.Header)
	return failure
}

// ParseError finds the code and the message in any vendor's error body.
func ParseError(body []byte) *Failure {
	code, message := dig(body)
	return &Failure{Code: code, Message: fmt.Sprintf("%.300s", strings.Join(strings.Fields(message), " "))}
}

// dig descends through the wrappers: error (OpenAI), detail (ElevenLabs, FastAPI) and message (Mistral).
func dig(raw json.RawMessage) (code, message string) {
	if json.Unmarshal(raw, &message) == nil {
		return "", message
	}
	var object struct{ Error, Detail, Message, Code, Status, Type json.RawMessage }
	if json.Unmarshal(raw, &object) != nil {
		return "", string(raw)
	}
	for _, inner := range []json.RawMessage{object.Error, object.Detail, object.Message} {
		if code, message = dig(inner); message != "" {
			break
		}
	}
	for _, name := range []json.RawMessage{object.Code, object.Status, object.Type} {
		if code == "" {
			_ = json.Unmarshal(name, &code) // a number or nothing names no failure
		}
	}
	return code, message
}

func retryAfter(header http.Header) time.Duration {
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		return time.Duration(ms * float64(time.Millisecond))
	}
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil {
		return time.Duration(seconds * float64(time.Second))
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}

func (s *Service) explain(f *Failure) *fault.Error {
	switch {
	case f.outOfQuota():
		return fault.New(fault.Credentials, "the quota at %s is used up: %w", s.Name, f).
			WithNext("add credit to the account, or put another key in %s", s.KeySetting)
	case f.Status == http.StatusUnauthorized && s.Key == "":
		return fault.New(fault.Credentials, "%s wants a key: %w", s.Name, f).WithNext("set %s, in the environment or in .env", s.KeySetting)
	case f.Status == http.StatusUnauthorized || f.Code == "auth_error":
		return fault.New(fault.Credentials, "%s refused the key: %w", s.Name, f).WithNext("check %s, in the environment or in .env", s.KeySetting)
	case f.After > longestPause:
		return fault.New(fault.Provider, "%s is busy: %w", s.Name, f).WithNext("try again in %s", f.After.Round(time.Second))
	case f.Status == http.StatusTooManyRequests:
		return fault.New(fault.Provider, "%s is busy: %w", s.Name, f).WithNext("try again in a moment")
	}
	return fault.New(fault.Provider, "%s failed: %w", s.Name, f)
}
