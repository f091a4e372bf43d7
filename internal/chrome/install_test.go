//go:build unix

package chrome

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"skeg/internal/config"
	"skeg/internal/fault"
)

var thisPlatform = platform(runtime.GOOS, runtime.GOARCH)

// archive holds a browser, a link to it and the extra files.
func archive(t *testing.T, extra ...string) []byte {
	var buffer bytes.Buffer
	writer := zip.NewWriter(&buffer)
	add := func(name string, mode fs.FileMode, content string) {
		header := &zip.FileHeader{Name: name}
		header.SetMode(mode)
		entry, err := writer.CreateHeader(header)
		must(t, err)
		fmt.Fprint(entry, content)
	}
	add("chrome-"+thisPlatform+"/", fs.ModeDir|0o755, "")
	add(bundledExecutable("", thisPlatform), 0o755, "#!/bin/sh\n")
	add("link", fs.ModeSymlink|0o777, bundledExecutable("", thisPlatform))
	for _, name := range extra {
		add(name, 0o644, "x")
	}
	must(t, writer.Close())
	return buffer.Bytes()
}

// index serves a document shaped like the published one, and the archive through a handler.
func index(t *testing.T, version string, download http.HandlerFunc) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/index.json":
			fmt.Fprintf(w, `{"timestamp":"2026-01-01T00:00:00Z","channels":{"Beta":{"version":"999.0"},"Stable":{"channel":"Stable","version":%q,"revision":"1",
				"downloads":{"chromedriver":[{"platform":%[2]q,"url":"http://%[3]s/no"}],
				"chrome":[{"platform":"win32","url":"http://%[3]s/no"},{"platform":%[2]q,"url":"http://%[3]s/chrome.zip"}]}}}}`, version, thisPlatform, r.Host)
		case "/chrome.zip":
			download(w, r)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/index.json"
}

func serving(data []byte, sent int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(data)))
		_, _ = w.Write(data[:sent])
	}
}

func quiet(string, int64, int64) {}

func TestInstall(t *testing.T) {
	layout, data := freshLayout(t), archive(t)
	var last [2]int64
	address := index(t, "150.0.10.1", serving(data, len(data)))
	release, err := Install(t.Context(), layout, address, func(_ string, done, total int64) { last = [2]int64{done, total} })
	must(t, err)
	if size := int64(len(data)); !release.Downloaded || last != [2]int64{size, size} {
		t.Errorf("got %+v after %v", release, last)
	}
	if linked, _ := os.ReadFile(filepath.Join(releaseDir(layout, release.Version), "link")); string(linked) != "#!/bin/sh\n" {
		t.Errorf("the link leads to %q", linked)
	}
	if again, err := Install(t.Context(), layout, address, nil); err != nil || again.Downloaded {
		t.Errorf("a second time: %+v, %v", again, err)
	}
	_, err = Install(t.Context(), layout, index(t, "150.0.9.1", serving(data, len(data))), quiet)
	must(t, err)
	if found, err := Find(config.Launch{Channel: bundled}, layout); err != nil || found.Path != release.Path {
		t.Errorf("found %+v, %v; want the newest, %s", found, err, release.Path)
	}
}

func TestAFailedInstallLeavesNothing(t *testing.T) {
	layout, data, escaping := freshLayout(t), archive(t), archive(t, "../../escaped")
	must(t, os.MkdirAll(filepath.Join(layout.Browsers(), "partial", "of-a-killed-run"), 0o700))
	check := func(err error, code fault.Code, phrase string) {
		t.Helper()
		wantFault(t, err, code, phrase)
		if left, _ := filepath.Glob(filepath.Join(layout.Browsers(), "*")); !slices.Equal(left, []string{filepath.Join(layout.Browsers(), "install.lock")}) {
			t.Errorf("after %q there is %v", phrase, left)
		}
	}
	for _, c := range []struct {
		address string
		code    fault.Code
		phrase  string
	}{
		{index(t, "1.0", serving(data, len(data)/2)), fault.NoBrowser, "unexpected EOF"},
		{index(t, "1.0", http.NotFound), fault.NoBrowser, "404"},
		{index(t, "1.0", serving([]byte("a portal's page"), 15)), fault.FileError, "not a valid zip"},
		{index(t, "1.0", serving(escaping, len(escaping))), fault.FileError, "escapes"},
		{index(t, "../1.0", http.NotFound), fault.NoBrowser, "not an index"},
	} {
		_, err := Install(t.Context(), layout, c.address, quiet)
		check(err, c.code, c.phrase)
	}

	ctx, interrupt := context.WithCancel(t.Context())
	_, err := Install(ctx, layout, index(t, "1.0", func(w http.ResponseWriter, r *http.Request) {
		serving(data, len(data)/2)(w, r)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	}), func(string, int64, int64) { interrupt() })
	check(err, fault.NoBrowser, "canceled")
}
