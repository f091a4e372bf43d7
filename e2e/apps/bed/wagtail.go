//go:build unix

package bed

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// wagtailFiles are laid over the project that Wagtail makes: the embedded file, and its place.
var wagtailFiles = [][2]string{
	{"wagtail/models.py", "site/home/models.py"},
	{"wagtail/article.html", "site/home/templates/home/article.html"},
	{"wagtail/local.py", "site/port/settings/local.py"},
	{"wagtail/seed.py", "site/seed.py"},
}

// wagtail keeps its project, with db.sqlite3, in the folder "site".
func wagtail(ctx context.Context, a *App) error {
	a.Start = a.URL + "/admin/pages/3/"
	a.Login = &Login{URL: a.URL + "/admin/login/", Submit: "Sign in", Fields: []Field{
		{"username", "Username", User}, {"password", "Password", Password},
	}}
	// The migrations take half a minute, so a seeded project is kept for as long as its sources stay the same.
	sum := sha256.New()
	fmt.Fprint(sum, User, Password)
	for _, file := range wagtailFiles {
		content, err := files.ReadFile("files/" + file[0])
		if err != nil {
			return err
		}
		sum.Write(content)
	}
	kept := filepath.Join(a.installed, fmt.Sprintf("site-%.6x", sum.Sum(nil)))
	var err error
	if _, missing := os.Stat(kept); missing == nil {
		err = os.CopyFS(a.Path("site"), os.DirFS(kept))
	} else if err = seedWagtail(ctx, a); err == nil {
		err = keep(a.Path("site"), kept)
	}
	if err != nil {
		return err
	}
	return a.serve(ctx, "/admin/login/", "python", "site/manage.py", "runserver", "--noreload", "127.0.0.1:"+a.port)
}

func seedWagtail(ctx context.Context, a *App) error {
	err := os.Mkdir(a.Path("site"), 0o700)
	if err == nil {
		_, err = a.Run(ctx, "wagtail", "start", "port", "site")
	}
	for _, file := range wagtailFiles {
		err = errors.Join(err, a.place(file[0], file[1]))
	}
	if err == nil {
		_, err = a.Run(ctx, "python", "site/seed.py", User, Password)
	}
	return err
}

// keep copies a folder so that nobody sees half of it. Another process may have been quicker.
func keep(from, to string) error {
	part, err := os.MkdirTemp(filepath.Dir(to), "part-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(part)
	if err := os.CopyFS(part, os.DirFS(from)); err != nil {
		return err
	}
	if err := os.Rename(part, to); !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}
