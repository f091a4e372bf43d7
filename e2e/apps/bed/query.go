//go:build unix

package bed

import (
	"context"
	"os"
	"os/exec"
	"strings"
)

// Query reads a SQLite file in the data folder. It gives a line for each row, with | between its columns.
func (a *App) Query(ctx context.Context, database, sql string) (string, error) {
	const script = `import sqlite3, sys
for row in sqlite3.connect(sys.argv[1]).execute(sys.argv[2]): print(*row, sep="|")`
	cmd := exec.CommandContext(ctx, "python3", "-c", script, a.Path(database), sql)
	cmd.Stderr = os.Stderr
	rows, err := cmd.Output()
	return strings.TrimSpace(string(rows)), err
}
