package surfagent

import (
	"cmp"
	"fmt"
	"strings"

	"skeg/internal/command"
	"skeg/internal/effect"
	"skeg/internal/fault"
)

type fillBody struct {
	inTab
	Fields []fillField `json:"fields" is:"private" jsonschema:"a select takes an option's value or label, and a checkbox \"true\" or \"false\""`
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
	Effect   any             `json:"effect,omitempty"`
	Outcome  effect.ReadBack `json:"outcome,omitempty"`
}

func (b fillBody) does() []string {
	switch b.Submit {
	case "":
		return []string{"fill"}
	case "enter":
		return []string{"fill", "press"}
	}
	return []string{"fill", "click"}
}

func fill(j *job, body fillBody) (fields, error) {
	for i, field := range body.Fields {
		if field.Selector == "" || field.Value == nil {
			return nil, Missing(`"selector" and "value" in "fields"[%d]`, i)
		}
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
		var done *command.Report
		if done, err = j.submit(body.Submit, last); done != nil {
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
	found, err := j.pick(wanted{Selector: result.Selector})
	if err != nil {
		return err
	}
	result.Ref = found.Ref
	name, args := "fill", fields{"target": "@" + found.Ref}
	switch found.Takes {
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
	var done command.Entered
	if err := j.run(name, args, &done); err != nil {
		return err
	}
	result.Effect, result.Outcome = done.Effect, done.Outcome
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
