//go:build unix

package bed

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

const (
	startLimit = 3 * time.Minute
	stopLimit  = 15 * time.Second
)

// server is an app's process. It stays in the caller's group, so that Ctrl+C ends it too.
type server struct {
	process *os.Process
	ended   chan struct{}
}

func (a *App) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(a.installed, "bin", program), args...)
	cmd.Dir, cmd.Env = a.Dir, a.env
	return cmd
}

// Run runs one of the app's own programs in the data folder, and returns its standard output.
func (a *App) Run(ctx context.Context, program string, args ...string) (string, error) {
	out, err := a.command(ctx, program, args...).Output()
	if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // Output does not wrap it
		err = fmt.Errorf("%s %q: %w\n%s%s", program, args, err, out, exit.Stderr)
	}
	return string(out), err
}

// serve starts the app's server, and waits until the path answers.
func (a *App) serve(ctx context.Context, path, program string, args ...string) error {
	a.again = func(ctx context.Context) error { return a.serve(ctx, path, program, args...) }
	log, err := os.Create(a.Path("app.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := a.command(context.WithoutCancel(ctx), program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	a.server = &server{process: cmd.Process, ended: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // the log says why it ended
		close(a.server.ended)
	}()
	if err := a.server.answers(ctx, a.URL+path); err != nil {
		output, _ := os.ReadFile(log.Name()) // it only adds to the message
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
}

// Restart ends the app's server, and starts it again on the same data and port.
func (a *App) Restart(ctx context.Context) error {
	a.server.stop()
	return a.again(ctx)
}

func (s *server) answers(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	for again := time.Tick(100 * time.Millisecond); ; {
		if response, err := http.DefaultClient.Do(request); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return nil
			}
		}
		select {
		case <-again:
		case <-s.ended:
			return fmt.Errorf("it ended before %s answered", address)
		case <-ctx.Done():
			return fmt.Errorf("%s did not answer: %w", address, ctx.Err())
		}
	}
}

// stop asks first, since only the app knows of the kernels and shells that it has started.
func (s *server) stop() {
	_ = s.process.Signal(syscall.SIGTERM) // it may have ended by itself
	select {
	case <-s.ended:
	case <-time.After(stopLimit):
		_ = s.process.Kill()
		<-s.ended
	}
}
