package chrome

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// wire prepares the command for a transport, which connect returns once the command has started.
// A child on Windows inherits no numbered descriptors, so this one uses a loopback port.
func wire(cmd *exec.Cmd, in *Instance) (connect func(context.Context) (Transport, error), err error) {
	if err := os.Remove(filepath.Join(in.ProfileDir, "DevToolsActivePort")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if in.Settings.DebugPort == 0 {
		cmd.Args = append(cmd.Args, "--remote-debugging-port=0")
	}
	return func(ctx context.Context) (Transport, error) {
		again := time.NewTicker(portRetry)
		defer again.Stop()
		for {
			address := advertisedIn(in.ProfileDir)
			if in.Settings.DebugPort != 0 {
				address = strconv.Itoa(in.Settings.DebugPort)
			}
			if attached, err := attach(ctx, address, in.Settings); err == nil {
				in.DebugURL = attached.DebugURL
				return ownedSocket{attached.Transport}, nil
			}
			select {
			case <-again.C:
			case <-in.process.exited:
				return nil, os.ErrProcessDone
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
	}, nil
}

// ownedSocket ends the browser when it is closed, as a pipe does.
type ownedSocket struct{ Transport }

func (s ownedSocket) Close() error {
	_ = s.Write([]byte(`{"id":` + strconv.Itoa(probeID) + `,"method":"Browser.close"}`)) // it may be gone already
	return s.Transport.Close()
}

func killGroup(leader *os.Process) {
	_ = leader.Kill() // it fails only if the browser is gone, and its helpers follow it
}
