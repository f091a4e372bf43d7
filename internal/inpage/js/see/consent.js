// Finds consent banners and dialogs, and the button that makes each go away.

const CONSENT_WORDS =
  /cookie|consent|gdpr|your privacy|privacy (settings|choices|preferences)|tracking|einwillig|datenschutz|informasjonskaps|samtyk|samtyck|\bkakor\b|eväste|ciastecz|çerez|\bsüti|traceurs|privacidad|куки|クッキー|쿠키|隐私|隱私/i;

/** @param {string} labels */
function wholeLabel(labels) {
  return new RegExp(`^(?:${labels.replace(/\s*\n\s*/g, '|')})$`, 'iu');
}

// Labels match whole, so "Accept invitation" and "Reject and subscribe" are never pressed.
const ALL = `(?: (?:all|alle|alla|alles|tout|tous|todo|todas|todos|tutto|tutti|tudo|kaikki|wszystkie|vše|все|les|las|os|i|the|additional|optional|non essential|optionale|analytics|unnecessary))*(?: (?:cookies?|kakor|evästeet|informasjonskapsler))?`;
const REJECT =
  wholeLabel(String.raw`(?:i )?(?:reject|decline|deny|refuse|disagree|do not (?:accept|agree|consent)|don t (?:accept|agree))${ALL}
  (?:(?:accept|allow|use|keep|save) )?(?:only )?(?:strictly )?(?:necessary|essential|required)(?: cookies)?(?: only)?
  continue without (?:accepting|agreeing|cookies)|opt out|do not sell.{0,40}
  (?:alle |alles |optionale )?(?:cookies )?(?:ablehnen|verweigern|weigeren|afwijzen)|nur (?:technisch )?(?:notwendige|essenzielle|essentielle|erforderliche).{0,30}|weiter ohne .{0,20}
  (?:tout |je )?(?:refuser?|rejeter)${ALL}|continuer sans accepter|(?:cookies )?(?:nécessaires|essentiels) uniquement
  (?:rechazar|denegar|rifiuta|rifiuto|rejeitar|recusar|avvis|avslå|avvisa|neka|afvis|hylkää|odrzuć|odmítnout|weiger|отклонить|відхилити|respinge)${ALL}
  s[oó]lo (?:las |i |cookies? )*(?:necesarias|esenciales|necessari|essenziali)|continua senza accettare|continuar sin aceptar|apenas (?:os )?(?:necessários|essenciais)
  (?:godta |tillat |godkänn |accepter )?(?:kun|bare|endast) (?:nødvendige|nödvändiga).{0,25}|alleen (?:noodzakelijke?|functionele).{0,15}|vain välttämättömät.{0,15}|tylko niezbędne.{0,15}
  (?:tümünü )?reddet|(?:összes )?elutasít\p{L}*|απόρριψη.{0,8}|(?:すべて|全て)?を?拒否(?:する)?|(?:全部)?拒[绝絕](?:全部|所有)?|(?:모두 )?거부|رفض(?: الكل)?`);
const ACCEPT =
  wholeLabel(String.raw`(?:yes )?(?:i )?(?:accept|agree|allow|consent|understand)${ALL}(?: and (?:continue|close|proceed))?|ok|okay|(?:ok )?got it|understood
  (?:alle |alles )?(?:cookies )?(?:akzeptieren|zustimmen|annehmen|erlauben|zulassen|accepteren|toestaan)|einverstanden|verstanden|ich stimme zu|akkoord
  (?:tout |j )?(?:accepter?|autoriser)${ALL}(?: et (?:fermer|continuer))?|d accord|de acuerdo|entendido|ho capito
  (?:aceptar|acepto|accetta|accetto|aceitar|aceito|godta|godkjenn|tillat|godkänn|acceptera|tillad|hyväksy|akceptuję|zaakceptuj|přijmout|souhlasím|принять|прийняти)${ALL}
  (?:tümünü )?kabul et|elfogad\p{L}*|αποδοχή.{0,8}|(?:すべて|全て)?に?(?:同意|許可)(?:する)?|(?:全部)?接受(?:全部|所有)?|(?:모두 )?(?:동의|허용|수락)|قبول(?: الكل)?`);
const CLOSE =
  wholeLabel(`(?:close|dismiss)(?: (?:this |the )?(?:dialog|modal|popup|pop up|window|banner|message|overlay|notice))?|x|×|✕|✖|╳|xmark|times|cross
  no thanks?(?: you)?|not now|maybe later|later|skip|schlie(?:ß|ss)en|nein danke|später|fermer|non merci|plus tard|cerrar|no gracias|ahora no
  chiudi|no grazie|fechar|sluiten|lukk|stäng|luk|sulje|zamknij|zavřít|kapat|закрыть|閉じる|关闭|關閉|닫기`);
const CANCEL = wholeLabel(
  'cancel|abbrechen|annuler|cancelar|annulla|annuleren|avbryt|annuller|peruuta|anuluj|zrušit|iptal|отмена|скасувати|キャンセル|取消|취소|إلغاء',
);

/** @param {Element} box */
function isAboutConsent(box) {
  return CONSENT_WORDS.test(
    `${box.getAttribute('id')} ${box.getAttribute('class')} ${box.getAttribute('aria-label')} ${piecesOf(box).join(' ')}`,
  );
}

/** @param {Line[]} controls @param {boolean} consent whether the box asks for consent; others may only be closed */
function bestExit(controls, consent) {
  const buttons = controls.filter(
    (line) => /^(button|generic|link|img)$/.test(line.role) && !line.states.includes('disabled'),
  );
  /** @param {Line} line */
  const labels = (line) =>
    [line.name, line.text, line.hint.replace(/^icon: /, '')].map((text) =>
      tidy(text.replace(/[^\p{L}\p{N}×✕✖╳]+/gu, ' ')),
    );
  /** @type {[string, RegExp][]} */
  const kinds = consent
    ? [
        ['reject', REJECT],
        ['close', CLOSE],
        ['accept', ACCEPT],
      ]
    : [
        ['close', CLOSE],
        ['close', CANCEL],
      ];
  for (const [choice, pattern] of kinds) {
    const line = buttons.find((button) => labels(button).some((label) => pattern.test(label)));
    if (line) return { line, choice };
  }
  return undefined;
}

/** The boxes that float over the page, outermost only. An app's own frame or top bar is not one.
 * @param {Modal | null} modal */
function overlayBoxes(modal) {
  const screen = viewportBox();
  const floats = model.floating.filter((el) => {
    const box = boxOf(el);
    if (box.width < 100 || box.height < 16 || !touches(box, screen)) return false;
    if (el.matches(DIALOG_SELECTOR)) return true;
    const pinned = /fixed|sticky/.test(getComputedStyle(el).position);
    return pinned && screenShare(box) < 0.9 && !el.matches('header,nav,main,aside:has(nav),:has(main)');
  });
  const declared = model.lines.flatMap((line) =>
    line.el && line.role.endsWith('dialog') && layerIsFloating(line.el) ? [line.el] : [],
  );
  const boxes = [...new Set([...(modal ? [modal.main] : []), ...declared, ...floats])];
  return boxes.filter((box) => box === modal?.main || !boxes.some((other) => other !== box && encloses(other, box)));
}

/** @param {Element} el */
function layerIsFloating(el) {
  return climb(el, (box) => /fixed|absolute|sticky/.test(getComputedStyle(box).position)) !== null;
}

/** @param {Modal | null} modal */
function findConsentBox(modal) {
  if (!model.floating.length) return null;
  return overlayBoxes(modal).find((box) => isAboutConsent(box) && bestExit(controlsIn(box), true)) ?? null;
}

/** The overlays, top layer first, each with the control that dismisses it.
 * @param {{whole?: boolean, dialog?: boolean}} options whole: this frame is itself an overlay of its parent, and dialog: a blocking one */
function overlays({ whole, dialog }) {
  refresh(true);
  const modal = findModal();
  const boxes = whole && document.body ? [document.body] : overlayBoxes(modal);
  const found = boxes.map((box) => {
    const consent = isAboutConsent(box);
    const blocks = box === modal?.main;
    const isDialog =
      blocks || Boolean(dialog) || box.matches(DIALOG_SELECTOR) || box.querySelector(DIALOG_SELECTOR) !== null;
    const reach = blocks && modal ? modal.parts : [box];
    const exit = consent || isDialog ? bestExit([...new Set(reach.flatMap(controlsIn))], consent) : undefined;
    const frames = model.lines.filter((line) => line.role === 'iframe' && encloses(box, line.el));
    return {
      id: identityFor(box).id,
      layer: wireLayer(box),
      kind: consent && (exit || isDialog) ? 'cookie' : isDialog ? 'dialog' : 'float',
      blocks,
      exit: exit && wireLine(exit.line),
      choice: exit?.choice,
      frames: frames.flatMap((line) => (line.el && frameIds.get(line.el)) || []),
    };
  });
  return { overlays: found, suspects: model.suspects.length };
}
