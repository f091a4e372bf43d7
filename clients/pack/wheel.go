package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const wheelMetadata = `Metadata-Version: 2.4
Name: skeg
Version: %s
Summary: A real, logged-in Chrome for AI agents: the command line, the MCP server and a typed client
License-Expression: Apache-2.0
License-File: LICENSE
Requires-Python: >=3.11
`

// wheel holds the binary as a script, so that the skeg on the path is the program itself and starts no Python.
func (r release) wheel(p platform, binary []byte) error {
	entries, err := entriesOf("skeg", "clients/python/skeg/*.py", "clients/python/skeg/py.typed")
	if err != nil {
		return err
	}
	version := strings.ReplaceAll(r.version, "-", "")
	name, tags := "skeg-"+version, "Wheel-Version: 1.0\nGenerator: skeg\nRoot-Is-Purelib: false\n"
	for tag := range strings.SplitSeq(p.wheelTag, ".") {
		tags += "Tag: py3-none-" + tag + "\n"
	}
	entries = append(entries,
		entry{name + ".data/scripts/" + p.program, 0o755, binary},
		entry{name + ".dist-info/METADATA", 0o644, fmt.Appendf(nil, wheelMetadata, version)},
		entry{name + ".dist-info/WHEEL", 0o644, []byte(tags)},
		entry{name + ".dist-info/licenses/LICENSE", 0o644, r.license},
	)
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, e := range append(entries, recordOf(name+".dist-info/RECORD", entries)) {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate, Modified: stamp}
		header.SetMode(e.mode)
		into, err := archive.CreateHeader(header)
		if err == nil {
			_, err = into.Write(e.content)
		}
		if err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.out, name+"-py3-none-"+p.wheelTag+".whl"), file.Bytes(), 0o644)
}

func recordOf(name string, entries []entry) entry {
	var lines []byte
	for _, e := range entries {
		sum := sha256.Sum256(e.content)
		lines = fmt.Appendf(lines, "%s,sha256=%s,%d\n", e.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(e.content))
	}
	return entry{name, 0o644, append(lines, name+",,\n"...)}
}
