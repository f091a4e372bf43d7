package cli

import (
	"context"
	_ "embed" // for the skill
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"skeg/internal/command"
	"skeg/internal/fault"
)

//go:embed skill/SKILL.md
var skillText string

func (a *App) skill() string { return strings.ReplaceAll(a.Named(skillText), "PROGRAM", a.Program) }

func (a *App) skillReference() string { return a.Named(CommandReference(a.Commands())) }

// InstallSkills is the command that writes the agent skill where Claude Code looks for it.
func InstallSkills() *Local {
	return Define(command.Spec{
		Name: "install-skills", Topic: command.Manage, Summary: "Install the skill that teaches an agent these commands.",
		Details: "It writes SKILL.md and reference.md to a directory of the program's name in ~/.claude/skills, replacing earlier ones.",
	}, func(_ context.Context, app *App, _ struct{}) (command.Result, error) {
		home, err := os.UserHomeDir()
		dir := filepath.Join(home, ".claude", "skills", app.Program)
		path := filepath.Join(dir, "SKILL.md")
		if err == nil {
			err = os.MkdirAll(dir, 0o755)
		}
		if err == nil {
			err = atomic.WriteFile(filepath.Join(dir, "reference.md"), strings.NewReader(app.skillReference()))
		}
		if err == nil {
			err = atomic.WriteFile(path, strings.NewReader(app.skill()))
		}
		if err != nil {
			return nil, fault.New(fault.FileError, "cannot install the skill: %w", err)
		}
		app.Say("✓ Installed skill to %s", path) // scripts expect these words on stderr
		return command.Told{Value: command.Fields{"path": path}}, nil
	})
}

type skillArgs struct {
	Name string `json:"name" arg:"NAME" enum:"core" jsonschema:"the skill"`
	Full bool   `json:"full,omitempty" flag:"full" jsonschema:"add the reference of every command"`
}

// GetSkill is the command that prints the agent skill.
func GetSkill() *Local {
	return Define(command.Spec{
		Name: "skills get", Topic: command.Manage, Summary: "Print the skill, for an agent that has not installed it.",
		Examples: []string{"skills get core"},
	}, func(_ context.Context, app *App, args skillArgs) (command.Result, error) {
		if args.Full {
			return text(app.skill() + "\n" + app.skillReference()), nil
		}
		return text(app.skill()), nil
	})
}
