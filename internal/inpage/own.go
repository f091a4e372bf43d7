package inpage

import _ "embed"

// Dispatch declares a function for the page's own world. It is no part of the engine.
//
//go:embed own/dispatch.js
var Dispatch string
