package httpapi

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"skeg/internal/command"
	"skeg/internal/config"
	"skeg/internal/fault"
	"skeg/internal/surfagent"
)

// MaxBody is the most bytes that a request's body may have.
const MaxBody = 8 << 20

// receive ignores Content-Type, which curl -d gets wrong.
func receive(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	const uploadLimit = time.Minute
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(uploadLimit)) // a connection without deadlines is still read
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, fault.New(fault.TooLarge, "the body is over the limit of %d MB", MaxBody>>20)
	} else if err != nil {
		return nil, fault.New(fault.BadArgument, "the body could not be read: %w", err).WithNext("send the request again")
	}
	_ = control.SetReadDeadline(time.Time{}) // or the deadline would cancel a long command
	if body, err = config.DecodeText(body); err != nil {
		return nil, invalidJSON(err)
	}
	return bytes.TrimSpace(body), nil
}

func checkObject(body []byte) error {
	if err := json.Unmarshal(body, new(json.RawMessage)); err != nil {
		return invalidJSON(err)
	}
	if body[0] != '{' {
		return fault.New(fault.BadArgument, "Invalid JSON: the body must be an object").WithNext(seeReference)
	}
	return nil
}

// knownFields drops unknown fields, and takes null and "" for a field that was left out.
func knownFields(raw []byte, params []command.Param) (json.RawMessage, error) {
	var given map[string]json.RawMessage
	if err := checkObject(raw); err != nil {
		return nil, err
	}
	_ = json.Unmarshal(raw, &given) // it has just been checked
	known := map[string]json.RawMessage{}
	for _, param := range params {
		value := given[param.Name]
		if text := string(value); text == "" || text == "null" || text == `""` && param.Type.Kind() == reflect.String {
			if param.Required {
				return nil, surfagent.Missing("%q", param.Name)
			}
			continue
		}
		if json.Unmarshal(value, reflect.New(param.Type).Interface()) != nil {
			return nil, surfagent.BadField(param.Name, typeName(command.SchemaOf([]command.Param{param}).Properties[param.Name]))
		}
		if param.HoldsNull(value) {
			return nil, surfagent.BadField(param.Name, "made of strings, not null")
		}
		var word string
		if len(param.Enum) > 0 && (json.Unmarshal(value, &word) != nil || !slices.Contains(param.Enum, word)) {
			return nil, surfagent.BadField(param.Name, "one of "+strings.Join(param.Enum, ", "))
		}
		known[param.Name] = value
	}
	return command.Marshal(known)
}

const seeReference = surfagent.SeeReference

func invalidJSON(err error) error {
	return fault.New(fault.BadArgument, "Invalid JSON: %w", err).WithNext("send one JSON object as the body")
}
