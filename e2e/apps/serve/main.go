//go:build unix

// Serve runs one of the real apps until it is interrupted, and prints how to reach it as a line of JSON.
//
//	go run ./e2e/apps/serve gitea
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"skeg/e2e/apps/bed"
)

func main() {
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve() error {
	if len(os.Args) != 2 {
		return errors.New("usage: serve " + strings.Join(bed.Names, "|"))
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	app, err := bed.Start(ctx, os.Args[1])
	if err != nil {
		return err
	}
	if err = json.NewEncoder(os.Stdout).Encode(app); err == nil {
		<-ctx.Done()
	}
	return errors.Join(err, app.Stop())
}
