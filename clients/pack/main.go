// Command pack makes the npm packages and the wheels. It runs in the repository's root, after scripts/build-clients.sh.
//
//	pack -version 0.1.0 -out dist -url file:///…/dist linux/amd64=PATH…
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// platform is one of Go's, with its names in npm and in a wheel's tag.
type platform struct{ npmOS, npmCPU, wheelTag, program string }

// The binary is static, so one wheel serves glibc and musl. Go 1.26 needs macOS 12.
var platforms = map[string]platform{
	"linux/amd64":   {"linux", "x64", "manylinux_2_17_x86_64.musllinux_1_1_x86_64", "skeg"},
	"linux/arm64":   {"linux", "arm64", "manylinux_2_17_aarch64.musllinux_1_1_aarch64", "skeg"},
	"darwin/amd64":  {"darwin", "x64", "macosx_12_0_x86_64", "skeg"},
	"darwin/arm64":  {"darwin", "arm64", "macosx_12_0_arm64", "skeg"},
	"windows/amd64": {"win32", "x64", "win_amd64", "skeg.exe"},
	"windows/arm64": {"win32", "arm64", "win_arm64", "skeg.exe"},
}

type release struct {
	version, out, url string
	license           []byte
}

// entry is a file in an archive.
type entry struct {
	name    string
	mode    fs.FileMode
	content []byte
}

// stamp is every entry's time, so that the same input gives the same archive.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func main() {
	var r release
	flag.StringVar(&r.version, "version", "", "the release, such as 0.1.0 or 0.2.0-rc1")
	flag.StringVar(&r.out, "out", "dist", "the folder to write to")
	flag.StringVar(&r.url, "url", "", "where npm will find that folder")
	flag.Parse()
	if err := r.pack(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func (r release) pack(binaries []string) (err error) {
	if !regexp.MustCompile(`^\d+\.\d+\.\d+(-(a|b|rc)\d+)?$`).MatchString(r.version) {
		return fmt.Errorf("npm and pip do not both take the version %q: write it as 1.2.3, or end it in -a1, -b1 or -rc1", r.version)
	}
	if len(binaries) == 0 || r.url == "" {
		return errors.New("give -url, and each binary as OS/ARCH=PATH")
	}
	if r.license, err = os.ReadFile("LICENSE"); err != nil {
		return err
	}
	var packed []platform
	for _, given := range binaries {
		name, file, _ := strings.Cut(given, "=")
		p, known := platforms[name]
		if !known {
			return fmt.Errorf("no package is defined for %q", name)
		}
		binary, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		if err := errors.Join(r.npmBinary(p, binary), r.wheel(p, binary)); err != nil {
			return err
		}
		packed = append(packed, p)
	}
	return r.npmLauncher(packed)
}

// entriesOf puts the files that match each pattern into a folder of the archive.
func entriesOf(folder string, patterns ...string) (entries []entry, err error) {
	for _, pattern := range patterns {
		files, _ := filepath.Glob(pattern) // the patterns are fixed
		if len(files) == 0 {
			return nil, fmt.Errorf("there is no %s: run scripts/build-clients.sh", pattern)
		}
		for _, file := range files {
			content, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			entries = append(entries, entry{path.Join(folder, filepath.Base(file)), 0o644, content})
		}
	}
	return entries, nil
}
