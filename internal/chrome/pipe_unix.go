//go:build unix

package chrome

import (
	"bufio"
	"context"
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

// pipe is the transport on the browser's descriptors 3 and 4, where a NUL ends each message.
type pipe struct {
	commands *os.File
	replies  *bufio.Reader
	close    func() error
}

// wire prepares the command for a transport, which connect returns once the command has started.
func wire(cmd *exec.Cmd, _ *Instance) (connect func(context.Context) (Transport, error), err error) {
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	replies, theirReplies, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, theirCommands.Close(), commands.Close())
	}
	cmd.Args = append(cmd.Args, "--remote-debugging-pipe")
	cmd.ExtraFiles = []*os.File{theirCommands, theirReplies}
	// A signal to skeg's own group must not reach the browser: SIGTERM makes it drop new cookies.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	transport := &pipe{commands, bufio.NewReaderSize(replies, 64<<10), sync.OnceValue(func() error {
		return errors.Join(commands.Close(), replies.Close())
	})}
	return func(context.Context) (Transport, error) { return transport, nil }, nil
}

func (p *pipe) Read() ([]byte, error) {
	message, err := p.replies.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Write(message []byte) error {
	_, err := p.commands.Write(append(message[:len(message):len(message)], 0))
	return err
}

func (p *pipe) Close() error { return p.close() }

func killGroup(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // it fails only if the group is gone
}
