package daemon

import (
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"

	"skeg/internal/config"
)

const shortTempDir = ""

// checkOwner has nothing to do: a user's own directories are closed to others by their access lists.
func checkOwner(string) error { return nil }

func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// sign writes nothing, because a locked file can be neither written nor read here.
func sign(config.Layout) error { return nil }

func terminate(process *os.Process) error { return process.Kill() }
