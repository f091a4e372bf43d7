// Package shapes is a command table for the tests of the grammar and the CLI.
package shapes

import (
	"reflect"

	"skeg/internal/command"
)

// Entry is a command that takes these arguments.
func Entry[A any](name string, aliases ...string) *command.Command {
	c := &command.Command{Spec: command.Spec{Name: name, Aliases: aliases, Summary: "About " + name + ".", PageText: name == "get text"}, Args: reflect.TypeFor[A]()}
	c.Params = func() []command.Param { return command.ParamsOf(c.Args) }
	return c
}

type targetArgs struct {
	Target string `json:"target" arg:"SELECTOR" jsonschema:"an element"`
}

// Table has one command of each shape that the grammar knows.
func Table() []*command.Command {
	return []*command.Command{
		Entry[struct {
			URL     string            `json:"url,omitempty" arg:"URL"`
			Headers map[string]string `json:"headers,omitempty" flag:"headers"`
		}]("open", "goto"),
		Entry[targetArgs]("click"),
		Entry[targetArgs]("get text"),
		Entry[struct{}]("get url"),
		Entry[struct {
			targetArgs
			Text string `json:"text" arg:"TEXT…"`
		}]("fill"),
		Entry[struct {
			Script string `json:"script" arg:"SCRIPT…"`
			Stdin  bool   `json:"stdin,omitempty" flag:"stdin"`
		}]("eval"),
		Entry[struct {
			Direction string `json:"direction,omitempty" arg:"DIRECTION" enum:"up,down"`
			Pixels    *int   `json:"pixels,omitempty" arg:"PX"`
		}]("scroll"),
		Entry[struct {
			Role   string `json:"role" arg:"ROLE"`
			Action string `json:"action,omitempty" arg:"ACTION" enum:"click,fill"`
			Text   string `json:"text,omitempty" arg:"TEXT…"`
			Name   string `json:"name,omitempty" flag:"name"`
			Exact  bool   `json:"exact,omitempty" flag:"exact"`
		}]("find role"),
		Entry[struct {
			For   string `json:"for,omitempty" arg:"WHAT"`
			Fn    string `json:"fn,omitempty" flag:"fn,f"`
			State string `json:"state,omitempty" flag:"state" enum:"visible,hidden"`
		}]("wait"),
		Entry[struct {
			Target string `json:"target,omitempty" arg:"SELECTOR"`
			Path   string `json:"path" arg:"PATH"`
			Full   bool   `json:"full,omitempty" flag:"full,f"`
		}]("screenshot"),
		Entry[struct {
			Tab string `json:"tab,omitempty" arg:"TAB"`
		}]("tab", "tab list"),
		Entry[struct {
			URL string `json:"url,omitempty" arg:"URL"`
		}]("tab new", "window new"),
		Entry[struct{}]("cookies"),
		Entry[struct{}]("cookies clear"),
		Entry[struct{}]("state save"),
		Entry[struct {
			targetArgs
			Values []string `json:"values" arg:"VALUE…"`
		}]("select"),
		Entry[struct {
			Latitude float64 `json:"latitude" arg:"LAT"`
			On       *bool   `json:"on,omitempty" arg:"ON"`
		}]("set geo"),
	}
}
