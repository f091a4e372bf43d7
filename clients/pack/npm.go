package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

type manifest = map[string]any

func (p platform) npmName() string { return "skeg-" + p.npmOS + "-" + p.npmCPU }

func (r release) tarball(name any) string { return fmt.Sprintf("%s-%s.tgz", name, r.version) }

func (r release) npmBinary(p platform, binary []byte) error {
	return r.npmPackage(manifest{
		"name": p.npmName(), "description": "The skeg program for one platform", "license": "Apache-2.0",
		"os": []string{p.npmOS}, "cpu": []string{p.npmCPU}, "preferUnplugged": true,
	}, entry{p.program, 0o755, binary})
}

// npmLauncher names each binary's package by its address, since that name in a registry may be a stranger's.
func (r release) npmLauncher(packed []platform) error {
	entries, err := entriesOf("lib", "clients/typescript/lib/*")
	if err != nil {
		return err
	}
	source, err := os.ReadFile("clients/typescript/package.json")
	if err != nil {
		return err
	}
	holders := map[string]string{}
	for _, p := range packed {
		holders[p.npmName()] = r.url + "/" + r.tarball(p.npmName())
	}
	described := manifest{"optionalDependencies": holders}
	if err := json.Unmarshal(source, &described); err != nil {
		return err
	}
	return r.npmPackage(described, entries...)
}

func (r release) npmPackage(described manifest, entries ...entry) error {
	described["version"] = r.version
	encoded, err := json.MarshalIndent(described, "", "  ")
	var file bytes.Buffer
	zipped := gzip.NewWriter(&file)
	archive := tar.NewWriter(zipped)
	for _, e := range append([]entry{{"package.json", 0o644, encoded}, {"LICENSE", 0o644, r.license}}, entries...) {
		headerErr := archive.WriteHeader(&tar.Header{Name: "package/" + e.name, Mode: int64(e.mode), Size: int64(len(e.content)), ModTime: stamp})
		_, writeErr := archive.Write(e.content)
		err = errors.Join(err, headerErr, writeErr)
	}
	if err := errors.Join(err, archive.Close(), zipped.Close()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.out, r.tarball(described["name"])), file.Bytes(), 0o644)
}
