// Package chrome finds, installs, launches and attaches to a browser, and looks after its profile.
// Either way the result is a transport for protocol messages.
package chrome

import (
	"cmp"
	"context"
	"encoding/json"
	"net"
	"time"

	"skeg/internal/cdp"
	"skeg/internal/config"
)

// startLimit bounds a start whose context has no earlier end.
const startLimit = time.Minute

// Transport carries whole protocol messages.
type Transport = cdp.Transport

// Instance is a browser that has answered.
type Instance struct {
	// Transport belongs to the caller. Closing it makes a launched browser save its profile and exit.
	Transport Transport
	// Settings are those really in force.
	Settings config.Launch
	// Attached is set if someone else started the browser, which then has no ProfileDir or PID.
	Attached bool
	// Personal is set for an attached browser that a person uses every day, whose tabs and settings are not skeg's.
	Personal bool
	// LacksDisplay is set for one that would have had a window.
	LacksDisplay bool
	// DebugURL is the browser's WebSocket address, if it has one. It holds no user name or password.
	DebugURL   string
	ProfileDir string
	PID        int
	// Packaged is set for a Snap or a Flatpak, which may be unable to read a file that it is given.
	// Downloads is then a folder that it can write to.
	Packaged  bool
	Downloads string
	// Notes tell the user where the start differed from what was asked.
	Notes []string

	process *process
}

// Start launches a browser or attaches to one, as the settings say. The context bounds the start alone.
func Start(ctx context.Context, settings config.Launch, layout config.Layout) (*Instance, error) {
	ctx, cancel := context.WithTimeout(ctx, startLimit)
	defer cancel()
	switch {
	case settings.Grid != "":
		return askGrid(ctx, settings)
	case settings.CDP != "":
		return attach(ctx, settings.CDP, settings)
	case settings.AutoConnect:
		return attachToAny(ctx, candidates(settings), settings)
	case settings.DebugPort != 0:
		if address := candidates(settings)[0]; !isLocal(cmp.Or(settings.DebugHost, "localhost")) || accepts(ctx, "tcp", address) {
			return attach(ctx, address, settings)
		}
	}
	return launch(ctx, settings, layout)
}

// Wait returns when a launched browser has exited, which it does once the transport is closed.
// If the context ends first, Wait kills the browser and returns the context's error.
func (in *Instance) Wait(ctx context.Context) error {
	if in.process == nil {
		return nil
	}
	return in.process.wait(ctx)
}

// probeID is far above the ids of whoever uses the transport next.
const probeID = 2_000_000_000

// refusedError is the browser's own answer to a call.
type refusedError struct {
	Message string `json:"message"`
}

func (e *refusedError) Error() string { return e.Message }

// call makes one call before the transport is handed over. The context's end closes the transport.
func call(ctx context.Context, transport Transport, method string, params any) error {
	request, err := json.Marshal(map[string]any{"id": probeID, "method": method, "params": params})
	if err != nil {
		return err
	}
	stop := context.AfterFunc(ctx, func() { _ = transport.Close() }) // the failed read reports it
	err = exchange(transport, request)
	if !stop() {
		return context.Cause(ctx)
	}
	return err
}

func exchange(transport Transport, request []byte) error {
	if err := transport.Write(request); err != nil {
		return err
	}
	for {
		data, err := transport.Read()
		if err != nil {
			return err
		}
		var reply struct {
			ID    int           `json:"id"`
			Error *refusedError `json:"error"`
		}
		if json.Unmarshal(data, &reply) != nil || reply.ID != probeID {
			continue
		}
		if reply.Error != nil {
			return reply.Error
		}
		return nil
	}
}

func probe(ctx context.Context, transport Transport) error {
	return call(ctx, transport, "Browser.getVersion", struct{}{})
}

func accepts(ctx context.Context, network, address string) bool {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	return err == nil && conn.Close() == nil
}

func isLocal(host string) bool {
	ip := net.ParseIP(host)
	return host == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
}
