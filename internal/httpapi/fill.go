package httpapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"skeg/internal/command"
	"skeg/internal/fault"
)

type fillBody struct {
	inTab
	Fields []fillField `json:"fields" jsonschema:"a select takes an option's value or label, and a checkbox \"true\" or \"false\""`
	Submit string      `json:"submit,omitempty" jsonschema:"enter presses Enter, form submits the last field's form, auto clicks its submit button; anything else is a selector to click"`
}

type fillField struct {
	Selector string  `json:"selector"`
	Value    *string `json:"value"`
}

type filledField struct {
	Selector string          `json:"selector"`
	Success  bool            `json:"success"`
	Error    string          `json:"error,omitempty"`
	Code     fault.Code      `json:"code,omitempty"`
	Ref      string          `json:"ref,omitempty"`
	Effect   json.RawMessage `json:"effect,omitempty"`
}

func fill(j *job, body fillBody) (fields, error) {
	for i, field := range body.Fields {
		if field.Selector == "" || field.Value == nil {
			return nil, missing(`"selector" and "value" in "fields"[%d]`, i)
		}
	}
	if err := j.enter(body.Tab); err != nil {
		return nil, err
	}
	filled, last := []filledField{}, ""
	for _, field := range body.Fields {
		result := filledField{Selector: field.Selector}
		if err := j.fillOne(&result, *field.Value); err != nil {
			failure := fault.From(err)
			// A value that a date field cannot hold is that field's failure, not the request's.
			if !refusedByPage(err) && (failure.Code != fault.BadArgument || result.Ref == "") {
				return fields{"filled": filled, "submitted": false}, err
			}
			result.Error, result.Code = failure.Message, failure.Code
		}
		filled, last = append(filled, result), cmp.Or(result.Ref, last)
	}
	reply := fields{"filled": filled, "submitted": false}
	var err error
	switch {
	case body.Submit == "":
	case len(filled) > 0 && last == "" && (body.Submit == "enter" || body.Submit == "form" || body.Submit == "auto"):
		err = fault.New(fault.NotFound, "none of the fields was found, so nothing was submitted")
	default:
		var done acted
		if done, err = j.submit(body.Submit, last); done.Effect != nil {
			reply["effect"] = done.Effect
		}
		reply["submitted"] = err == nil
	}
	if refusedByPage(err) {
		reply["submitError"], reply["code"], err = err.Error(), fault.From(err).Code, nil
	}
	reply["_fillMs"] = j.elapsed()
	return reply, err
}

func (j *job) fillOne(result *filledField, value string) error {
	picked, err := j.pick(command.PickArgs{Selector: result.Selector})
	if err != nil {
		return err
	}
	result.Ref = picked.Ref
	name, args := "fill", fields{"target": "@" + picked.Ref}
	switch picked.Takes {
	case "select":
		name, args["values"] = "select", []string{value}
	case "check":
		switch strings.ToLower(value) {
		case "true":
			name = "check"
		case "false":
			name = "uncheck"
		default:
			return fault.New(fault.WrongElement, `a checkbox or radio button takes "true" or "false"`)
		}
	default:
		args["text"], args["keys"] = value, true
	}
	var done struct {
		acted
		Value       *string
		Differs     bool
		TruncatedAt int
	}
	if err := j.call(name, args, &done); err != nil {
		return err
	}
	result.Effect = done.Effect
	switch {
	case done.TruncatedAt > 0:
		result.Error = fmt.Sprintf("Truncated to maxlength=%d", done.TruncatedAt)
	case done.Differs && done.Value == nil:
		return fault.New(fault.NotApplied, "Value mismatch: the password field does not hold what was typed")
	case done.Differs && *done.Value != strings.TrimRight(value, "\r\n"): // Enter leaves nothing in a one-line field
		return fault.New(fault.NotApplied, "Value mismatch: expected %q, got %q", value, *done.Value)
	}
	result.Success = true
	return nil
}

// submit fails unless the page shows that something was submitted. field is the ref of the last one found.
func (j *job) submit(how, field string) (done acted, err error) {
	byButton := how != "enter" && how != "form" && how != "auto"
	watched := command.Picked{Ref: field}
	if byButton {
		watched, err = j.pick(command.PickArgs{Selector: how})
	} else if field == "" {
		watched, err = j.pick(command.PickArgs{Selector: ":root"})
	}
	var form command.FormNear
	if err == nil {
		err = j.call("route-watch", target(watched.Ref), &form)
	}
	switch {
	case err != nil:
	case byButton:
		err = j.call("click", target(watched.Ref), &done)
	case how == "enter":
		if field != "" {
			err = j.call("focus", target(field), nil)
		}
		if err == nil {
			err = j.call("press", fields{"key": "Enter"}, &done)
		}
	case !form.HasForm:
		err = fault.New(fault.NotFound, "the page has no form")
	case how == "form":
		err = j.call("route-submit", target(watched.Ref), &done)
	case form.Button == "":
		err = fault.New(fault.NotFound, "the form has no submit button")
	default:
		err = j.call("click", target(form.Button), &done)
	}
	var seen command.Submission
	if err == nil {
		err = j.call("route-submission", target(watched.Ref), &seen)
	}
	switch effect := effectOf(done); {
	case fault.Is(err, fault.TabGone) || fault.Is(err, fault.TabNotFound) && done.Effect != nil:
		return done, nil // as a login window does, the tab has closed itself
	case err != nil || seen.Sent || effect.Navigation != nil:
		return done, err
	case seen.Invalid != "":
		return done, fault.New(fault.NotApplied, "the form was not submitted: %s", seen.Invalid)
	case seen.NewLine:
		return done, fault.New(fault.NotApplied, "Enter only added a line to the field")
	case effect.QuietMs > 0 && len(effect.Requests) == 0:
		return done, fault.New(fault.NotApplied, "no form was submitted, and nothing changed within %d ms", effect.QuietMs)
	}
	return done, nil
}
