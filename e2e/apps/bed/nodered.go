//go:build unix

package bed

import "context"

const nodeREDSettings = `module.exports = {
  uiHost: '127.0.0.1',
  flowFile: 'flows.json',
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false }, modules: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] } },
  // These run programs, write files or open connections, which a random walk must not.
  nodesExcludes: ['90-exec.js', '10-file.js', '23-watch.js', '10-mqtt.js', '21-httprequest.js', '22-websocket.js', '31-tcpin.js', '32-udp.js'],
};
`

// nodeRED starts with an empty flow.
func nodeRED(ctx context.Context, a *App) error {
	a.Start = a.URL + "/"
	if err := a.write("settings.js", nodeREDSettings); err != nil {
		return err
	}
	return a.serve(ctx, "/flows", "node-red", "--userDir", a.Dir, "--port", a.port, "--no-telemetry")
}
