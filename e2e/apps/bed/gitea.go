//go:build unix

package bed

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"os/user"
	"strings"
)

// Repo is the path of Gitea's seeded repository.
const Repo = "/" + User + "/harbour"

const giteaSettings = `RUN_USER = %s
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
ROOT_URL = %s/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[repository]
DISABLE_MIGRATIONS = true
[mirror]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = none.invalid
[openid]
ENABLE_OPENID_SIGNIN = false
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[log]
LEVEL = Warn
`

// Berths is the text of berths.txt in Repo, which is longer than the editor draws at once.
func Berths() string {
	var text strings.Builder
	for n := 1; n <= 120; n++ {
		fmt.Fprintf(&text, "berth %d: depth %d m\n", n, 4+n%9)
	}
	return text.String()
}

func gitea(ctx context.Context, a *App) error {
	a.Start = a.URL + Repo
	a.Login = &Login{URL: a.URL + "/user/login", Submit: "Sign In", Fields: []Field{
		{"user_name", "Username or Email Address", User}, {"password", "Password", Password},
	}}
	me, err := user.Current()
	if err != nil {
		return err
	}
	a.env = append(a.env, "GITEA_WORK_DIR="+a.Dir, "USER="+me.Username)
	if err := a.write("custom/conf/app.ini", fmt.Sprintf(giteaSettings, me.Username, a.port, a.URL)); err != nil {
		return err
	}
	if _, err := a.Run(ctx, "gitea", "migrate"); err != nil {
		return err
	}
	// The account is no administrator, so that a random walk cannot reach the server's own settings.
	if _, err := a.Run(ctx, "gitea", "admin", "user", "create", "--username", User, "--password", Password,
		"--email", User+"@example.test", "--must-change-password=false"); err != nil {
		return err
	}
	if err := a.serve(ctx, "/api/v1/version", "gitea", "web"); err != nil {
		return err
	}
	return seedGitea(ctx, a)
}

func seedGitea(ctx context.Context, a *App) (err error) {
	type fields = map[string]any
	post := func(path string, body fields) {
		if err == nil {
			_, err = a.Request(ctx, http.MethodPost, "/api/v1"+path, body)
		}
	}
	const repo = "/repos" + Repo
	post("/user/repos", fields{"name": "harbour", "auto_init": true})
	post(repo+"/contents/berths.txt", fields{"content": base64.StdEncoding.EncodeToString([]byte(Berths()))})
	for _, name := range []string{"bug", "feature", "urgent"} {
		post(repo+"/labels", fields{"name": name, "color": "#1f6f8b"})
	}
	for _, title := range []string{"v1.0", "v2.0"} {
		post(repo+"/milestones", fields{"title": title})
	}
	for _, title := range []string{"Crane is stuck", "Paint the pier", "Buoy 7 drifts", "Buoy 17 drifts", "Order rope"} {
		post(repo+"/issues", fields{"title": title})
	}
	post(repo+"/issues/3/labels", fields{"labels": []string{"bug"}})
	for _, name := range []string{"old-1", "old-2", "old-12"} {
		post(repo+"/branches", fields{"new_branch_name": name})
	}
	return err
}
