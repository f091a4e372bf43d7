// The functions that Go may call. An expected outcome is a returned value; a throw is a bug in here.

/** @returns {Record<string, (argument: any, nodes: Node[]) => unknown>} */
function methods() {
  return {
    adoptClosedRoots,
    adoptFrames,
    adoptListeners,
    afterPress,
    aim,
    aimThrough,
    armGuard,
    askPerson,
    begin,
    changeAfter,
    chooseNative,
    clearMarks,
    describeAt,
    describeFocus,
    drawMarks,
    effect,
    end,
    extract,
    findOption,
    focusOn,
    giveFiles,
    locate,
    nextFrame,
    pause,
    stillness,
    update,
    dropSuspects,
    livingIdentities,
    overlays,
    pageFacts,
    prose,
    pushAddress,
    readField,
    readValue,
    releaseGuard,
    retarget,
    reveal,
    scrollPane,
    setPicker,
    showsText,
    snapshot,
    stopAsking,
    takePiece,
    ...{ brief, byCaption, digest, embeddedFrames, recon, records, screenText },
    ...{ submissionSoFar, submitForm, watchSubmission },
    useClipboard,
    useStorage,
  };
}

/** Functions whose result Go needs as an object, not as JSON. @returns {Record<string, (argument: any) => unknown>} */
function objectMethods() {
  return { takeSuspects, elementOf, document: () => document };
}

function start() {
  const [plain, objects] = [methods(), objectMethods()];
  watchInput();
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
