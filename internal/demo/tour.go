package demo

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"skeg/internal/config"
	"skeg/internal/fault"
)

// tour is one run of the guided tour. After the first failure its steps do nothing, so that the script reads straight.
type tour struct {
	ctx      context.Context
	program  string
	env      []string
	out      io.Writer
	snapshot string // the latest, which is where refs come from
	err      error
}

// Tour buys a kettle on the served site by running program, which is skeg, and prints each command with its output.
// It uses a browser and a profile of its own, and ends them.
func Tour(ctx context.Context, site *Server, program string, launch config.Launch, out io.Writer) error {
	directory, err := os.MkdirTemp("", "skeg")
	if err != nil {
		return fault.New(fault.FileError, "cannot make a directory for the tour's profile: %w", err)
	}
	defer config.Layout{Base: directory}.Discard()
	t := &tour{ctx: ctx, program: program, env: environment(directory, launch), out: out}

	t.buyKettle(site)
	if ctx.Err() != nil {
		t.err = fault.New(fault.Canceled, "the tour was interrupted")
	}
	if output, err := t.command(context.WithoutCancel(ctx), "kill").CombinedOutput(); err != nil {
		t.fail("its browser could not be ended: %s", output)
	}
	return t.err
}

// environment keeps only the choice of browser from the person's settings. Others could lead into their own profile.
func environment(directory string, launch config.Launch) []string {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.ContainsFunc(config.Table(), func(s config.Setting) bool { return slices.Contains(s.Variables(), name) })
	})
	if launch.Headed != nil {
		env = append(env, "SKEG_HEADED="+strconv.FormatBool(*launch.Headed))
	}
	return append(env, "SKEG_SOCKET_DIR="+directory, "SKEG_TABNAME=tour",
		"SKEG_EXECUTABLE_PATH="+launch.ExecutablePath, "SKEG_ARGS="+strings.Join(launch.Args, "\n"))
}

func (t *tour) buyKettle(site *Server) {
	t.say("Open a page and look at it. Every control has a ref, which always means that one element.")
	t.run("open", site.URL+"/shop")
	t.look()

	t.say("Each action reports what it changed, so there is no need to look again.")
	t.run("click", t.ref(`button "Reject all"`))
	t.clickFor("Kettle added", t.ref(`button "Add to basket"`, "Kettle"))

	t.say("The card fields are in a frame from another site. They get refs like the rest.")
	t.run("open", site.URL+"/checkout")
	t.look()
	t.run("fill", t.ref(`textbox "Name"`), "Ann Example")
	t.run("fill", t.ref(`textbox "Email"`), "ann@example.com")
	t.run("fill", t.ref(`textbox "Address"`), "1 Quay Street")
	t.run("fill", t.ref(`textbox "Postcode"`), unservedPostcodes+"123")
	t.run("select", t.ref(`combobox "Country"`), "Norway")
	t.run("select", t.ref(`combobox "Shipping"`), "priority")
	t.run("fill", t.ref(`textbox "Card number"`), Card)
	t.run("fill", t.ref(`textbox "Expiry"`), "12/30")
	t.run("fill", t.ref(`textbox "CVC"`), "123")
	t.run("check", t.ref(`checkbox "I accept the terms"`))

	t.say("A click can work and still not get what you wanted. The effect tells.")
	t.clickFor("We do not ship", t.ref(`button "Place order"`))

	t.say("Mend the postcode and try again, with the same refs.")
	t.run("fill", t.ref(`textbox "Postcode"`), "5003")
	t.clickFor("confirmed", t.ref(`button "Place order"`))

	orders := site.Orders()
	if len(orders) != 1 {
		t.fail("the site has %d orders, not one", len(orders))
		return
	}
	order := orders[0]
	t.say(fmt.Sprintf("The site's server confirms it: order %d, %d × %s, %s shipping, €%d.",
		order.Number, order.Items[0].Quantity, order.Items[0].Name, order.Shipping, order.Total))
}

func (t *tour) say(sentence string) {
	if t.err == nil {
		fmt.Fprintf(t.out, "\n# %s\n", sentence)
	}
}

func (t *tour) look() { t.snapshot = t.run("snapshot", "-i") }

// clickFor waits for the text only if the effect lacks it, as it may on a slow machine.
func (t *tour) clickFor(text, ref string) {
	if !strings.Contains(t.run("click", ref), text) {
		t.run("wait", "--text", text)
	}
}

// ref finds the snapshot's first line that holds all the parts.
func (t *tour) ref(parts ...string) string {
	for line := range strings.Lines(t.snapshot) {
		_, rest, hasRef := strings.Cut(line, "[ref=")
		if hasRef && !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(line, part) }) {
			ref, _, _ := strings.Cut(rest, "]")
			return "@" + ref
		}
	}
	t.fail("the snapshot has no %s", strings.Join(parts, " for "))
	return ""
}

func (t *tour) run(args ...string) string {
	if t.err != nil {
		return ""
	}
	line := "skeg"
	for _, arg := range args {
		if strings.Contains(arg, " ") {
			arg = `"` + arg + `"`
		}
		line += " " + arg
	}
	fmt.Fprintln(t.out, "$", line)

	var output bytes.Buffer
	command := t.command(t.ctx, args...)
	command.Stdout = io.MultiWriter(t.out, &output)
	command.Stderr = command.Stdout
	if err := command.Run(); err != nil {
		t.fail("%s failed: %w", line, err)
	}
	return output.String()
}

func (t *tour) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, t.program, args...)
	command.Env = t.env
	return command
}

func (t *tour) fail(format string, args ...any) {
	if t.err == nil {
		t.err = fault.New(fault.Unfinished, "the tour stopped: "+format, args...).
			WithNext("read the last command's output above, or run skeg doctor")
	}
}
