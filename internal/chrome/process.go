package chrome

import (
	"context"
	"os/exec"
	"sync"
	"time"
)

const (
	keptOutput = 16 << 10
	// outputGrace ends the reading of output that a helper process keeps open after the browser's exit.
	outputGrace = 250 * time.Millisecond
)

// process is a browser that skeg started, in a process group of its own.
type process struct {
	cmd    *exec.Cmd
	output tail
	exited chan struct{}
}

func startProcess(cmd *exec.Cmd, afterExit func()) (*process, error) {
	p := &process{cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &p.output, &p.output, outputGrace
	err := cmd.Start()
	for _, file := range cmd.ExtraFiles {
		_ = file.Close() // the child has its own copies
	}
	if err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // the status is read from cmd.ProcessState
		afterExit()
		close(p.exited)
	}()
	return p, nil
}

func (p *process) wait(ctx context.Context) error {
	select {
	case <-p.exited:
		return nil
	case <-ctx.Done():
	}
	select {
	case <-p.exited:
		return nil
	default:
	}
	killGroup(p.cmd.Process)
	<-p.exited
	return ctx.Err()
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, data...)
	t.data = t.data[max(0, len(t.data)-keptOutput):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.data)
}
