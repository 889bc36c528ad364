// Usage: farmer.ts LINK. A farmer's day with a phone on a slow line, in the empty workspace that LINK opens.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import type { Locator, Page } from "playwright-core";
import { ask, choose, follow, look, press, see, withPage } from "./chromium.ts";

const link = new URL(process.argv[2]);
const yesterday = new Date(Date.now() - 86_400_000).toLocaleDateString("de-CH", { timeZone: "Europe/Zurich" });
const filler = Array.from({ length: 14 }, (_, at) => `Raum ${at + 1} wird nach Bedarf gewischt.`).join("\n\n");
const NOTE = `# Stall\n\n${filler}\n\nDer Schlüssel zur Remise hängt hinter der Stalltür.\n\n# Schluss\n\n${filler}`;
const FILES = {
  "Tiere.csv": `Ohrmarke;Name;Kategorie;Geboren;Sorte
CH 120.1234.5678.9;Bella;Kuh;04.03.2020;Braunvieh
CH 120.1234.4150.1;Flora;Kuh;im Herbst;Jersey`,
  "Journal.csv": `Datum;Tier;Grund;Mittel;Absetzfrist Milch;Absetzfrist Fleisch\n${yesterday};Bella;Euterentzündung;Euterol;5;10`,
  "Siloproben.csv": "Probe;Silo;TS %\n1;Nord;35\n2;Süd;31",
  "Stall.md": NOTE,
  "Brief.rtf": "{\\rtf1 Heu}",
  ".DS_Store": "x",
};

/** Lets requests to `pattern` reach Senn, and holds their replies back until the returned function is called. */
async function delay(page: Page, pattern: string): Promise<() => Promise<void>> {
  const { promise, resolve } = Promise.withResolvers<void>();
  await page.route(pattern, async (route) => {
    if (route.request().method() !== "POST") return route.fallback();
    const response = await route.fetch({ maxRedirects: 0 });
    await promise;
    // The page may have gone on without it.
    await route.fulfill({ response }).catch(() => undefined);
  });
  return async () => {
    resolve();
    await page.unrouteAll({ behavior: "wait" });
  };
}

/** Taps twice before the first reply has come, and holds that the form has shown itself busy and was sent once. */
async function tapTwice(page: Page, name: string): Promise<void> {
  const sent = await page.getByRole("button", { name, exact: true }).evaluate((button: HTMLButtonElement) => {
    let sent = 0;
    addEventListener("submit", (event) => (sent += Number(!event.defaultPrevented)));
    button.click();
    button.click();
    return [sent, button.form?.ariaBusy];
  });
  assert.deepEqual(sent, [1, "true"]);
}

async function isOnScreen(part: Locator): Promise<boolean> {
  const box = await part.boundingBox();
  return box !== null && box.y >= 0 && box.y + box.height <= (part.page().viewportSize()?.height ?? 0);
}

async function bringInTheFarm(page: Page): Promise<void> {
  await see(page, "kein Behandlungsjournal", "start-empty");
  await follow(page, "Dateien hochladen");
  const scratch = mkdtempSync(`${tmpdir()}/senn-`);
  mkdirSync(`${scratch}/Hof`);
  for (const [name, content] of Object.entries(FILES)) writeFileSync(`${scratch}/Hof/${name}`, content);
  await page.locator("#folder").setInputFiles(`${scratch}/Hof`);
  await see(page, "5 Dateien hochladen", "documents-chosen");

  const release = await delay(page, "**/console/uploads");
  await press(page, "5 Dateien hochladen");
  await choose(page, "Nachtrag.md", "Bella gewann an der Viehschau.\n\nDie Klauen schneiden wir zweimal pro Jahr.");
  page.once("dialog", (dialog) => dialog.dismiss());
  await follow(page, "Apps");
  await release();
  await page.getByRole("link", { name: "Nachtrag.md" }).waitFor();
  await page.locator("#live:not([data-busy])").waitFor();
  rmSync(scratch, { recursive: true });
  assert.equal(await page.locator("#live li").count(), 6);
  for (const fate of ["als Tiere übernommen", "als Behandlungen übernommen", "eine eigene Tabelle", "RTF-Dokument"]) {
    await page.getByText(fate).waitFor();
  }
  await choose(page, "Hof/Siloproben.csv", Buffer.from([0, 1, 2, 255, 0, 7]));
  await press(page, "Hochladen");
  await see(page, "Es gilt weiter Version 1", "documents-fed");
}

async function correctAColumnAndUndo(page: Page): Promise<void> {
  await follow(page, "Hof/Tiere.csv");
  await page.getByText("Bitte prüfen").click();
  await see(page, "«im Herbst» passt nicht", "document-fed");
  await follow(page, "Spalten zuordnen");
  await page.getByLabel("Sorte").selectOption({ label: "Standort" });
  await look(page, "mapping");
  await press(page, "Vorschau anzeigen");
  await see(page, "Zuordnung übernehmen", "mapping-preview");
  await tapTwice(page, "Zuordnung übernehmen");
  await follow(page, "Tiere ansehen");
  await follow(page, "Flora");
  await page.locator("dl div", { hasText: "Standort" }).getByText("Jersey").waitFor();

  await follow(page, "Änderungen");
  await see(page, "Importiert", "changes");
  await follow(page, "Importiert: Hof/Tiere.csv");
  await see(page, "Standort", "change");
  await tapTwice(page, "Rückgängig machen");
  await page.getByRole("heading", { name: "Rückgängig gemacht" }).waitFor();
  await follow(page, "Aufzeichnungen");
  await follow(page, "Flora");
  await page.getByRole("heading", { name: "Flora" }).waitFor();
  assert.equal(await page.getByText("Standort").count(), 0);
}

async function recordAndMend(page: Page): Promise<void> {
  await follow(page, "Behandlung eintragen");
  await page.getByLabel("Grund").fill("Fieber");
  await page.getByLabel("Absetzfrist Milch").fill("drei");
  await page.getByLabel("Absetzfrist Fleisch").fill("7");
  await press(page, "Speichern");
  await see(page, "«Absetzfrist Milch» passt nicht", "treatment");
  await page.getByLabel("Absetzfrist Milch").fill("3");
  await tapTwice(page, "Speichern");
  await see(page, "+ 3 Tage + 1", "treated");

  await follow(page, "Ansehen oder rückgängig machen");
  await press(page, "Rückgängig machen");
  await follow(page, "selbst beenden");
  await page.getByText("Sperre beenden", { exact: true }).click();
  await look(page, "holds");
  await press(page, "Ja, Sperre beenden");
  await page.getByRole("heading", { name: "Sperre beendet" }).waitFor();

  await follow(page, "Aufzeichnungen");
  await follow(page, "Hinzufügen");
  await page.getByLabel("Name", { exact: true }).fill("Nino");
  await page.getByLabel("Rasse").fill("Limousin");
  await press(page, "Speichern");
  await page.getByText("Limousin").waitFor();
  await follow(page, "Bearbeiten");
  await page.getByLabel("Rasse").clear();
  await look(page, "editing");
  await press(page, "Speichern");
  await page.getByText("Gespeichert").waitFor();
  assert.equal(await page.getByText("Limousin").count(), 0);
  await page.getByText("Löschen", { exact: true }).click();
  await tapTwice(page, "Eintrag löschen");
  await page.getByRole("heading", { name: "Gelöscht: Nino" }).waitFor();
}

async function readWhyAndBrowse(page: Page): Promise<void> {
  await follow(page, "Heute");
  await see(page, "Milch gesperrt bis", "start-blocked");
  await page.getByRole("link", { name: /^Bella/ }).click();
  await see(page, "+ 5 Tage + 1", "animal");
  await page.getByRole("list", { name: "In Dokumenten genannt" }).getByText("Viehschau").waitFor();
  await follow(page, "Aufzeichnungen");
  await follow(page, "Tabellen");
  await see(page, "Siloproben", "tables");
  await follow(page, "Hof/Siloproben.csv");
  await see(page, "Süd", "table");
}

async function loseNoAnswerAndNoSource(page: Page): Promise<void> {
  const question = "Wo hängt der Schlüssel zur Remise?";
  await follow(page, "Heute");
  await page.locator("#question").fill(question);
  const release = await delay(page, "**/console/answers");
  const asked = page.waitForRequest("**/console/answers");
  await tapTwice(page, "Fragen");
  await asked;
  await page.waitForTimeout(1000);
  await page.goto(`${link.origin}/`);
  await release();
  await follow(page, question);
  await follow(page, "[1]");
  await page.waitForLoadState();
  assert(await isOnScreen(page.locator("#quote", { hasText: "Der Schlüssel" })));

  const source = page.url();
  await follow(page, "Dokumente");
  await choose(page, "Hof/Stall.md", `${NOTE}\n\nNeu.`);
  await press(page, "Hochladen");
  await page
    .locator("li", { hasText: "Hof/Stall.md" })
    .filter({ hasText: /Version 2.*Bereit/s })
    .waitFor();
  await page.goto(source);
  assert(await isOnScreen(page.getByText("Es gibt eine neuere Version")));
  await page.getByText("Löschen", { exact: true }).click();
  await tapTwice(page, "Endgültig löschen");
  await page.getByRole("heading", { name: "Dokumente" }).waitFor();
  await page.goto(source);
  await see(page, "inzwischen gelöscht", "source-gone");
  await page.goto(`${link.origin}/console/answers`);
  await see(page, question, "answers");
}

async function payForOneReport(page: Page): Promise<void> {
  const reports = [];
  await follow(page, "Berichte");
  for (let turn = 0; turn < 2; turn++) {
    await page.locator("#question").fill("Wie oft schneiden wir die Klauen?");
    await press(page, "Bericht starten");
    await page.getByText("aufbewahrt").waitFor();
    reports.push(page.url());
    await page.goBack();
  }
  assert.equal(reports[0], reports[1]);
}

async function confirmOnlyWhatWasPreviewed(page: Page): Promise<void> {
  await page.goto(`${link.origin}/console/records/contacts/import`);
  await choose(page, "kontakte.csv", "Name\nEva");
  await press(page, "Vorschau anzeigen");
  await page.getByText("Jetzt importieren").waitFor();
  await page.route("**/console/import-files", (route) => route.fulfill({ status: 400 }), { times: 1 });
  await press(page, "Jetzt importieren");
  await page.getByText("Verbindung ist abgebrochen").waitFor();
  assert(await isOnScreen(page.getByText("Verbindung ist abgebrochen")));

  const other = await page.context().newPage();
  await other.goto(`${link.origin}/console/documents`);
  await follow(other, "Hof/Tiere.csv");
  await other.getByText("Löschen", { exact: true }).click();
  await press(other, "Endgültig löschen");
  await see(other, "2 von 2 Tieren", "confirmation");
  await press(other, "Trotzdem ausführen");
  await other.getByText("Trotzdem ausführen").waitFor({ state: "detached" });
  await other.close();
  await press(page, "Jetzt importieren");
  await see(page, "seit der Vorschau verändert", "import-stale");
}

/** The app's request comes first, and the owner's link in a page of its own. */
async function signInAndConnect(page: Page): Promise<void> {
  const redirect_uri = `${link.origin}/console/usage`;
  const data = { client_name: "Stallbuch", redirect_uris: [redirect_uri] };
  const { client_id } = await (await page.request.post(`${link.origin}/oauth/register`, { data })).json();
  const proof = { code_challenge: "c".repeat(43), code_challenge_method: "S256" };
  const query = new URLSearchParams({ response_type: "code", client_id, redirect_uri, ...proof });
  await page.goto(`${link.origin}/console/authorize?${query}`);
  await page.goto(link.href);
  await tapTwice(page, "Anmelden");
  await page.getByLabel("Obergrenze").fill("1'000");
  await tapTwice(page, "Erlauben");
  await page.waitForURL(/code=/);
  await page.goBack();
  await see(page, "Schon erlaubt", "consent-given");
  await follow(page, "Zu den Apps");
  await page.getByText("Obergrenze erhöhen").click();
  await page.getByLabel("Neue Obergrenze").fill("2’000");
  await press(page, "Erhöhen");
  await see(page, /2.000 von 2.000 Credits/, "apps-capped");
  assert.equal(await page.getByText("Stallbuch").count(), 1);
  await follow(page, "Heute");
}

await withPage(async (page) => {
  await signInAndConnect(page);
  await bringInTheFarm(page);
  await correctAColumnAndUndo(page);
  await recordAndMend(page);
  await readWhyAndBrowse(page);
  await loseNoAnswerAndNoSource(page);
  await follow(page, "Heute");
  await ask(page, "Wie viele Kühe habe ich?");
  await follow(page, "Bella");
  await page.getByRole("link", { name: "Zurück" }).click();
  await page.getByRole("heading", { name: "Wie viele Kühe habe ich?" }).waitFor();
  await payForOneReport(page);
  await confirmOnlyWhatWasPreviewed(page);
  await tapTwice(page, "Abmelden");
  await page.getByLabel("Besitzerschlüssel").waitFor();
});
console.log("A farmer has had a day with the console");
