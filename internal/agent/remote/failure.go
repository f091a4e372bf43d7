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
	// Next says what to change, where whoever found the failure knows.
	Next string
}

func (f *Failure) Error() string { return f.Message }

// Says reports whether the code or the message holds any of these lower-case words.
func (f *Failure) Says(words ...string) bool {
	text := strings.ToLower(f.Code + " " + f.Message)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// LacksModel reports a model that does not exist, or that the account's plan leaves out.
func (f *Failure) LacksModel() bool {
	return f.Says("tier_not_allowed", "model_not_found", "invalid_model", "model_access_denied", "not a valid model") ||
		(f.Status == http.StatusNotFound || f.Status == http.StatusForbidden) && f.Says("model") ||
		f.Status == http.StatusTooManyRequests && f.Says("limit: 0,") // Gemini's free plan
}

// outOfQuota goes by the words, because ElevenLabs sends it as 401, OpenAI as 429 and Anthropic as 400.
func (f *Failure) outOfQuota() bool {
	return f.Says("quota_exceeded", "insufficient_credits", "insufficient_quota", "credit balance is too low") ||
		f.Status == http.StatusPaymentRequired && f.Code != "paid_plan_required"
}

// Refusal reads a reply that is not a success.
func Refusal(response *http.Response) *Failure {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // a body cut short still has its status
	failure := ParseError(body)
	failure.Status = response.StatusCode
	failure.Message = fmt.Sprintf("%s (HTTP %d)", cmp.Or(failure.Message, http.StatusText(failure.Status)), failure.Status)
	failure.Passing = !failure.outOfQuota() && !failure.LacksModel() && (failure.Status >= 500 ||
		failure.Status == http.StatusRequestTimeout || failure.Status == http.StatusTooManyRequests)
	failure.After = retryAfter(response.Header)
	return failure
}

// InStream reads an error that came after a reply had begun as a success.
func InStream(event []byte) *Failure {
	failure := ParseError(event)
	failure.Message = cmp.Or(failure.Message, "it sent an error")
	failure.Passing = !failure.outOfQuota() && !failure.tooLong() && !failure.Says("invalid_")
	return failure
}

func (f *Failure) tooLong() bool {
	return f.Says("exceed_context_size", "context_length", "context length", "prompt is too long")
}

// ParseError finds the code and the message in any vendor's error body.
func ParseError(body []byte) *Failure {
	code, message := dig(body)
	return &Failure{Code: code, Message: fmt.Sprintf("%.500s", strings.Join(strings.Fields(message), " "))}
}

// dig descends through the wrappers: a list (Gemini), error (OpenAI), detail (ElevenLabs, FastAPI) and message (Mistral).
func dig(raw json.RawMessage) (code, message string) {
	if json.Unmarshal(raw, &message) == nil {
		return "", message
	}
	var list []struct{ Error json.RawMessage }
	if json.Unmarshal(raw, &list) == nil && len(list) > 0 && list[0].Error != nil {
		return dig(list[0].Error)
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
		if strings.Trim(code, "0123456789") == "" { // Mistral's codes are digits, and its types are names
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
	failed := fault.New(fault.Provider, "%s failed: %w", s.Name, f)
	switch {
	case f.Next != "":
		return failed.WithNext("%s", f.Next)
	case f.LacksModel():
		return failed.WithNext("set %s to a model that this account may use", s.ModelSetting)
	case f.tooLong():
		return failed.WithNext("give the model a context of 8,000 tokens or more, or set %s to another", s.ModelSetting)
	case f.outOfQuota():
		return fault.New(fault.Credentials, "the quota at %s is used up: %w", s.Name, f).
			WithNext("add credit to the account, or put another key in %s", s.KeySetting)
	case f.Status == http.StatusUnauthorized && s.Key == "":
		return fault.New(fault.Credentials, "%s wants a key: %w", s.Name, f).WithNext("set %s, in the environment or in .env", s.KeySetting)
	case f.Code == "missing_permissions" || f.Status == http.StatusForbidden:
		return fault.New(fault.Credentials, "%s does not allow this with that key: %w", s.Name, f).
			WithNext("give the key that permission, or put another in %s", s.KeySetting)
	case f.Status == http.StatusUnauthorized || f.Code == "auth_error" || f.Status == http.StatusBadRequest && f.Says("api key"): // Gemini
		return fault.New(fault.Credentials, "%s refused the key: %w", s.Name, f).WithNext("check %s, in the environment or in .env", s.KeySetting)
	case f.After > longestPause:
		return fault.New(fault.Provider, "%s is busy: %w", s.Name, f).WithNext("try again in %s", f.After.Round(time.Second))
	case f.Status == http.StatusTooManyRequests:
		return fault.New(fault.Provider, "%s is busy: %w", s.Name, f).WithNext("try again in a moment")
	case !f.Passing && f.Status != 0:
		return failed.WithNext("set %s to another model, or correct the service's address; skeg doctor --models checks them", s.ModelSetting)
	}
	return failed
}
