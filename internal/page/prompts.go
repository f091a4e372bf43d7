package page

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"skeg/internal/cdp"
	"skeg/internal/effect"
	"skeg/internal/fault"
	"skeg/internal/inpage"
)

// ownSchemes are those that Chrome opens by itself. Any other is an app's.
const ownSchemes = `^(https?|about|blob|data|file|filesystem|javascript|view-source|devtools|isolated-app|(chrome|edge|brave)(-.+)?)$`

var isOwnScheme = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(ownSchemes) })

// promptState is what a tab knows of Chrome's own prompts. It is guarded by the tab's lock.
type promptState struct {
	// app is the scheme of the last app that the page has asked for past skeg's hold. Chrome never says when its prompt closes.
	app string
	// preview is the print preview that has stopped the page.
	preview *Preview
	// permissions counts the requests that the browser had seen at the last look.
	permissions map[int]int
	// stopHolding ends the hold on new documents, in a tab with a window.
	stopHolding func()
	releasedAt  time.Time
}

// promptOrder is the argument of own/prompts.js.
type promptOrder struct {
	OwnSchemes string `json:"ownSchemes"`
	Attended   bool   `json:"attended"`
	GraceMs    int64  `json:"graceMs"`
	Name       string `json:"name"`
	At         Point  `json:"at"`
}

// promptsSeen is one frame's account.
type promptsSeen struct {
	Asked []effect.Prompt `json:"asked"`
	// Passkey is set while a request is open, and Suggested if that may be one that shows no prompt.
	Passkey   bool `json:"passkey"`
	Suggested bool `json:"suggested"`
}

func promptScript(function, order string, given promptOrder) string {
	given.OwnSchemes = ownSchemes
	encoded, _ := jsonv2.Marshal(given) // a plain struct of ours always encodes
	return fmt.Sprintf("(%s)(%q, %s)", function, order, encoded)
}

// promptCall sends the function only once to a document, since that doubles the cost of a call.
func (w *world) promptCall(order string, given promptOrder) runtime.CallFunctionOnParams {
	function := "globalThis.skegAskPrompts"
	if !w.hasPrompts.Swap(true) {
		function += " = " + inpage.Prompts
	}
	return runtime.CallFunctionOnParams{
		FunctionDeclaration: "function () { return " + promptScript(function, order, given) + ".then(JSON.stringify) }", ObjectID: w.script, AwaitPromise: new(true),
	}
}

func askPrompts[R any](ctx context.Context, w *world, order string, given promptOrder) (result R, err error) {
	reply, err := cdp.Call(ctx, w.session, runtime.CallFunctionOn, w.promptCall(order, given))
	if err != nil {
		return result, asReplaced(err)
	}
	if reply.ExceptionDetails != nil {
		return result, fmt.Errorf("the in-page script failed in %s: %s", order, thrown(reply.ExceptionDetails))
	}
	return decodeAnswer[R](reply.Result)
}

func withPrompts(list []effect.Prompt, more ...effect.Prompt) []effect.Prompt {
	for _, prompt := range more {
		if !slices.Contains(list, prompt) {
			list = keepLast(append(list, prompt))
		}
	}
	return list
}

func (t *Tab) notePrompt(prompt effect.Prompt) {
	t.update(func() { t.journal.prompts = withPrompts(t.journal.prompts, prompt) })
}

func appScheme(url string) string {
	if scheme, _, found := strings.Cut(url, ":"); found && !isOwnScheme().MatchString(scheme) {
		return scheme
	}
	return ""
}

// noteApp reports whether a frame's new address is an app's, as after a redirect. It runs under the tab's lock.
func (t *Tab) noteApp(url string) bool {
	scheme := appScheme(url)
	if scheme != "" {
		t.prompts.app = scheme
		t.journal.prompts = withPrompts(t.journal.prompts, effect.Prompt{Kind: effect.AppPrompt, State: effect.PromptOpen, What: scheme})
	}
	return scheme != ""
}

func (t *Tab) watchPrompts(session *cdp.Session) {
	cdp.On(session, "Page.windowOpen", func(e frameEvent) {
		if scheme := appScheme(e.URL); scheme != "" {
			t.notePrompt(effect.Prompt{Kind: effect.AppPrompt, State: effect.PromptInNewTab, What: scheme})
		}
	})
	if !t.host.Attended { // nobody could answer, so the hold never ends
		cdp.Post(session, cdppage.AddScriptToEvaluateOnNewDocument, t.holdFromTheStart())
	}
}

func (t *Tab) holdFromTheStart() cdppage.AddScriptToEvaluateOnNewDocumentParams {
	return cdppage.AddScriptToEvaluateOnNewDocumentParams{
		Source:    promptScript(inpage.Prompts, "load", promptOrder{Attended: t.host.Attended, GraceMs: personsGrace.Milliseconds()}),
		WorldName: inpage.World + t.TargetID,
	}
}

// holdPromptsOnLoad covers the documents that a command brings into a tab with a window, until releasePrompts.
func (t *Tab) holdPromptsOnLoad() {
	if !t.host.Attended || read(t, func() bool { return t.prompts.stopHolding != nil }) {
		return
	}
	added := cdp.Send(t.session, cdppage.AddScriptToEvaluateOnNewDocument, t.holdFromTheStart())
	t.update(func() {
		t.prompts.stopHolding = func() {
			defer fault.Recover(nil)
			if script, err := added.Wait(context.Background()); err == nil {
				cdp.Post(t.session, cdppage.RemoveScriptToEvaluateOnNewDocument, cdppage.RemoveScriptToEvaluateOnNewDocumentParams(script))
			}
		}
	})
}

// releasePrompts gives the prompts back to the person at the window.
func (t *Tab) releasePrompts(worlds []*world) {
	var stop func()
	t.update(func() { stop, t.prompts.stopHolding, t.prompts.releasedAt = t.prompts.stopHolding, nil, time.Now() })
	if stop == nil {
		return
	}
	go func() {
		defer fault.Recover(nil)
		stop()
	}()
	for _, w := range worlds {
		cdp.Post(w.session, runtime.CallFunctionOn, w.promptCall("release", promptOrder{}))
	}
}

// promptsIn asks each frame. One that has gone or does not answer has nothing to tell.
func promptsIn(ctx context.Context, worlds []*world, order string) []promptsSeen {
	seen, _ := each(ctx, worlds, func(ctx context.Context, w *world) (promptsSeen, error) {
		return askPrompts[promptsSeen](ctx, w, order, promptOrder{})
	})
	return seen
}

// clearPrompts makes way for the action's input, which Chrome would drop without a word while a prompt lies over the tab.
func (a *action) clearPrompts(ctx context.Context) error {
	t := a.tab
	t.holdPromptsOnLoad()
	counted := t.askPermissionCounts()
	for i, seen := range promptsIn(ctx, a.worlds, "hold") {
		for _, prompt := range seen.Asked {
			prompt.State = effect.PromptDeclined
			t.untold.Prompts = withPrompts(t.untold.Prompts, prompt)
		}
		if t.showsPasskeyPrompt(ctx, seen) {
			t.cancelPasskey(ctx, a.worlds[i])
		}
	}
	if late := t.newPermissions(ctx, counted); len(late) > 0 && t.host.Alone() { // with other tabs, any might have asked meanwhile
		t.untold.Prompts = withPrompts(t.untold.Prompts, t.permissionPrompts(ctx, late)...)
	}
	return t.blockedByApp(ctx)
}

// findPrompts notes those that the action has asked for.
func (a *action) findPrompts(ctx context.Context) {
	t := a.tab
	counted := t.askPermissionCounts()
	t.notePrompts(ctx, promptsIn(ctx, a.worlds, "take"), counted)
	if t.blockedByApp(ctx) != nil { // it has opened only after the action began
		t.notePrompt(effect.Prompt{Kind: effect.AppPrompt, State: effect.PromptOpen, What: read(t, func() string { return t.prompts.app })})
	}
}

// findPromptsOnArrival notes those of a page that has just loaded, without the cost of starting the script.
func (t *Tab) findPromptsOnArrival(ctx context.Context) {
	if ctx.Err() != nil {
		return
	}
	counted := t.askPermissionCounts()
	var seen promptsSeen
	if started, err := t.runIsolated(ctx, t.main, "({})"); err == nil {
		seen, _ = askPrompts[promptsSeen](ctx, &world{session: started.session, script: started.object.ObjectID}, "take", promptOrder{}) // it may have left again
	}
	t.notePrompts(ctx, []promptsSeen{seen}, counted)
}

func (t *Tab) notePrompts(ctx context.Context, frames []promptsSeen, counted cdp.Pending[permissionCounts]) {
	for _, seen := range frames {
		for _, prompt := range seen.Asked {
			prompt.State = effect.PromptDeclined
			t.notePrompt(prompt)
		}
		if t.showsPasskeyPrompt(ctx, seen) {
			t.notePrompt(effect.Prompt{Kind: effect.PasskeyPrompt, State: effect.PromptOpen})
		}
	}
	for _, prompt := range t.permissionPrompts(ctx, t.newPermissions(ctx, counted)) {
		t.notePrompt(prompt)
	}
}

func (t *Tab) showsPasskeyPrompt(ctx context.Context, seen promptsSeen) bool {
	return seen.Passkey && (!seen.Suggested || t.dropsInput(ctx))
}

func (t *Tab) cancelPasskey(ctx context.Context, w *world) {
	if _, err := askPrompts[promptsSeen](ctx, w, "cancelPasskey", promptOrder{}); err != nil {
		return // the request has gone with its document
	}
	t.notePrompt(effect.Prompt{Kind: effect.PasskeyPrompt, State: effect.PromptDeclined})
	const closing = 2 * time.Second
	for began := time.Now(); time.Since(began) < closing && t.dropsInput(ctx); {
		_ = w.do(ctx, "nextFrame", nil) // a failure ends the loop's own test too
	}
}

// blockedByApp fails while the question whether to open an app is in the way. Nothing in the protocol closes that one.
func (t *Tab) blockedByApp(ctx context.Context) error {
	scheme := read(t, func() string { return t.prompts.app })
	if scheme == "" || !t.dropsInput(ctx) {
		return nil
	}
	return fault.New(fault.DialogOpen, "the tab takes no input: Chrome is asking whether to open the app for %s: addresses", scheme).
		WithNext("%s", effect.PastAppPrompt)
}

// dropsInput moves the pointer to where it is, and reports whether the page was seen not to get that.
func (t *Tab) dropsInput(ctx context.Context) bool {
	w, err := t.worldOf(ctx, t.main)
	if err != nil {
		return false
	}
	at, err := askPrompts[*Point](ctx, w, "listen", promptOrder{At: t.pointer.at})
	if err != nil || at == nil || t.moveTo(ctx, t.spotAt(*at)) != nil {
		return false
	}
	heard, err := askPrompts[bool](ctx, w, "heard", promptOrder{})
	return err == nil && !heard
}
