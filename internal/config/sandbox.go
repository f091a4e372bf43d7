package config

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// SnapFolder is the folder that a Snap may write to, and that has one path inside and outside it.
func SnapFolder(name string) string { return filepath.Join(os.Getenv("HOME"), "snap", name, "common") }

// FlatpakFolder is the same for a Flatpak.
func FlatpakFolder(id string) string { return filepath.Join(os.Getenv("HOME"), ".var", "app", id) }

// Within moves what is kept into an app's own folder. Two layouts stay apart there.
func (l Layout) Within(folder string) Layout {
	l.Lasting = filepath.Join(folder, "skeg", fmt.Sprintf("%.4x", sha256.Sum256([]byte(l.Data()))))
	return l
}

// Packaged lists the layouts that Within has made of this one for Snaps and Flatpaks, and that are on disk.
func (l Layout) Packaged() (layouts []Layout) {
	for _, folder := range []string{SnapFolder("*"), FlatpakFolder("*")} {
		found, _ := filepath.Glob(l.Within(folder).Lasting) // a bad pattern matches nothing
		for _, dir := range found {
			layouts = append(layouts, Layout{Base: l.Base, Lasting: dir})
		}
	}
	return layouts
}

// Profiles lists the profiles of both modes, here and in Packaged.
func (l Layout) Profiles() (dirs []string) {
	for _, layout := range append([]Layout{l}, l.Packaged()...) {
		dirs = append(dirs, layout.Profile(true), layout.Profile(false))
	}
	return dirs
}

// Discard removes all of a throw-away layout, as far as it can.
func (l Layout) Discard() {
	for _, layout := range append(l.Packaged(), l) {
		_ = os.RemoveAll(layout.Data()) // what stays is only litter
	}
}
