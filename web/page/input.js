// Collects the mouse, fingers and keys, as the events that `src/input.rs` reads.

const TOUCH_PHASES = { pointerdown: "start", pointermove: "move", pointerup: "end", pointercancel: "cancel" };
/** The bit in `buttons` of each button, in the order of their numbers. */
const BUTTON_BITS = [1, 4, 2];

/** `keyboard` is a field that has the focus while a number is typed. `send` takes a list of events. */
export function listenForInput(canvas, keyboard, send) {
  let held = "";
  const sendWithModifiers = (event, events) => {
    const now = {
      type: "modifiers",
      shift: event.shiftKey,
      alt: event.altKey,
      command: event.ctrlKey || event.metaKey,
    };
    const text = JSON.stringify(now);
    send(text === held ? events : [now, ...events]);
    held = text;
  };
  listenToPointers(canvas, sendWithModifiers);
  listenToKeys([canvas, keyboard], sendWithModifiers);

  // A tablet's keyboard names no keys, and only changes the field.
  keyboard.oninput = () => {
    send([{ type: "text", text: keyboard.value }]);
    keyboard.value = "";
  };
  keyboard.onpaste = (event) => {
    event.preventDefault();
    send([{ type: "paste", text: event.clipboardData.getData("text") }]);
  };
}

function listenToPointers(canvas, send) {
  let buttons = 0;
  const onPointer = (event) => {
    const at = [event.offsetX, event.offsetY];
    const isFinger = event.pointerType === "touch";
    const events = isFinger
      ? [{ type: "touch", at, finger: event.pointerId >>> 0, phase: TOUCH_PHASES[event.type] }]
      : [];
    if (event.type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    // The first finger down is the pointer too.
    if (event.isPrimary) {
      const isCancelled = event.type === "pointercancel";
      const now = isCancelled ? 0 : event.buttons;
      if (!isCancelled) events.push({ type: "move", at });
      // A second button that joins the first comes as a move, so buttons are told by what has changed.
      BUTTON_BITS.forEach((bit, button) => {
        if ((now ^ buttons) & bit) events.push({ type: "button", at, button, pressed: Boolean(now & bit) });
      });
      buttons = now;
    }
    send(event, events);
  };
  Object.keys(TOUCH_PHASES).forEach((type) => canvas.addEventListener(type, onPointer));
  canvas.addEventListener("pointerleave", (event) => event.isPrimary && send(event, [{ type: "leave" }]));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const onWheel = (event) => {
    event.preventDefault();
    send(event, [{ type: "wheel", by: [event.deltaX, event.deltaY], unit: event.deltaMode }]);
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

function listenToKeys(targets, send) {
  const onKey = (event) => {
    const { key, repeat } = event;
    // Tab must be able to leave the canvas, and the function keys are the browser's.
    if (/^(Tab|F\d+|Unidentified)$/.test(key)) return;
    // So are its shortcuts with Alt, but for the brackets, which some keyboards type so.
    if (event.altKey && !/^[[\]]$/.test(key)) return;
    const pressed = event.type === "keydown";
    const isShortcut = event.ctrlKey || event.metaKey;
    const events = [{ type: "key", key, pressed, repeat }];
    if (pressed && !isShortcut && [...key].length === 1) events.push({ type: "text", text: key });
    if (!isShortcut) event.preventDefault();
    send(event, events);
  };
  for (const target of targets) {
    target.addEventListener("keydown", onKey);
    target.addEventListener("keyup", onKey);
  }
}
