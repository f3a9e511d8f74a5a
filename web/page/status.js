// Progress, warnings and failures. Text from a file or an address is only ever set as `textContent`.

export const element = (id) => document.getElementById(id);

/** What happened, and what to do. */
export const FAILURES = {
  insecure: [
    "This page needs a secure address",
    "Browsers offer WebGPU only over https://, or from localhost. Open the page at such an address.",
  ],
  noWebGpu: [
    "This browser has no WebGPU",
    "Tumble simulates on your graphics card, through WebGPU. Update your browser, or open this link in a current Chrome or Edge.",
  ],
  noAdapter: [
    "This browser has WebGPU, but offers no graphics card to it",
    "Turn on hardware acceleration in the browser's settings, update the graphics driver, and restart the browser. " +
      "On Linux, Chrome may need WebGPU and Vulkan turned on at chrome://flags.",
  ],
  download: [
    "The engine did not load",
    "Check your connection, and reload. If you host this page, see that all the files of its folder are there.",
  ],
  device: [
    "The graphics device was lost, or has failed",
    "The system resets it after sleep, after a driver update, or when a scene takes too much of its time or memory. " +
      "Reload to start again, with fewer bodies if there were many. If that fails, restart the browser.",
  ],
  crash: [
    "The engine has stopped",
    "It may have run out of memory. Reload, and use fewer bodies or a smaller file. If that is not it, please report the text below.",
  ],
};

/** `share` is from 0 to 1, or null if it is unknown. */
export function setBar(bar, share) {
  if (share === null) bar.removeAttribute("value");
  else bar.value = share;
}

export function showProgress(task, share) {
  element("progress").hidden = false;
  element("progress-task").textContent = task;
  setBar(element("progress-bar"), share);
}

export function hideProgress() {
  element("progress").hidden = true;
}

/** Only the first is shown, since the others follow from it. */
export function showFailure(name, detail = "") {
  hideProgress();
  if (!element("failure").hidden) return;
  [element("failure-cause").textContent, element("failure-remedy").textContent] = FAILURES[name];
  element("failure-detail").textContent = detail;
  element("failure").hidden = false;
  element("open").disabled = true;
  element("reload").onclick = () => location.reload();
}

const warned = new Set();

/** It stays until it is closed, and the same one is not shown twice at once. */
export function showWarning(text) {
  if (warned.has(text)) return;
  warned.add(text);
  const [item, words, close] = ["li", "span", "button"].map((tag) => document.createElement(tag));
  words.textContent = text;
  close.textContent = "Close";
  close.onclick = () => {
    item.remove();
    warned.delete(text);
  };
  item.append(words, close);
  element("warnings").append(item);
}
