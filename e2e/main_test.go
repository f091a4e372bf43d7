// Package e2e tests the real binary against a real browser. Its tests are made with internal/testkit.
package e2e

import (
	"os"
	"testing"

	"skeg/internal/testkit"
)

func TestMain(m *testing.M) { os.Exit(testkit.Main(m)) }
