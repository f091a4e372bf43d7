//go:build unix

// Run audits skeg on the real apps, the practice site or an address. `make audit` calls it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"time"

	"skeg/e2e/apps/bed"
	"skeg/e2e/audit"
	"skeg/internal/demo"
)

const practice = "practice"

func main() {
	var plan audit.Plan
	flag.StringVar(&plan.Binary, "skeg", "", "the binary to audit, by its absolute path")
	flag.StringVar(&plan.Browser, "browser", "", "the browser's executable")
	flag.StringVar(&plan.URL, "url", "", "an address to walk in place of the apps")
	flag.Uint64Var(&plan.Seed, "seed", 1, "the seed of each walk")
	flag.IntVar(&plan.Steps, "steps", 100, "the length of each walk")
	flag.DurationVar(&plan.Idle, "idle", 20*time.Second, "how long the start is left alone, to learn what it does by itself")
	flag.BoolVar(&plan.Remote, "random-clicks-are-safe", false, "allow a host that is not on loopback")
	only := flag.String("only", "", "the walks, separated by commas: "+strings.Join(bed.Names, ", ")+" or "+practice)
	atOnce := flag.Int("at-once", 3, "how many walks run side by side; they mostly wait")
	verbose := flag.Bool("verbose", false, "print every step and its answer on stderr")
	flag.Parse()
	if plan.Log = io.Discard; *verbose {
		plan.Log = os.Stderr
	}
	names := strings.FieldsFunc(strings.ToLower(*only), func(r rune) bool { return r == ',' || r == ' ' })
	switch {
	case plan.URL != "":
		names = []string{plan.URL}
	case len(names) == 0:
		names = append(append(names, bed.Names...), practice)
	}
	if !walkAll(plan, names, max(1, *atOnce)) {
		os.Exit(1)
	}
}

func walkAll(plan audit.Plan, names []string, atOnce int) (passed bool) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	tallies, failures, slots := make([]audit.Tally, len(names)), make([]error, len(names)), make(chan struct{}, atOnce)
	var group sync.WaitGroup
	for i, name := range names {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			plan := plan
			plan.Found = func(v audit.Violation) { fmt.Printf("%s: %s\n\n", name, v) }
			if tallies[i], failures[i] = walk(ctx, plan, name); failures[i] != nil {
				fmt.Fprintf(os.Stderr, "The walk of %s broke off: %v\n", name, failures[i])
			}
		})
	}
	group.Wait()
	var total audit.Tally
	fmt.Printf("Seed %d. Each cell is violations / checks made.\n\n%s\n", plan.Seed, audit.Header())
	for i, name := range names {
		total.Add(tallies[i])
		fmt.Println(tallies[i].Row(name))
	}
	fmt.Println(total.Row("all"))
	return total.Passes() && errors.Join(failures...) == nil
}

func walk(ctx context.Context, plan audit.Plan, name string) (tally audit.Tally, err error) {
	switch name {
	case plan.URL:
	case practice:
		site, err := demo.Serve(0)
		if err != nil {
			return tally, err
		}
		defer site.Close()
		plan.URL = site.URL + "/"
	default:
		var app *bed.App
		if app, err = bed.Start(ctx, name); err != nil {
			return tally, err
		}
		defer func() { err = errors.Join(err, app.Stop()) }()
		plan.URL, plan.Login = app.Start, loginTo(app)
	}
	return audit.Walk(ctx, plan)
}

func loginTo(app *bed.App) (commands [][]string) {
	if app.Login == nil {
		return nil
	}
	commands = append(commands, []string{"open", app.Login.URL, "--timeout", "60000"})
	for _, field := range app.Login.Fields {
		commands = append(commands, []string{"fill", "[name=" + field.Name + "]", field.Value, "--timeout", "30000"})
	}
	return append(commands, []string{"press", "Enter", "--timeout", "30000"})
}
