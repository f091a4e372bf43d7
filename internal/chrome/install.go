package chrome

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"

	"skeg/internal/config"
	"skeg/internal/fault"
)

// stallLimit is how long a download may stand still.
const stallLimit = time.Minute

// Release is an installed Chrome for Testing.
type Release struct {
	Version string `json:"version"`
	Path    string `json:"path"`
	// Downloaded is false if it was there already.
	Downloaded bool `json:"downloaded"`
	// Trouble is a step that failed, without which the browser may still work.
	Trouble error `json:"-"`
}

// Progress hears how many bytes of a version have arrived. total is -1 if it is not known.
type Progress func(version string, done, total int64)

// Install fetches the stable Chrome for Testing that an index names. The browser appears whole or not at all.
func Install(ctx context.Context, layout config.Layout, indexURL string, progress Progress) (Release, error) {
	system := platform(runtime.GOOS, runtime.GOARCH)
	version, archiveURL, err := latest(ctx, indexURL, system)
	if err != nil {
		return Release{}, err
	}
	dir := releaseDir(layout, version)
	release := Release{Version: version, Path: bundledExecutable(dir, system)}
	if err := os.MkdirAll(layout.Browsers(), 0o700); err != nil {
		return Release{}, cannotStore(err)
	}
	lock := flock.New(filepath.Join(layout.Browsers(), "install.lock"))
	defer lock.Close()
	if held, err := lock.TryLock(); err != nil {
		return Release{}, cannotStore(err)
	} else if !held {
		return Release{}, fault.New(fault.Refused, "another skeg install is running").WithNext("wait for it to finish")
	}
	if _, err := os.Stat(release.Path); err == nil {
		return release, nil
	}

	// One name for the work in hand, so that the next run clears what a killed one left.
	work := filepath.Join(layout.Browsers(), "partial")
	defer os.RemoveAll(work)
	archive, unpacked := filepath.Join(work, "chrome.zip"), filepath.Join(work, "unpacked")
	if err := errors.Join(os.RemoveAll(work), os.MkdirAll(unpacked, 0o700)); err != nil {
		return Release{}, cannotStore(err)
	}
	if err := download(ctx, archiveURL, archive, func(done, total int64) { progress(version, done, total) }); err != nil {
		return Release{}, cannotFetch(archiveURL, err)
	}
	if err = unzip(ctx, archive, unpacked); err == nil {
		_, err = os.Stat(bundledExecutable(unpacked, system))
	}
	if err != nil {
		return Release{}, fault.New(fault.FileError, "cannot unpack the browser: %w", err).WithNext("check the free space, and run skeg install again")
	}
	if err := errors.Join(os.RemoveAll(dir), os.Rename(unpacked, dir)); err != nil {
		return Release{}, cannotStore(err)
	}
	release.Downloaded, release.Trouble = true, configureSandbox(ctx, filepath.Dir(release.Path))
	return release, nil
}

// configureSandbox runs the installer that comes with Windows' build, which lets the sandbox read the browser's folder.
func configureSandbox(ctx context.Context, dir string) error {
	const configured = 78
	setup := filepath.Join(dir, "setup.exe")
	if _, err := os.Stat(setup); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, stallLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, setup, "--configure-browser-in-directory="+dir)
	if err := cmd.Run(); err != nil && cmd.ProcessState.ExitCode() != configured {
		return fmt.Errorf("pages may fail to load, because the sandbox's permissions could not be set: %s: %w", cmd, err)
	}
	return nil
}

func cannotStore(err error) error {
	return fault.New(fault.FileError, "cannot store the browser: %w", err)
}

func cannotFetch(address string, err error) error {
	if _, local := errors.AsType[*fs.PathError](err); local {
		return cannotStore(err)
	}
	return fault.New(fault.NoBrowser, "cannot download %s: %w", address, err).
		WithNext("check the network and run skeg install again, or install Chrome or Chromium from the system's packages")
}

func get(ctx context.Context, address string) (*http.Response, error) {
	response, err := endpoint{}.send(ctx, http.MethodGet, address, nil)
	if err == nil && response.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("the server answered %s", response.Status), response.Body.Close())
	}
	return response, err
}

func latest(ctx context.Context, indexURL, system string) (version, archiveURL string, err error) {
	ctx, cancel := context.WithTimeout(ctx, stallLimit)
	defer cancel()
	response, err := get(ctx, indexURL)
	if err != nil {
		return "", "", cannotFetch(indexURL, err)
	}
	defer response.Body.Close()
	var index struct {
		Channels map[string]struct {
			Version   string
			Downloads struct {
				Chrome []struct{ Platform, URL string }
			}
		}
	}
	err = json.NewDecoder(io.LimitReader(response.Body, 8<<20)).Decode(&index)
	stable := index.Channels["Stable"]
	if err != nil || versionNumbers(stable.Version) == nil {
		return "", "", cannotFetch(indexURL, errors.New("it is not an index of Chrome for Testing"))
	}
	for _, build := range stable.Downloads.Chrome {
		if build.Platform == system {
			return stable.Version, build.URL, nil
		}
	}
	return "", "", fault.New(fault.NoBrowser, "Chrome for Testing %s has no build for %s", stable.Version, system).
		WithNext("install Chromium from the system's packages")
}

// writerFunc is an io.Writer that only watches.
type writerFunc func(size int)

func (f writerFunc) Write(data []byte) (int, error) {
	f(len(data))
	return len(data), nil
}

func download(ctx context.Context, address, name string, progress func(done, total int64)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(stallLimit, func() { cancel(errors.New("nothing arrived for a minute")) })
	defer stalled.Stop()
	response, err := get(ctx, address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	var done int64
	_, err = io.Copy(io.MultiWriter(file, writerFunc(func(size int) {
		stalled.Reset(stallLimit)
		done += int64(size)
		progress(done, response.ContentLength)
	})), response.Body)
	return errors.Join(err, file.Close())
}

// unzip keeps modes and links, which a macOS app needs, and writes nothing outside dir.
func unzip(ctx context.Context, archive, dir string) error {
	reader, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer reader.Close()
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, entry := range reader.File {
		if err := errors.Join(ctx.Err(), extract(root, entry)); err != nil {
			return err
		}
	}
	return nil
}

func extract(root *os.Root, entry *zip.File) error {
	if err := root.MkdirAll(path.Dir(entry.Name), 0o755); err != nil || entry.Mode().IsDir() {
		return err
	}
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if entry.Mode()&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(content)
		if err != nil {
			return err
		}
		return root.Symlink(string(target), entry.Name)
	}
	file, err := root.OpenFile(entry.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, entry.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
