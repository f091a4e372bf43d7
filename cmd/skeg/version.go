package main

import (
	"context"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/version"
)

type versionResult struct {
	Version string `json:"version"`
}

func (r versionResult) Text() string { return r.Version }

func versionCommand() *cli.Local {
	return cli.Define(command.Spec{Name: "version", Hidden: true, Summary: "Print the version number."},
		func(context.Context, *cli.App, struct{}) (command.Result, error) {
			return versionResult{version.Version}, nil
		})
}
