package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"skeg/internal/cli"
	"skeg/internal/command"
	"skeg/internal/fault"
	"skeg/internal/secret"
	"skeg/internal/turn"
)

type (
	secretName struct {
		Name string `json:"name" arg:"NAME" jsonschema:"the name by which fill --secret asks for it"`
	}
	secretSetArgs struct {
		secretName
		Origins    []string `json:"origins" flag:"origin" jsonschema:"an origin on which it may be typed; repeat it for more"`
		NoKeychain bool     `json:"noKeychain,omitempty" flag:"no-keychain" jsonschema:"keep it in a file that only you can read"`
	}
	secretInfo struct {
		Name    string   `json:"name"`
		Origins []string `json:"origins"`
		// Store is keychain or file.
		Store string `json:"store"`
	}
)

func (s secretInfo) Text() string {
	return fmt.Sprintf("%s for %s (%s)", s.Name, strings.Join(s.Origins, ", "), s.Store)
}

func storeName(keychain bool) string {
	if keychain {
		return "keychain"
	}
	return "file"
}

func secretSetCommand() *cli.Local {
	return cli.Define(command.Spec{
		Name: "secret set", Topic: command.Manage, Summary: "Store a password that agents can have typed, on its own site alone, and never see.",
		Details: "The value is asked for without echo, or read from standard input. It goes to the system's keychain, or else to a file that " +
			"only you can read. skeg fill SELECTOR --secret NAME types it, and it is masked in all output.",
	}, setSecret)
}

func secretListCommand() *cli.Local {
	return cli.Define(command.Spec{Name: "secret list", Topic: command.Manage, Summary: "List the secrets and their origins, without their values."},
		func(context.Context, *cli.App, struct{}) (command.Result, error) {
			entries, err := secret.List(secret.Path())
			if err != nil {
				return nil, err
			}
			list := []secretInfo{}
			for _, e := range entries {
				list = append(list, secretInfo{e.Name, e.Origins, storeName(e.Value == "")})
			}
			return told(fields{"secrets": list}, "%s", cmp.Or(command.EachLine(list, secretInfo.Text), "No secrets are stored")), nil
		})
}

func secretRemoveCommand() *cli.Local {
	return cli.Define(command.Spec{Name: "secret remove", Topic: command.Manage, Summary: "Delete a secret."},
		func(_ context.Context, _ *cli.App, args secretName) (command.Result, error) {
			if err := secret.Remove(secret.Path(), args.Name); err != nil {
				return nil, err
			}
			return told(fields{"removed": args.Name}, "✓ Removed %s", args.Name), nil
		})
}

func setSecret(ctx context.Context, app *cli.App, args secretSetArgs) (command.Result, error) {
	entry := secret.Entry{Name: args.Name}
	err := secret.CheckName(args.Name)
	if err != nil {
		return nil, err
	}
	for _, typed := range args.Origins {
		origin, err := command.OriginIn(typed)
		if err != nil {
			return nil, err
		}
		entry.Origins = append(entry.Origins, origin)
	}
	if entry.Value, err = askSecret(ctx, app, args.Name); err != nil {
		return nil, err
	}
	keychain := !args.NoKeychain && secret.HasKeychain()
	passedOver, err := secret.Set(secret.Path(), entry, keychain)
	if err != nil {
		return nil, err
	}
	if passedOver != nil {
		app.Note(fmt.Sprintf("the keychain did not take it (%s), so it is in %s", passedOver, secret.Path()))
	}
	stored := secretInfo{entry.Name, entry.Origins, storeName(keychain && passedOver == nil)}
	return told(stored, "✓ Stored %s", stored.Text()), nil
}

func askSecret(ctx context.Context, app *cli.App, name string) (string, error) {
	terminal := int(os.Stdin.Fd())
	state, err := term.GetState(terminal)
	if err != nil {
		piped, err := app.Input(ctx)
		return strings.TrimRight(piped, "\r\n"), err
	}
	fmt.Fprintf(app.Stderr, "Value of %s (not shown): ", name)
	defer fmt.Fprintln(app.Stderr)
	value, _ := turn.Await(ctx, func() ([]byte, error) { return term.ReadPassword(terminal) }) // an empty value is refused
	if ctx.Err() != nil {
		_ = term.Restore(terminal, state) // a terminal that has gone needs no echo
		return "", fault.New(fault.Canceled, "interrupted, so nothing was stored").WithNext("run the command again")
	}
	return string(value), nil
}
