package inpage

import _ "embed"

// Dispatch declares a function for the page's own world. It is no part of the script.
//
//go:embed own/dispatch.js
var Dispatch string

// CookiesTouched is a script whose value is a promise, which resolves when a script may have changed a cookie.
//
//go:embed own/cookies.js
var CookiesTouched string

// ClearTimers is a script that cancels all of a frame's timers.
//
//go:embed own/timers.js
var ClearTimers string
