package config

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"skeg/internal/fault"
)

// to makes a Set that parses a value into a field.
func to[T any](parse func(string) (T, error), field func(*Settings) *T) func(*Settings, string) error {
	return func(s *Settings, value string) (err error) {
		*field(s), err = parse(value)
		return err
	}
}

// add makes a Set that parses a value onto the end of a list.
func add[T any](parse func(string) (T, error), field func(*Settings) *[]T) func(*Settings, string) error {
	return func(s *Settings, value string) error {
		entry, err := parse(value)
		*field(s) = append(*field(s), entry)
		return err
	}
}

func text(value string) (string, error) { return value, nil }

// Boolean reads the ways in which people write yes and no.
func Boolean(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "true", "1", "yes", "on":
		return true, nil
	case "false", "0", "no", "off":
		return false, nil
	}
	return false, errors.New("true or false")
}

func unlessOff(value string) (*bool, error) {
	return new(!strings.EqualFold(value, "false") && value != "0"), nil
}

func count(value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 {
		return 0, errors.New("a whole number above 0")
	}
	return n, nil
}

func port(value string) (int, error) {
	n, err := strconv.Atoi(value)
	if err != nil || n < 1 || n > 65535 {
		return 0, errors.New("a port from 1 to 65535")
	}
	return n, nil
}

// endpoint checks a bare port. Addresses are checked where they are dialled.
func endpoint(value string) (string, error) {
	if _, err := port(value); err != nil && !strings.Contains(value, ":") {
		return "", errors.New("a port from 1 to 65535, HOST:PORT or a URL")
	}
	return value, nil
}

func duration(value string) (time.Duration, error) {
	if strings.TrimRight(value, "0123456789") != value {
		value += "ms"
	}
	d, err := time.ParseDuration(strings.ToLower(value))
	if err != nil || d < 0 {
		return 0, errors.New("milliseconds, or a time such as 10s or 3m")
	}
	return d, nil
}

func oneOf(allowed ...string) func(string) (string, error) {
	return func(value string) (string, error) {
		if value = strings.ToLower(value); slices.Contains(allowed, value) {
			return value, nil
		}
		return "", errors.New("one of " + strings.Join(allowed, ", "))
	}
}

// path is made absolute here because the daemon runs in another directory.
func path(value string) (string, error) {
	if value == "" {
		return "", errors.New("a path")
	}
	return Absolute(value), nil
}

// Absolute also expands a leading ~/.
func Absolute(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if whole, err := filepath.Abs(name); err == nil {
		return whole
	}
	return name
}

// program also takes the name of a program on the PATH.
func program(value string) (string, error) {
	if filepath.Base(value) == value {
		if found, err := exec.LookPath(value); err == nil {
			value = found
		}
	}
	return path(value)
}

func profile(value string) (string, error) {
	if value == "Default" || strings.HasPrefix(value, "Profile ") {
		return "", fault.New(fault.Unsupported, "--profile with the name of a Chrome profile is not supported: skeg never reads your everyday browser's data").
			WithNext("log in once in skeg's own window, which remembers it, or give a directory such as ./%s", value)
	}
	return path(value)
}

// browserFlags splits at line ends, and at a comma only before a dash, since flags hold commas of their own.
func browserFlags(value string) ([]string, error) {
	var flags []string
	for line := range strings.Lines(value) {
		for i, part := range strings.Split(line, ",") {
			switch part = strings.TrimSpace(part); {
			case part == "":
			case strings.HasPrefix(part, "-"):
				flags = append(flags, part)
			case i > 0 && len(flags) > 0:
				flags[len(flags)-1] += "," + part
			default:
				return nil, errors.New("a list of flags that each start with a dash")
			}
		}
	}
	return flags, nil
}
