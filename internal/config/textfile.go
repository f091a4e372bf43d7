package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"skeg/internal/fault"
)

// DecodeText takes UTF-8, or UTF-16 with its byte order mark, and gives UTF-8 without a mark.
func DecodeText(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	return text, err
}

// PlainLines makes every line end in \n.
func PlainLines(text []byte) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
}

// ReadText reads a file that a person may have saved, as UTF-8 without a byte order mark.
func ReadText(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fault.New(fault.FileError, "the file cannot be read: %w", err)
	case !info.Mode().IsRegular():
		return nil, fault.New(fault.FileError, "%s is not an ordinary file", path)
	case info.Size() > limit:
		return nil, fault.New(fault.TooLarge, "%s has %d bytes; the limit is %d", path, info.Size(), limit)
	}
	data, err := os.ReadFile(path)
	if err == nil {
		data, err = DecodeText(data)
	}
	if err != nil {
		return nil, fault.New(fault.FileError, "%s cannot be read as UTF-8 text: %w", path, err)
	}
	return data, nil
}

// ExplainJSON says where and why a file did not decode, without quoting its values.
func ExplainJSON(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(int(offset), len(data))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("it is not valid JSON at line %d: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field, wanted := WrongField(wrong)
		if field == "" {
			return fmt.Errorf("it must hold %s", wanted)
		}
		return fmt.Errorf("%q at line %d must be %s", field, line(wrong.Offset), wanted)
	}
	return errors.New(strings.TrimPrefix(err.Error(), "json: "))
}

// WrongField names a mistyped field and what it must be, in JSON's words. The decoder's path has Go's embedded structs in it.
func WrongField(wrong *json.UnmarshalTypeError) (field, wanted string) {
	path := slices.DeleteFunc(strings.Split(wrong.Field, "."), func(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' })
	return strings.Join(path, "."), jsonName(wrong.Type.Kind())
}

func jsonName(kind reflect.Kind) string {
	switch kind {
	case reflect.String:
		return "text in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	}
	return "a number"
}
