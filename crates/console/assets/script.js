// What forms cannot do: put a file straight into the bucket, and follow work as it goes on.
// All markup comes from the server.

const POLL_MILLISECONDS = 1500;
const OFFLINE = "Die Verbindung ist abgebrochen. Versuchen Sie es nochmals.";
const DISK_FULL = "Die Festplatte des Servers ist voll. Schaffen Sie dort Platz.";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
/** @param {Response} response */
const parse = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

let following = 0;
/** @type {File | undefined} */
let previewed;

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
 * @param {File} file
 * @param {HTMLProgressElement} progress */
async function send(path, form, file, progress) {
  const most = Number(find("#files").dataset.most);
  if (file.size > most) throw new Error(`Die Datei ist grösser als ${most >> 20} MB.`);
  if (file.size === 0) throw new Error("Die Datei ist leer.");
  // A browser refuses to read a file that has changed since it was chosen, and so since its preview.
  const bytes = await file.arrayBuffer().catch(() => null);
  if (!bytes) throw new Error("Die Datei hat sich verändert. Wählen Sie sie nochmals aus.");
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const sha256 = Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("");
  const upload = await post(path, form, { file_name: file.name, size: String(file.size), sha256 });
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

/** Runs `work` on each chosen file in turn, with a line that shows its progress and then its outcome.
 * @param {HTMLFormElement} form
 * @param {(file: File, progress: HTMLProgressElement) => Promise<string | undefined>} work */
async function transfer(form, work) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  find("#transfers").replaceChildren();
  const { files } = /** @type {HTMLInputElement} */ (find("#files"));
  for (const file of [...(files ?? [])]) {
    const line = find("#transfers").appendChild(document.createElement("p"));
    const progress = document.createElement("progress");
    line.append(file.name, progress);
    const outcome = await work(file, progress).catch((error) => {
      line.className = "notice bad";
      return error.message;
    });
    if (outcome) line.textContent = `${file.name}: ${outcome}`;
    else line.remove();
  }
  form.ariaBusy = null;
}

/** @param {HTMLFormElement} form */
async function uploadDocuments(form) {
  await transfer(form, async (file, progress) => {
    const upload_id = await send("/console/uploads", form, file, progress);
    if (!upload_id) return "Unverändert, nichts verrechnet.";
    await post("/console/documents", form, { upload_id });
    follow("/console/documents");
    return "Hochgeladen.";
  });
  if (!form.ariaBusy) form.reset();
}

/** @param {HTMLFormElement} form
 * @param {string} confirmed */
function importRecords(form, confirmed) {
  return transfer(form, async (file, progress) => {
    const turn = following;
    const upload_id = (await send("/console/import-files", form, file, progress)) ?? "";
    // What is imported must be what was previewed.
    const hasChanged = turn !== following || (confirmed && file !== previewed);
    if (hasChanged) return "Die Angaben haben sich geändert. Zeigen Sie die Vorschau nochmals an.";
    previewed = file;
    const { id } = await post("/console/imports", form, { upload_id, confirmed, file_name: file.name });
    if (confirmed) location.assign(`/console/imports/${id}`);
    else if (turn === following) follow(`/console/imports/${id}`).then(() => find("#live").scrollIntoView());
    return undefined;
  });
}

document.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.id !== "upload" && form.id !== "import") return;
  event.preventDefault();
  if (form.id === "upload") uploadDocuments(form);
  else importRecords(form, event.submitter?.getAttribute("value") ?? "");
});

document.querySelector("#import")?.addEventListener("input", () => {
  following++;
  find("#live").replaceChildren();
});

if (document.querySelector("#live[data-busy]")) follow(location.href);
