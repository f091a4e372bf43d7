package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"skeg/internal/command"
)

// cut shortens text to limit characters and says so. A limit of 0 is none.
func cut(text string, limit int) (string, bool) {
	if limit == 0 || len(text) <= limit {
		return text, false
	}
	runes := []rune(text)
	if len(runes) <= limit {
		return text, false
	}
	return fmt.Sprintf("%s\n[truncated: %d of %d characters; raise --max-output for more]", string(runes[:limit]), limit, len(runes)), true
}

// A small limit leaves skeg's own sentences whole, and the addresses and paths that a caller goes on to use.
const (
	leastLine    = 200
	leastAddress = 500
)

// cutLines is for a text that only quotes titles, addresses or arguments.
func cutLines(text string, limit int) string {
	if limit == 0 {
		return text
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i], _ = cut(line, max(limit, leastLine))
	}
	return strings.Join(lines, "\n")
}

// cutData cuts each string in a result, but for a picture's bytes.
func cutData(data json.RawMessage, limit int) (json.RawMessage, bool) {
	var result map[string]any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if decoder.Decode(&result) != nil {
		return data, false
	}
	truncated := false
	command.MapStrings(result, func(text string) string {
		short, was := cut(text, limit)
		truncated = truncated || was
		return short
	}, "url", "path", "base64")
	command.MapStrings(result, func(text string) string {
		if strings.Contains(text, "\n[truncated: ") {
			return text
		}
		short, was := cut(text, max(limit, leastAddress))
		truncated = truncated || was
		return short
	}, "base64")
	if !truncated {
		return data, false
	}
	result["truncated"] = true
	short, _ := command.Marshal(result) // it has just been decoded
	return short, true
}
