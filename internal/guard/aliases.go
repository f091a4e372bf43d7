package guard

import "strings"

// spell writes a policy's entries as kinds and command names. It also takes the names that agent-browser
// gives to single actions, because those are what its own policies match.
func spell(entries []string) (spelled []string) {
	aliases := map[string]string{
		"evaluate": Eval, "cdp url": "get cdp-url", "title": "get title", "url": "get url", "count": "get count", "styles": "get styles",
		"gettext": "get text", "innerhtml": "get html", "inputvalue": "get value", "getattribute": "get attr", "boundingbox": "get box",
		"isvisible": "is visible", "isenabled": "is enabled", "ischecked": "is checked",
		"getbyrole": "find role", "getbytext": "find text", "getbylabel": "find label", "getbyplaceholder": "find placeholder",
		"getbyalttext": "find alt", "getbytitle": "find title", "getbytestid": "find testid", "nth": "find first,find last,find nth",
		"waitforurl": Wait, "waitforloadstate": Wait, "waitforfunction": Wait, "waitfordownload": Wait,
		"mousemove": "mouse move", "mousedown": "mouse down", "mouseup": "mouse up", "wheel": "mouse wheel", "mainframe": "frame main",
		"storage get": "storage local get,storage session get", "storage set": "storage local set,storage session set",
		"storage clear": "storage local clear,storage session clear",
		"route":         "network route", "unroute": "network unroute", "requests": "network requests", "request detail": "network request",
		"har start": "network har start", "har stop": "network har stop", "viewport": "set viewport", "device": "set device",
		"emulatemedia": "set media", "geolocation": "set geo", "offline": "set offline", "headers": "set headers", "credentials": "set credentials",
	}
	for _, entry := range entries {
		name := strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(entry), "_", " ")), " ")
		if meant, known := aliases[name]; known {
			spelled = append(spelled, strings.Split(meant, ",")...)
		} else {
			spelled = append(spelled, name)
		}
	}
	return spelled
}

// retired maps the hidden commands of 0.1.0, which its policies could name, to the routes that ran them.
// Only a route with the command that it stands for can be allowed by name: a route alone would allow more than before.
func retired(name string) []string {
	return strings.FieldsFunc(map[string]string{
		"route-map": "/recon snapshot", "route-digest": "/read read", "route-records": "/extract extract", "route-holds": "/wait-for wait",
		"route-pick": "/click,/hover,/dispatch,/fill,/read,/screenshot", "route-screen": "/scroll", "route-captchas": "/captcha", "route-widget": "/captcha",
		"route-watch": "/fill", "route-submit": "/fill", "route-submission": "/fill", "route-handlers": "/dispatch", "route-dispatch": "/dispatch",
		"face-tabs": "/tabs,/captcha,face-find-tab,face-start", "face-blank": "/recon", "face-discard": "/recon", "face-front": "/focus,/navigate", "face-dialogs": "/eval",
	}[name], func(r rune) bool { return r == ',' })
}
