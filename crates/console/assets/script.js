// What forms cannot do: put a file straight into the bucket, follow work as it goes on, and be sent only once.
// All markup comes from the server.

const POLL_MILLISECONDS = 1500;
/** Longer than a request can run. */
const BUSY_MILLISECONDS = 30_000;
const LEAVE = "Es sind noch nicht alle Dateien hochgeladen. Die Seite trotzdem verlassen?";
/** What systems and programs leave in a folder. */
const LITTER = /(^|\/)(\.|~\$|thumbs\.db$|desktop\.ini$)/i;
const OFFLINE = "Die Verbindung ist abgebrochen. Versuchen Sie es nochmals.";
const DISK_FULL = "Die Festplatte des Servers ist voll. Schaffen Sie dort Platz.";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
/** @param {Response} response */
const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

let following = 0;
/** @type {File | undefined} */
let previewed;
/** @typedef {{ file: File, name: string, line: HTMLElement }} Transfer */
/** Files that are chosen and not yet sent, the one under way first.
 * @type {Transfer[]} */
const waiting = [];

/** Shows the live part of the page at `url`, until it is no longer busy or another is followed.
 * @param {string} url */
async function follow(url) {
  const turn = ++following;
  let shown = "";
  while (turn === following) {
    const response = document.hidden ? null : await fetch(url).catch(() => null);
    const live = response && (await parse(response)).querySelector("#live");
    // The session has ended, or what was followed is gone.
    if (!live && (response?.ok || response?.status === 404)) return location.reload();
    if (live && turn === following && live.outerHTML !== shown) {
      shown = live.outerHTML;
      find("#live").replaceWith(live);
      if (!live.hasAttribute("data-busy")) return;
    }
    await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
  }
}

/** Sends `form` with further fields. A refusal is thrown in the words of its page.
 * @param {string} path
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} fields */
async function post(path, form, fields) {
  const body = new URLSearchParams(fields);
  for (const [name, value] of new FormData(form)) body.append(name, String(value));
  const response = await fetch(path, { method: "POST", body }).catch(() => null);
  if (response?.ok) return response.json();
  const alert = response && (await parse(response)).querySelector("[role=alert]");
  const parts = alert?.children.length ? [...alert.children].slice(1) : [alert];
  throw new Error(parts.map((part) => part?.textContent).join(" ") || OFFLINE);
}

/** Announces a file at `path`, and puts it where the server says, unless that has it already.
 * @param {string} path
 * @param {HTMLFormElement} form
 * @param {Transfer} transfer */
async function send(path, form, { file, name, line }) {
  const progress = line.appendChild(document.createElement("progress"));
  const most = Number(form.dataset.most);
  if (file.size > most) throw new Error(`Die Datei ist grösser als ${most >> 20} MB.`);
  if (file.size === 0) throw new Error("Die Datei ist leer.");
  // A browser refuses to read a file that has changed since it was chosen, and so since its preview.
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) throw new Error("Die Datei hat sich verändert. Wählen Sie sie nochmals aus.");
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const sha256 = Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const upload = await post(path, form, { file_name: name, size: String(file.size), sha256 });
  if (!upload.url) return null;
  await new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("PUT", upload.url);
    for (const [name, value] of Object.entries(upload.headers)) {
      if (name !== "content-length") request.setRequestHeader(name, value);
    }
    request.upload.onprogress = (event) => progress.setAttribute("value", String(event.loaded / file.size));
    request.onloadend = () =>
      request.status === 200 ? resolve(null) : reject(new Error(request.status === 507 ? DISK_FULL : OFFLINE));
    request.send(bytes);
  });
  return /** @type {string} */ (upload.upload_id);
}

/** A file, with the line that shows its progress and then its outcome.
 * @param {File} file
 * @param {string} name
 * @returns {Transfer} */
function list(file, name) {
  const line = find("#transfers").appendChild(document.createElement("p"));
  line.textContent = name;
  return { file, name, line };
}

/** @param {Transfer} transfer
 * @param {Error} error */
function fail({ name, line }, error) {
  line.className = "notice bad";
  line.textContent = `${name}: ${error.message}`;
}

/** Adds files to those that wait. During an upload they simply follow.
 * @param {[File, string][]} files */
function choose(files) {
  for (const [file, name] of files) if (!LITTER.test(name)) waiting.push(list(file, name));
  find("#chosen button").textContent = waiting.length === 1 ? "Hochladen" : `${waiting.length} Dateien hochladen`;
  find("#chosen").hidden = waiting.length === 0 || Boolean(find("#upload").ariaBusy);
}

/** @param {HTMLInputElement} input */
function chooseFrom(input) {
  // Phones give every photo the same name, which would make each a new version of the last.
  const time = new Date().toLocaleString("sv").replaceAll(":", ".");
  const named = (/** @type {File} */ file) =>
    input.id === "photo" || /^image\.\w+$/.test(file.webkitRelativePath || file.name)
      ? `Foto ${time} (${find("#transfers").children.length + 1}).${file.name.split(".").pop()}`
      : file.webkitRelativePath || file.name;
  for (const file of input.files ?? []) choose([[file, named(file)]]);
  input.value = "";
}

/** Chooses a dropped file, or all in a dropped folder.
 * @param {FileSystemEntry} entry */
async function chooseDropped(entry) {
  if (entry.isFile) {
    /** @type {FileSystemFileEntry} */ (entry).file((file) => choose([[file, entry.fullPath.slice(1)]]));
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return;
    await Promise.all(entries.map(chooseDropped));
  }
}

/** @param {HTMLFormElement} form */
async function uploadDocuments(form) {
  find("#chosen").hidden = true;
  for (; waiting.length > 0; waiting.shift()) {
    const transfer = waiting[0];
    try {
      const upload_id = await send("/console/uploads", form, transfer);
      if (upload_id) await post("/console/documents", form, { upload_id });
      if (upload_id) transfer.line.remove();
      else transfer.line.textContent = `${transfer.name}: Unverändert, nichts verrechnet.`;
      follow("/console/documents");
    } catch (error) {
      fail(transfer, /** @type {Error} */ (error));
    }
  }
}

/** @param {HTMLFormElement} form
 * @param {string} confirmed */
async function importRecords(form, confirmed) {
  const [file] = /** @type {HTMLInputElement} */ (find("#files")).files ?? [];
  find("#transfers").replaceChildren();
  const [transfer, turn] = [list(file, file.name), following];
  try {
    const upload_id = (await send("/console/import-files", form, transfer)) ?? "";
    // What is imported must be what was previewed.
    if (turn !== following || (confirmed && file !== previewed)) {
      throw new Error("Die Angaben haben sich geändert. Zeigen Sie die Vorschau nochmals an.");
    }
    previewed = file;
    const { id } = await post("/console/imports", form, { upload_id, confirmed, file_name: file.name });
    transfer.line.remove();
    if (confirmed) location.assign(`/console/imports/${id}`);
    else if (turn === following) follow(`/console/imports/${id}`).then(() => find("#live").scrollIntoView());
  } catch (error) {
    fail(transfer, /** @type {Error} */ (error));
    transfer.line.scrollIntoView({ block: "center" });
  }
}

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.method !== "post") return;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  // The page stays if the owner stops the browser, and must then work again.
  if (!form.dataset.most) return void setTimeout(() => form.removeAttribute("aria-busy"), BUSY_MILLISECONDS);
  event.preventDefault();
  if (form.id === "upload") await uploadDocuments(form);
  else await importRecords(form, event.submitter?.getAttribute("value") ?? "");
  form.ariaBusy = null;
});

addEventListener("pageshow", (event) => {
  if (event.persisted) for (const form of document.forms) form.ariaBusy = null;
});

const upload = document.querySelector("#upload");
if (upload) {
  upload.addEventListener("change", (event) => chooseFrom(/** @type {HTMLInputElement} */ (event.target)));
  upload.addEventListener("reset", () => {
    for (const { line } of waiting.splice(0)) line.remove();
    choose([]);
  });
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    for (const item of event.dataTransfer?.items ?? []) {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      if (entry) chooseDropped(entry);
      else if (file) choose([[file, file.name]]);
    }
  });
  addEventListener("beforeunload", (event) => {
    if (waiting.length > 0) event.preventDefault();
  });
  // Safari on a phone asks nothing before it unloads a page.
  document.addEventListener("click", (event) => {
    if (waiting.length === 0 || !(/** @type {Element} */ (event.target).closest("a[href^='/']"))) return;
    if (confirm(LEAVE)) waiting.length = 0;
    else event.preventDefault();
  });
}

document.querySelector("#import")?.addEventListener("input", () => {
  following++;
  find("#live").replaceChildren();
});

if (document.querySelector("#live[data-busy]")) follow(location.href);
