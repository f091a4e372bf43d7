package page

import (
	"context"
	"errors"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/dom"

	"skeg/internal/cdp"
	"skeg/internal/fault"
)

// filePiece is part of a file on its way to a browser that cannot read this machine's disk.
type filePiece struct {
	// File is the file's place in the upload. The first piece of file 0 begins a new one.
	File     int    `json:"file"`
	First    bool   `json:"first"`
	Name     string `json:"name"`
	Type     string `json:"type"`
	Modified int64  `json:"modified"`
	Data     []byte `json:"data"`
}

// pieceSize keeps a message within what proxies and grids pass on.
const pieceSize = 256 << 10

// setFiles gives files to the input that params names in this world.
func (w *world) setFiles(ctx context.Context, params dom.SetFileInputFilesParams) error {
	if !w.tab.host.Elsewhere {
		return cdp.Do(ctx, w.session, dom.SetFileInputFiles, params)
	}
	if err := w.sendFiles(ctx, params.Files); err != nil {
		return err
	}
	return w.do(ctx, "giveFiles", nil, params.ObjectID)
}

func (w *world) sendFiles(ctx context.Context, paths []string) error {
	for i, path := range paths {
		if err := w.sendFile(ctx, i, path); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) sendFile(ctx context.Context, index int, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fault.New(fault.FileError, "nothing was uploaded: %w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return fault.New(fault.FileError, "nothing was uploaded: %w", err)
	}
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	piece := filePiece{File: index, First: true, Name: info.Name(), Type: kind, Modified: info.ModTime().UnixMilli()}
	for buffer := make([]byte, pieceSize); ; piece.First = false {
		size, err := io.ReadFull(file, buffer)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return fault.New(fault.FileError, "nothing was uploaded: %w", err)
		}
		piece.Data = buffer[:size]
		if err := w.do(ctx, "takePiece", piece); err != nil || size < pieceSize {
			return err
		}
	}
}
