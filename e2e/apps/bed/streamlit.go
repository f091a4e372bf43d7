//go:build unix

package bed

import "context"

// streamlit serves files/streamlit/desk.py.
func streamlit(ctx context.Context, a *App) error {
	a.Start = a.URL + "/"
	if err := a.place("streamlit/desk.py", "desk.py"); err != nil {
		return err
	}
	return a.serve(ctx, "/_stcore/health", "streamlit", "run", "desk.py", "--server.address=127.0.0.1", "--server.port="+a.port,
		"--server.headless=true", "--server.fileWatcherType=none", "--browser.gatherUsageStats=false")
}
