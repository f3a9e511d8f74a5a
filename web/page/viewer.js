// The page's side of the viewer, which runs in a worker: it passes on the input and files, and shows what comes back.

import { listenForInput } from "./input.js";
import { element, hideProgress, showFailure, showProgress, showWarning } from "./status.js";

/** Keys of the address that still apply after another scene has been chosen. */
const LASTING_KEYS = ["backend"];
/** More would not fit the engine's memory, together with what it makes of them. */
const MOST_BYTES = 2 ** 29;
/** Device pixels to a CSS pixel. A phone has three, and would draw over twice as many for little gain. */
const FINEST_SCALE = 2;
/** How long a saved file is kept for the browser to fetch, ms. */
const SAVING_TIME = 60_000;

/** Returns a function that holds the viewer still while its argument is true. */
export function startViewer(engine) {
  const worker = new Worker(new URL("viewer-worker.js", import.meta.url), { type: "module" });
  const send = (message, transferred = []) => worker.postMessage(message, transferred);
  const canvas = element("canvas");
  const fail = (name, detail) => {
    worker.terminate();
    showFailure(name, detail);
  };
  const handlers = {
    progress: ({ task, share }) => showProgress(task, share),
    warning: ({ text }) => showWarning(text),
    status: showStatus,
    save: ({ name, contents }) => save(name, contents),
    pickFiles: () => element("files").click(),
    failure: ({ text }) => fail("device", text),
    crash: ({ text }) => fail("crash", text),
  };
  worker.onmessage = ({ data }) => handlers[data.kind](data);
  worker.onerror = (error) => fail(error.message ? "crash" : "download", error.message);

  const measure = () => ({
    size: [canvas.clientWidth, canvas.clientHeight],
    scale: Math.min(devicePixelRatio, FINEST_SCALE),
  });
  const offscreen = canvas.transferControlToOffscreen();
  const keys = [...new URLSearchParams(location.search)];
  const isTouched = matchMedia("(pointer: coarse)").matches;
  send({ kind: "start", engine, canvas: offscreen, keys, isTouched, ...measure() }, [offscreen]);

  const resize = () => send({ kind: "resize", ...measure() });
  new ResizeObserver(resize).observe(canvas);
  watchScale(resize);
  listenForInput(canvas, element("keyboard"), (events) => send({ kind: "input", events }));
  listenForFiles(send);
  // iOS brings up its keyboard only during a tap, so there a field needs a second one.
  canvas.addEventListener("click", () => shown?.isTyping && element("keyboard").focus({ preventScroll: true }));
  canvas.focus();
  return (isHeld) => send({ kind: "hold", isHeld });
}

/** Moving the window to another screen can change its scale and nothing else. */
function watchScale(onChange) {
  const again = () => {
    onChange();
    watchScale(onChange);
  };
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", again, { once: true });
}

let shown = null;

function showStatus(status) {
  hideProgress();
  const changed = (key) => status[key] !== shown?.[key];
  if (changed("title")) document.title = status.title;
  if (changed("description")) element("canvas").ariaLabel = status.description;
  if (changed("notice")) element("notice").textContent = status.notice;
  if (changed("cursor")) element("canvas").style.cursor = status.cursor;
  // A field's focus brings up a tablet's keyboard.
  if (shown && changed("isTyping")) element(status.isTyping ? "keyboard" : "canvas").focus({ preventScroll: true });
  if (shown && changed("builtIn")) linkTo(status.builtIn);
  shown = status;
}

/** Keeps the address a link to what is shown, so that it can be passed on. */
function linkTo(scene) {
  const lasting = [...new URLSearchParams(location.search)].filter(([key]) => LASTING_KEYS.includes(key));
  const address = new URL(location);
  address.search = new URLSearchParams(scene ? [["scene", scene], ...lasting] : lasting);
  history.replaceState(null, "", address);
}

function save(name, contents) {
  const link = document.createElement("a");
  link.download = name;
  // Without a type, a browser may add an extension of its own.
  link.href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), SAVING_TIME);
}

function listenForFiles(send) {
  const open = async (files) => {
    const bytes = files.reduce((sum, file) => sum + file.size, 0);
    if (bytes > MOST_BYTES) {
      return showWarning(
        `The page opens up to ${MOST_BYTES / 2 ** 20} MiB at once. Use smaller files, or the tumble program.`,
      );
    }
    const unreadable = (file) => {
      throw `${file.name} cannot be read. If it is a folder, drop the files in it instead.`;
    };
    try {
      const contents = await Promise.all(files.map((file) => file.arrayBuffer().catch(() => unreadable(file))));
      send({ kind: "files", names: files.map((file) => file.name), contents }, contents);
    } catch (problem) {
      showWarning(String(problem));
    }
  };
  const picker = element("files");
  picker.onchange = () => {
    const files = [...picker.files];
    // So that choosing the same file again, after editing it, is a change too.
    picker.value = "";
    element("canvas").focus();
    if (files.length > 0) open(files);
  };
  element("open").onclick = () => picker.click();
  element("open").disabled = false;

  const showDropping = (isDropping) => document.body.classList.toggle("dropping", isDropping);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    showDropping(true);
  });
  addEventListener("dragleave", () => showDropping(false));
  addEventListener("drop", (event) => {
    event.preventDefault();
    showDropping(false);
    open([...event.dataTransfer.files]);
  });
}
