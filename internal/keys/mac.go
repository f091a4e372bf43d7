package keys

import "sync"

type stroke struct {
	modifiers int
	code      string
}

var macCommands = sync.OnceValue(func() map[stroke]string {
	commands := map[stroke]string{
		{Meta, "KeyA"}: "selectAll", {Meta, "KeyC"}: "copy", {Meta, "KeyX"}: "cut", {Meta, "KeyV"}: "paste",
		{Meta, "KeyZ"}: "undo", {Meta | Shift, "KeyZ"}: "redo",
		{0, "Backspace"}: "deleteBackward", {Shift, "Backspace"}: "deleteBackward", {0, "Delete"}: "deleteForward",
		{Alt, "Backspace"}: "deleteWordBackward", {Alt, "Delete"}: "deleteWordForward",
		{Meta, "Backspace"}: "deleteToBeginningOfLine", {Control, "KeyK"}: "deleteToEndOfParagraph",
		{Control, "KeyH"}: "deleteBackward", {Control, "KeyD"}: "deleteForward",
		{0, "Home"}: "scrollToBeginningOfDocument", {0, "End"}: "scrollToEndOfDocument",
		{0, "PageUp"}: "scrollPageBackward", {0, "PageDown"}: "scrollPageForward",
		{Shift, "Home"}: "moveToBeginningOfDocumentAndModifySelection",
		{Shift, "End"}:  "moveToEndOfDocumentAndModifySelection",
	}
	for key, move := range map[stroke]string{
		{0, "ArrowLeft"}: "moveLeft", {0, "ArrowRight"}: "moveRight", {0, "ArrowUp"}: "moveUp", {0, "ArrowDown"}: "moveDown",
		{Alt, "ArrowLeft"}: "moveWordLeft", {Alt, "ArrowRight"}: "moveWordRight",
		{Alt, "ArrowUp"}: "moveToBeginningOfParagraph", {Alt, "ArrowDown"}: "moveToEndOfParagraph",
		{Meta, "ArrowLeft"}: "moveToLeftEndOfLine", {Meta, "ArrowRight"}: "moveToRightEndOfLine",
		{Meta, "ArrowUp"}: "moveToBeginningOfDocument", {Meta, "ArrowDown"}: "moveToEndOfDocument",
		{Control, "KeyA"}: "moveToBeginningOfParagraph", {Control, "KeyE"}: "moveToEndOfParagraph",
		{Control, "KeyB"}: "moveBackward", {Control, "KeyF"}: "moveForward",
		{Control, "KeyP"}: "moveUp", {Control, "KeyN"}: "moveDown",
	} {
		commands[key] = move
		commands[stroke{key.modifiers | Shift, key.code}] = move + "AndModifySelection"
	}
	return commands
})

// MacCommands returns the editing commands to send with a key event to Chrome on macOS, where the
// system, not the browser, turns keys into edits.
func MacCommands(code string, modifiers int) []string {
	if command, ok := macCommands()[stroke{modifiers, code}]; ok {
		return []string{command}
	}
	return nil
}
