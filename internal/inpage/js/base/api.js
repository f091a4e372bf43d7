// The functions that Go may call. An expected outcome is a returned value; a throw is a bug in here.

/** @returns {Record<string, (argument: any, nodes: Node[]) => unknown>} */
function methods() {
  return {
    adoptClosedRoots,
    adoptFrames,
    adoptListeners,
    afterKey,
    afterPress,
    aim,
    aimAndBegin,
    aimThrough,
    amountsFor,
    approachValue,
    armPressCheck,
    askPerson,
    begin,
    blankSpot,
    brief,
    byCaption,
    changeAfter,
    chooseNative,
    clearMarks,
    clearSelection,
    clickByScript,
    concealField,
    copyCode,
    describeAt,
    describeFocus,
    digest,
    dragArrivedFiles,
    drawMarks,
    dropFocus,
    dropSuspects,
    editorMarkdown,
    effect,
    embeddedFrames,
    end,
    endFileDrop,
    extract,
    fieldKind,
    focusOn,
    giveFiles,
    isIntercepted,
    lastReadElement,
    leaveField,
    livingIdentities,
    locate,
    locatorFinds,
    measureMarks,
    messages,
    monacoSelection,
    nextFrame,
    noteAnswers,
    overlays,
    pageFacts,
    pasteHTML,
    pasteText,
    pause,
    pointsOfWords,
    prose,
    pushAddress,
    quiet,
    readDrop,
    readDropdown,
    readField,
    readFileInput,
    readValue,
    readWords,
    recon,
    records,
    releasePressCheck,
    retarget,
    reveal,
    screenText,
    scrollList,
    scrollPane,
    selectedWords,
    selectInMonaco,
    selectWords,
    setPicker,
    showsText,
    snapshot,
    stillness,
    stopAsking,
    submissionSoFar,
    submitButtons,
    submitForm,
    takePiece,
    trackOf,
    tickOfSuccessor,
    update,
    useClipboard,
    useStorage,
    vitals,
    watchDrag,
    watchFileDrop,
    watchFileInput,
    watchSubmission,
    watchTyping,
    welcomesFiles,
  };
}

/** Functions whose result Go needs as an object, not as JSON. @returns {Record<string, (argument: any) => unknown>} */
function objectMethods() {
  return { takeSuspects, elementOf, document: () => document };
}

function start() {
  const [plain, objects] = [methods(), objectMethods()];
  watchInput();
  watchInteractions();
  /** @param {string} method @param {unknown} argument @param {Node[]} nodes */
  return (method, argument, ...nodes) => {
    forgetPerCall();
    if (method in objects) return objects[method](argument);
    const result = plain[method](argument, nodes);
    // One string crosses the protocol much faster than the same data as an object.
    const encode = (/** @type {unknown} */ value) => JSON.stringify(value ?? null);
    return result instanceof Promise ? result.then(encode) : encode(result);
  };
}
