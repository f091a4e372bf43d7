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

// EditorText declares a function for the page's own world, which gives all that a code editor holds, or null.
//
//go:embed own/editor.js
var EditorText string

// Prompts declares a function for an isolated world, which holds back and finds Chrome's own prompts.
//
//go:embed own/prompts.js
var Prompts string

// StandInForPicker declares a function for the page's own world, which takes the place of showOpenFilePicker.
//
//go:embed own/picker.js
var StandInForPicker string

// ShownPDF declares a function that gets hold of the PDF that a frame shows.
//
//go:embed own/pdf.js
var ShownPDF string

// EditorSelection declares a function for the page's own world, which sets and gives a code editor's selection, or gives null.
//
//go:embed own/selection.js
var EditorSelection string

// OpenList declares a function for an isolated world, which reads the list of the native dropdown in focus, and chooses from it.
//
//go:embed own/openlist.js
var OpenList string
