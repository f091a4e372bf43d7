package main

import (
	"context"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/version"
)

func versionCommand() *cli.Local {
	return cli.Define(command.Spec{Name: "version", Hidden: true, Summary: "Print the version number."},
		func(context.Context, *cli.App, struct{}) (command.Result, error) {
			return told(fields{"version": version.Version}, "%s", version.Version), nil
		})
}
