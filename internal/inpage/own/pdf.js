// Runs in Chrome's PDF viewer, or else in the isolated world of the frame that holds the PDF.

/** The file that is shown, or null. @param {'viewer' | 'address'} source @param {number} patienceMs */
async function shownPDF(source, patienceMs) {
  // The viewer has the very bytes, also of a form's answer, of a link that works once and of a revoked blob.
  const fromViewer = async () => {
    const viewer = () => /** @type {any} */ (document.querySelector('pdf-viewer'));
    const deadline = performance.now() + patienceMs;
    while ((viewer()?.loadState_ ?? 'loading') === 'loading' && performance.now() < deadline)
      await new Promise((next) => setTimeout(next, 25));
    if (viewer()?.loadState_ !== 'success') return null;
    const plugin = viewer().currentController;
    const parts = [];
    for (let have = 0, size = 1; have < size; ) {
      const block = await plugin.getSaveDataBlock('ORIGINAL', have, have && Math.min(size - have, 8e6));
      if (!block.dataToSave.byteLength) return null;
      parts.push(block.dataToSave);
      [have, size] = [have + block.dataToSave.byteLength, block.totalFileSize];
    }
    return new File(parts, (await plugin.getSuggestedFileName('ORIGINAL')).fileName);
  };
  const fromAddress = async () => {
    const answer = await fetch(location.href, { cache: 'force-cache' });
    const named = /filename="?([^";]+)/i.exec(answer.headers.get('content-disposition') ?? '')?.[1];
    return answer.ok ? new File([await answer.blob()], named ?? location.pathname.split('/').pop() ?? '') : null;
  };
  const file = await (source === 'viewer' ? fromViewer() : fromAddress()).catch(() => null);
  if (!file || !(await file.slice(0, 1024).text()).includes('%PDF-')) return null;
  /** @param {Blob} part @returns {Promise<string>} */
  const base64 = (part) =>
    new Promise((done, failed) => {
      const reader = new FileReader();
      reader.onload = () => done(`${reader.result}`.split(',')[1] ?? '');
      reader.onerror = () => failed(reader.error);
      reader.readAsDataURL(part);
    });
  return {
    // The viewer gives text only of a selection. Its copy of the file has just been read, so it has loaded.
    text: async () => {
      const plugin = /** @type {any} */ (document.querySelector('pdf-viewer')).currentController;
      plugin.selectAll();
      return (await plugin.getSelectedText()).selectedText;
    },
    about: () => ({ name: file.name, size: file.size }),
    piece: (/** @type {number[]} */ [from, to]) => base64(file.slice(from, to)),
  };
}
