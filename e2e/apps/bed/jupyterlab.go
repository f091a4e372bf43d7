//go:build unix

package bed

import (
	"context"
	"crypto/rand"
	"errors"
)

// jupyterLab serves the folder "files". Its terminals start in the data folder.
func jupyterLab(ctx context.Context, a *App) error {
	token := rand.Text() // whoever has it can run commands
	a.Start = a.URL + "/lab?token=" + token
	err := errors.Join(a.write("files/keep.txt", "keep\n"), a.write("files/scratch.txt", "one\n"),
		a.write("files/scratch2.txt", "two\n"), a.write("files/archive/2025.txt", "old\n"))
	if err != nil {
		return err
	}
	a.env = append(a.env, "JUPYTER_TOKEN="+token, "SHELL=/bin/sh")
	return a.serve(ctx, "/api", "jupyter-lab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port="+a.port,
		"--ServerApp.port_retries=0", "--ServerApp.root_dir="+a.Path("files"), "--LabApp.extension_manager=readonly",
		"--LabApp.news_url=", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
}
