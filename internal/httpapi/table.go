package httpapi

import (
	"net/http"
	"sync"
)

// routes lists surfagent's routes, in the order of the reference.
var routes = sync.OnceValue(func() []route {
	return []route{
		post("/recon", recon, doc{
			summary: "Map a page: its controls, forms, overlays and text, with a selector and a ref for each control.",
			returns: "url, title, tabId, timestamp, meta, headings, navigation, elements, totalElements, forms, landmarks, overlays, captchas, contentSummary",
			example: `{"url":"http://localhost:4000","keepTab":true}`,
		}),
		post("/read", read, doc{
			summary: "Read a page's main content as sections, or one element.",
			returns: "title, url, sections, notifications, resultText, plainText; with a selector: tag, text, html",
			example: `{"tab":"0"}`,
		}),
		post("/extract", extract, doc{
			summary: "Pull named values, or rows of them, out of a page.",
			returns: "success, data, count",
			example: `{"tab":"0","schema":{"title":"h1"}}`,
		}),
		post("/screenshot", screenshot, doc{
			summary: "Take a picture of the viewport, the whole page or one element. No file is written.",
			returns: "success, data (base64), format, mimeType, width, height",
			example: `{"tab":"0","format":"jpeg"}`,
		}),
		post("/eval", eval, doc{
			summary: "Run JavaScript in the page, for up to 30 s.",
			returns: "result; if it throws, also error",
			example: `{"tab":"0","expression":"document.title"}`,
		}),
		post("/wait-for", waitFor, doc{
			summary: "Wait for exactly one of: a selector, a text, a part of the address, an expression.",
			returns: "success, condition, elapsedMs",
			example: `{"tab":"0","selector":"h1"}`,
		}),
		post("/click", click, doc{
			summary: "Click an element with a real pointer. A link with target=_blank opens in the same tab.",
			returns: "success, clicked, navigated, ref, effect",
			example: `{"tab":"0","text":"Shop"}`,
		}),
		post("/hover", hover, doc{
			summary: "Move the pointer onto an element, or to a point.",
			returns: "success, hovered, x, y, ref, effect",
			example: `{"tab":"0","selector":"h1"}`,
		}),
		post("/type", typeKeys, doc{
			summary: "Type into whatever has the focus, without clearing it.",
			returns: "typed, submitted, ref, effect",
			example: `{"tab":"0","keys":"tides"}`,
		}),
		post("/scroll", scroll, doc{
			summary: "Scroll the page, or the pane that a wheel would move.",
			returns: "scrollY, scrollHeight, viewportHeight, atBottom, contentPreview, effect",
			example: `{"tab":"0","amount":400}`,
		}),
		post("/dismiss", dismiss, doc{
			summary: "Refuse a cookie banner, or close a dialog.",
			returns: "dismissed: [{type, text}], count, effect",
			example: `{"tab":"0"}`,
		}),
		post("/dispatch", dispatch, doc{
			summary: "Fire one synthetic event, or list an element's React handlers.",
			returns: "success, dispatched or reactHandlers, ref, effect",
			example: `{"tab":"0","selector":"h1","event":"click"}`,
		}),
		post("/fill", fill, doc{
			summary: "Fill fields with real keys, read each back, and submit if asked.",
			returns: "filled: [{selector, success, error, ref, effect}], submitted, submitError, effect",
			example: `{"tab":"0","fields":[{"selector":"input[type=search]","value":"tides"}],"submit":"enter"}`,
		}),
		{method: http.MethodGet, path: "/tabs", run: listTabs, doc: doc{
			summary: "List the tabs, the one last opened or brought to the front first.",
			returns: "tabs: [{id, index, title, url, name}]",
		}},
		post("/focus", focus, doc{
			summary: "Bring a tab to the front.",
			returns: "id, title, url",
			example: `{"tab":"localhost"}`,
		}),
		post("/navigate", navigate, doc{
			summary: "Open an address in a tab, or go back or forward, and bring the tab to the front.",
			returns: "url, title, status, effect",
			example: `{"tab":"0","url":"http://localhost:4000/shop"}`,
		}),
		post("/captcha", captcha, doc{
			summary: "Detect a captcha, read it, or press one of its own controls. skeg solves nothing.",
			returns: "detect: captchas; read: found, instructions, buttons; otherwise: found, action, clicked, effect",
			example: `{"tab":"0","action":"detect"}`,
		}),
	}
})
