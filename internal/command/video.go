package command

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"

	"skeg/internal/browser"
	"skeg/internal/fault"
	"skeg/internal/guard"
)

func videoCommands() []*Command {
	return []*Command{
		define(Spec{
			Name: "record start", Topic: Debug, Kind: guard.Snapshot, Scope: OnTab, ReadOnly: true, Limit: LoadLimit,
			Summary: "Start a video of this tab.",
			Details: "It goes on across navigations, and record stop writes the file. Until then tab close is refused.",
		}, startVideo),
		define(Spec{Name: "record stop", Topic: Debug, Kind: guard.Snapshot, Scope: OnTab, ReadOnly: true, Limit: stateLimit, Summary: "End this tab's video and save it."}, stopVideo),
	}
}

type videoArgs struct {
	Path string `json:"path" arg:"PATH" path:"write" jsonschema:"the .mp4 file to write"`
	OpenedFirst
	FPS *int `json:"fps,omitempty" flag:"fps" jsonschema:"the most frames a second, from 1 to 60; by default 30"`
}

// filming is a tab's running video. The tab remembers it under the zero value.
type filming struct {
	video *browser.Video
	path  string
}

type videoStarted struct {
	Started bool   `json:"started"`
	Path    string `json:"path"`
}

func (r videoStarted) Text() string { return "✓ Recording this tab for " + r.Path }

func startVideo(ctx context.Context, c *Call, args videoArgs) (result videoStarted, err error) {
	path, fps := c.path(args.Path), *cmp.Or(args.FPS, new(30))
	switch _, running := c.Browser.Memo(c.Tab).Load(filming{}); {
	case running:
		return result, fault.New(fault.Refused, "this tab is already being recorded").WithNext("skeg record stop")
	case !strings.EqualFold(filepath.Ext(path), ".mp4"):
		return result, fault.New(fault.BadArgument, "Chrome records MP4 alone, and %s is named otherwise", args.Path).WithNext("end the path in .mp4")
	case fps < 1 || fps > 60:
		return result, fault.New(fault.BadArgument, `"fps" must be from 1 to 60, not %d`, fps)
	}
	if err := checkWritable(path); err != nil {
		return result, fault.New(fault.FileError, "%s could not be written: %w", path, err)
	}
	if err := args.open(ctx, c); err != nil {
		return result, err
	}
	video, err := browser.StartVideo(ctx, c.Tab, fps)
	if err == nil {
		c.Browser.Memo(c.Tab).Store(filming{}, filming{video, path})
	}
	return videoStarted{true, path}, err
}

// checkWritable finds a bad path before the take, and leaves an earlier file as it is.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errNotOrdinary
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	trial, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return err
	}
	return cmp.Or(trial.Close(), os.Remove(trial.Name()))
}

func stopVideo(ctx context.Context, c *Call, _ none) (fileResult, error) {
	remembered, _ := c.Browser.Memo(c.Tab).Load(filming{})
	take, running := remembered.(filming)
	if !running {
		return fileResult{}, fault.New(fault.Refused, "this tab is not being recorded").WithNext("skeg record start PATH")
	}
	err := take.video.Save(ctx, func(video io.Reader) error { return writeFile(take.path, video, shareable) })
	if take.video.Ended {
		c.Browser.Memo(c.Tab).Delete(filming{})
	}
	return fileResult{take.path, "Video saved to"}, err
}
