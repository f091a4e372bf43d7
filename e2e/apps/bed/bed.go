//go:build unix

// Package bed runs real apps for skeg to be tested on. Each starts on loopback with a fresh, seeded data folder
// and its telemetry off. scripts/install-apps.sh pins the versions.
package bed

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// The one account of the apps that have accounts.
const User, Password = "ann", "tide-pool-42"

//go:embed files
var files embed.FS

// Names lists the apps.
var Names = []string{"gitea", "jupyterlab", "wagtail", "node-red", "streamlit"}

var launchers = map[string]func(context.Context, *App) error{
	"gitea": gitea, "jupyterlab": jupyterLab, "wagtail": wagtail, "node-red": nodeRED, "streamlit": streamlit,
}

// App is a running app.
type App struct {
	Name string `json:"name"`
	// URL is http://127.0.0.1:PORT. Start is where to begin, after the Login if there is one.
	URL   string `json:"url"`
	Start string `json:"start"`
	Login *Login `json:"login,omitempty"`
	// Dir holds the app's data, and its output in app.log.
	Dir string `json:"dir"`

	installed, port string
	env             []string
	server          *server
	again           func(context.Context) error
}

// Login is a form to fill and send.
type Login struct {
	URL    string  `json:"url"`
	Fields []Field `json:"fields"`
	// Submit is the button's text.
	Submit string `json:"submit"`
}

// Field is an input, known by its name attribute or by its label.
type Field struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Value string `json:"value"`
}

// Start installs the app if need be, and returns once it is seeded and answers. The context bounds only that.
func Start(ctx context.Context, name string) (*App, error) {
	launch := launchers[name]
	if launch == nil {
		return nil, fmt.Errorf("unknown app %q; choose from %s", name, strings.Join(Names, ", "))
	}
	installed, err := install(ctx, name)
	if err != nil {
		return nil, err
	}
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "skeg-"+name+"-")
	if err != nil {
		return nil, err
	}
	a := &App{Name: name, URL: "http://127.0.0.1:" + port, Dir: dir, installed: installed, port: port}
	// Nothing of the developer's own set-up reaches the app, or a shell that the app opens.
	a.env = []string{"HOME=" + a.Path("home"), "LANG=C.UTF-8", "PATH=" + filepath.Join(installed, "bin") + ":" + os.Getenv("PATH")}
	if err = os.Mkdir(a.Path("home"), 0o700); err == nil {
		err = launch(ctx, a)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting %s: %w", name, err), a.Stop())
	}
	return a, nil
}

// Stop ends the app and removes its data.
func (a *App) Stop() error {
	if a.server != nil {
		a.server.stop()
	}
	return os.RemoveAll(a.Dir)
}

// Path returns the path of a file in the data folder.
func (a *App) Path(name string) string { return filepath.Join(a.Dir, name) }

func (a *App) write(name, content string) error {
	if err := os.MkdirAll(filepath.Dir(a.Path(name)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(a.Path(name), []byte(content), 0o600)
}

// place copies one of the embedded files into the data folder.
func (a *App) place(source, name string) error {
	content, err := files.ReadFile("files/" + source)
	if err != nil {
		return err
	}
	return a.write(name, string(content))
}

func install(ctx context.Context, name string) (string, error) {
	_, file, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(file), "..", "..", "..")
	cmd := exec.CommandContext(ctx, filepath.Join(root, "scripts", "install-apps.sh"), name)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("installing %s: %w", name, err)
	}
	return filepath.EvalSymlinks(filepath.Join(root, ".tools", "apps", name))
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}
