package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"skeg/internal/fault"
)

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
		data, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), data)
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
		wanted, known := map[reflect.Kind]string{
			reflect.String: "text in quotes", reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Struct: "an object", reflect.Map: "an object",
		}[wrong.Type.Kind()]
		if !known {
			wanted = "a number"
		}
		if wrong.Field == "" {
			return fmt.Errorf("it must hold %s", wanted)
		}
		return fmt.Errorf("%q at line %d must be %s", wrong.Field, line(wrong.Offset), wanted)
	}
	return err
}
