//go:build unix

package daemon

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"skeg/internal/config"
)

const shortTempDir = "/tmp"

// checkOwner refuses a directory in which someone else could have put the socket.
func checkOwner(dir string) error {
	var stat syscall.Stat_t
	if err := syscall.Stat(dir, &stat); err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	if int(stat.Uid) != os.Geteuid() {
		return fmt.Errorf("%s belongs to another user", dir)
	}
	return nil
}

// detach frees the daemon from its starter's terminal and descriptors. A pipe that it inherited would
// keep whoever reads that pipe waiting.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	entries, _ := os.ReadDir("/dev/fd") // without the list, only standard streams are replaced
	for _, entry := range entries {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}

func sign(layout config.Layout) error {
	return os.WriteFile(lifeLock(layout).Path(), []byte(signature(os.Getpid())), 0o600)
}

// terminate asks a process to end, and wakes it if it was stopped.
func terminate(process *os.Process) error {
	return errors.Join(process.Signal(syscall.SIGTERM), process.Signal(syscall.SIGCONT))
}
