package command

import (
	"context"
	"slices"
	"testing"

	"skeg/internal/page"
)

// ReportEntry is how a command that types makes its result.
var ReportEntry = entered

// AddOn puts a command in the table for the length of a test, which must not be parallel.
func AddOn[A interface{ source() string }, R Result](t *testing.T, spec Spec, run func(context.Context, *Call, page.Target, A) (R, error)) {
	before := All()
	table.commands = append(slices.Clip(before), defineOn(spec, run))
	t.Cleanup(func() { table.commands = before })
}
