package surfagent

import "sync"

// Routes lists surfagent's routes, in the order of the reference.
var Routes = sync.OnceValue(func() []Route {
	return []Route{
		post("/recon", recon, Doc{
			Summary: "Map a page: its controls, forms, overlays and text, with a selector and a ref for each control.",
			Returns: "url, title, tabId, timestamp, meta, headings, navigation, elements, totalElements, forms, landmarks, overlays, captchas, contentSummary",
			Example: `{"url":"http://localhost:4000","keepTab":true}`,
		}),
		post("/read", read, Doc{
			Summary: "Read a page's main content as sections, or one element.",
			Returns: "title, url, sections, notifications, resultText, plainText; with a selector: tag, text, html",
			Example: `{"tab":"0"}`,
		}),
		post("/extract", extract, Doc{
			Summary: "Pull named values, or rows of them, out of a page.",
			Returns: "success, data, count",
			Example: `{"tab":"0","schema":{"title":"h1"}}`,
		}),
		post("/screenshot", screenshot, Doc{
			Summary: "Take a picture of the viewport, the whole page or one element. No file is written.",
			Returns: "success, data (base64), format, mimeType, width, height",
			Example: `{"tab":"0","format":"jpeg"}`,
		}),
		post("/eval", eval, Doc{
			Summary: "Run JavaScript in the page, for up to 30 s.",
			Returns: "result; if it throws, also error",
			Example: `{"tab":"0","expression":"document.title"}`,
		}),
		post("/wait-for", waitFor, Doc{
			Summary: "Wait for exactly one of: a selector, a text, a part of the address, an expression.",
			Returns: "success, condition, elapsedMs",
			Example: `{"tab":"0","selector":"h1"}`,
		}),
		post("/click", click, Doc{
			Summary: "Click an element with a real pointer. A link with target=_blank opens in the same tab.",
			Returns: "success, clicked, navigated, ref, effect",
			Example: `{"tab":"0","selector":"#query"}`,
		}),
		post("/hover", hover, Doc{
			Summary: "Move the pointer onto an element, or to a point.",
			Returns: "success, hovered, x, y, ref, effect",
			Example: `{"tab":"0","selector":"h1"}`,
		}),
		post("/type", typeKeys, Doc{
			Summary: "Type into whatever has the focus, without clearing it.",
			Returns: "typed, submitted, ref, effect",
			Example: `{"tab":"0","keys":"tides"}`,
		}),
		post("/scroll", scroll, Doc{
			Summary: "Scroll the page, or the pane that a wheel would move.",
			Returns: "scrollY, scrollHeight, viewportHeight, atBottom, contentPreview, effect",
			Example: `{"tab":"0","amount":400}`,
		}),
		post("/dismiss", dismiss, Doc{
			Summary: "Refuse a cookie banner, or close a dialog.",
			Returns: "dismissed: [{type, text}], count, effect",
			Example: `{"tab":"0"}`,
		}),
		post("/dispatch", dispatch, Doc{
			Summary: "Fire one synthetic event, or list an element's React handlers.",
			Returns: "success, dispatched or reactHandlers, ref, effect",
			Example: `{"tab":"0","selector":"h1","event":"click"}`,
		}),
		post("/fill", fill, Doc{
			Summary: "Fill fields with real keys, read each back, and submit if asked.",
			Returns: "filled: [{selector, success, error, ref, effect}], submitted, submitError, effect",
			Example: `{"tab":"0","fields":[{"selector":"input[type=search]","value":"tides"}],"submit":"enter"}`,
		}),
		post("/tabs", listTabs, Doc{
			Summary: "List the tabs, the one last opened or brought to the front first.",
			Returns: "tabs: [{id, index, title, url, name}]",
		}).byGet(),
		post("/focus", focus, Doc{
			Summary: "Bring a tab to the front.",
			Returns: "id, title, url",
			Example: `{"tab":"localhost"}`,
		}),
		post("/navigate", navigate, Doc{
			Summary: "Open an address in a tab, or go back or forward, and bring the tab to the front.",
			Returns: "url, title, status, effect",
			Example: `{"tab":"0","url":"http://localhost:4000/shop"}`,
		}),
		post("/captcha", captcha, Doc{
			Summary: "Detect a captcha, read it, or press one of its own controls. skeg solves nothing.",
			Returns: "detect: captchas; read: found, instructions, buttons; otherwise: found, action, clicked, effect",
			Example: `{"tab":"0","action":"detect"}`,
		}),
	}
})
