package command

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/guard"
	"skeg/internal/page"
	"skeg/internal/snapshot"
)

// downloadLimit is how long a file may take to arrive.
const downloadLimit = 10 * time.Minute

func fileCommands() []*Command {
	return []*Command{
		defineOn(Spec{Name: "upload", Topic: Act, Kind: guard.Upload, Flow: KeepsSelector, Tool: Tool{Default: true}, Summary: "Give files to a file input, to the chooser that a button opens, or to a drop zone."}, upload),
		defineOn(Spec{Name: "download", Topic: Act, Kind: guard.Download, Also: guard.Click, Limit: downloadLimit, Tool: Tool{Default: true, Help: "Click an element and save the file that it downloads."}, Summary: "Click an element and save the file that it downloads, or the PDF that it opens.",
			Details: "Nothing is clicked if the element is a frame that shows a PDF, or if the tab holds one: skeg download body FILE then saves it."}, download),
	}
}

type uploadArgs struct {
	Targeted
	Files []string `json:"files" arg:"FILE…" path:"read" jsonschema:"the files"`
}

type uploadResult struct {
	Uploaded []string `json:"uploaded"`
	Report
}

func upload(ctx context.Context, c *Call, target page.Target, args uploadArgs) (uploadResult, error) {
	if len(args.Files) == 0 {
		return uploadResult{}, fault.New(fault.MissingArguments, `upload needs at least one of its "files"`)
	}
	paths := make([]string, len(args.Files))
	for i, given := range args.Files {
		paths[i] = c.path(given)
		// Chrome would give the page an empty file for a path that it cannot read.
		if info, err := os.Stat(paths[i]); err != nil {
			return uploadResult{}, fault.New(fault.FileError, "nothing was uploaded: %w", err)
		} else if !info.Mode().IsRegular() {
			return uploadResult{}, fault.New(fault.FileError, "nothing was uploaded: %s is not an ordinary file", paths[i])
		}
	}
	outcome, err := c.Tab.Upload(ctx, target, paths)
	return uploadResult{paths, reportOn(outcome, "Gave "+snapshot.Count(len(paths), "file")+" to")}, err
}

type downloadArgs struct {
	Targeted
	Path string `json:"path" arg:"PATH" path:"write" jsonschema:"the file to write, or a folder"`
}

type downloadResult struct {
	Path string `json:"path"`
	Name string `json:"name"`
	Report
}

func download(ctx context.Context, c *Call, target page.Target, args downloadArgs) (downloadResult, error) {
	var outcome page.Outcome
	var file effect.Download
	pdf, err := c.Tab.PDFAt(ctx, target)
	shown := pdf != nil
	if err != nil {
		return downloadResult{}, err
	}
	if !shown {
		await := c.Tab.ExpectFile()
		if outcome, err = c.Tab.Click(ctx, target, page.Press{}); err != nil {
			return downloadResult{}, err
		}
		pdf, err = await(ctx, c.Wait)
	}
	switch {
	case err != nil:
	case pdf != nil:
		file, err = savePDF(ctx, c, pdf, args.Path)
	default:
		file, err = saveDownload(ctx, c, args.Path)
	}
	if outcome.Effect.Downloads, outcome.Effect.QuietMs = nil, 0; err != nil {
		failure := fault.From(err)
		if !shown {
			failure.Message, failure.Acted = outcome.Effect.Under("clicked "+outcome.Element.Label+", but "+failure.Message), true
		}
		return downloadResult{}, failure
	}
	return downloadResult{file.Path, file.Name, report(outcome, "Saved "+snapshot.Quote(file.Name)+" to "+file.Path)}, nil
}

// savePDF writes a PDF that Chrome shows. It is no download to Chrome, so the guards are asked here.
func savePDF(ctx context.Context, c *Call, pdf *page.PDF, path string) (file effect.Download, err error) {
	if c.Manager.Confinement().NoDownloads {
		return file, fault.New(fault.Refused, "the PDF was not saved: %s", effect.DownloadBan)
	}
	if err := c.MayShow(pdf.Tab); err != nil {
		return file, err
	}
	err = pdf.Save(ctx, func(name string, content io.Reader) error {
		file = effect.Download{Name: name, Path: c.path(path)}
		if info, err := os.Stat(file.Path); err == nil && info.IsDir() {
			file.Path = filepath.Join(file.Path, name)
		}
		return writeFile(file.Path, content, shareable)
	})
	return file, err
}

// saveDownload waits for the tab's download and moves it to the path, if there is one.
func saveDownload(ctx context.Context, c *Call, path string) (effect.Download, error) {
	file, err := c.Tab.ClaimDownload(ctx, c.Wait)
	if err != nil || path == "" {
		return file, err
	}
	path = c.path(path)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, filepath.Base(file.Name))
	}
	if path == file.Path {
		return file, nil
	}
	arrived, err := os.Open(file.Path)
	if err != nil {
		return file, fault.New(fault.FileError, "the download cannot be read: %w", err)
	}
	err = writeFile(path, arrived, shareable)
	if _ = arrived.Close(); err != nil { // it was only read
		return file, fault.From(err).WithNext("the download is still at %s", file.Path)
	}
	_ = os.Remove(file.Path) // a copy left in the downloads folder harms nothing
	file.Path = path
	return file, nil
}
