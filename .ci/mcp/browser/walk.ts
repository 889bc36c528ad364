// Usage: walk.ts LINK. An owner's way through every page: first of an empty workspace, which LINK opens and which has
// the token "Melkroboter", and then of the demo farm, where the clients have been.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { ask, choose, follow, look, press, see, signIn, withPage } from "./chromium.ts";

const SENTENCE = "Der Milchtank wird jeden Montag mit Essigreiniger gereinigt.";

// Under this name the bucket is another origin, as it is on AWS.
const link = new URL(process.argv[2].replace("127.0.0.1", "localhost"));

function pdf(lines: string[]): Buffer {
  const text = `BT /F 12 Tf 72 720 Td 40 TL ${lines.map((line) => `(${line}) '`).join(" ")} ET`;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    "<</Type/Pages/Kids[3 0 R]/Count 1>>",
    "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 4 0 R>>>>/Contents 5 0 R>>",
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    `<</Length ${text.length}>>stream\n${text}\nendstream`,
  ];
  let [file, table] = ["%PDF-1.4\n", "xref\n0 6\n0000000000 65535 f \n"];
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(`${file}${table}trailer<</Size 6/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF`, "latin1");
}

async function importAnimals(page: Page): Promise<void> {
  await follow(page, "Aufzeichnungen");
  await see(page, "Keine Tiere gefunden", "records-empty");
  await follow(page, "importieren eine mit Vorschau");
  await choose(page, "falsch.csv", Buffer.from("Ohrmarke;Geburtsdatum\nCH 120.0000.1101.0;gestern\n"));
  await press(page, "Vorschau anzeigen");
  await see(page, "ist kein Datum", "import-failed");

  await choose(page, "tiere.csv", readFileSync(new URL("../../../src/serve/demo/animals.csv", import.meta.url)));
  await press(page, "Vorschau anzeigen");
  await see(page, "Jetzt importieren", "import-preview");
  const meanwhile = await page.request.get(`${link.origin}/console/records`);
  assert.match(await meanwhile.text(), /Keine Tiere gefunden/);
  await press(page, "Jetzt importieren");
  await see(page, "Import abgeschlossen", "import-done");
  await follow(page, "Tiere ansehen");
  await see(page, "Brösmeli", "records");
  await follow(page, "Wolke");
  await see(page, "23.01.2021", "record");
}

async function uploadAndAsk(page: Page): Promise<void> {
  await follow(page, "Dokumente");
  const file = pdf(["Die Melkmaschine wird einmal im Jahr vom Fachmann gewartet.", SENTENCE]);
  for (const outcome of [/^Bereit$/, "Unverändert"]) {
    await choose(page, "Melken & Kühlen.pdf", file);
    await press(page, "Hochladen");
    await see(page, outcome, "documents");
  }
  await follow(page, "Heute");
  await ask(page, "Wann wird der Milchtank gereinigt?");
  await page.reload();
  await follow(page, "Melken & Kühlen.pdf");
  await page.locator("#quote").waitFor();
  assert((await page.locator("mark").allTextContents()).join(" ").includes(SENTENCE));
  await page.goBack();
  await ask(page, "Wie viele Kühe habe ich?");
  await see(page, "4 Kühe", "answer-records");
  await follow(page, "Verbrauch");
  assert.equal(await page.locator(".figures dd").first().textContent(), "3");
}

async function revokeAndDelete(page: Page): Promise<void> {
  await follow(page, "Apps");
  await page.getByText("Widerrufen", { exact: true }).click();
  await look(page, "apps-revoking");
  await press(page, "Zugang beenden");
  await page.getByRole("list", { name: "Beendet" }).getByText("Melkroboter").waitFor();
  await follow(page, "Dokumente");
  await follow(page, "Melken & Kühlen.pdf");
  await page.getByText("Löschen", { exact: true }).click();
  await press(page, "Endgültig löschen");
  await see(page, "Keine Dokumente gefunden", "documents-empty");
}

async function tourTheDemo(page: Page): Promise<void> {
  await see(page, "Was möchten Sie wissen?", "start");
  await ask(page, "Wie oft Klauenpflege beim Milchvieh?");
  await see(page, "zweimal pro Jahr", "answer");
  await follow(page, "klauenpflege.md");
  await see(page, "Lahme Tiere", "source");

  await follow(page, "Berichte");
  await page.locator("#question").fill("Wie halten wir die Klauen gesund, und wie tränken wir die Kälber?");
  await press(page, "Bericht starten");
  await see(page, "aufbewahrt", "report");
  await follow(page, "[1]");
  await page.locator("mark#quote").waitFor();

  await follow(page, "Berichte");
  await see(page, "Fertig", "reports");
  await follow(page, "Verbrauch");
  await see(page, "Melkhelfer", "usage");
  await follow(page, "Apps");
  await see(page, "Melkhelfer", "apps");
  await follow(page, "Aufzeichnungen");
  await follow(page, "Briefe");
  await see(page, "CHF", "records-letters");
  await follow(page, "Gateway");
  await see(page, "Shared/stall", "servers");
  await follow(page, "Stall");
  await see(page, "list_animals", "server");
  await page.goto(`${link.origin}/console/authorize`);
  await see(page, "Verbinden nicht möglich", "consent-refused");
  await page.goto(`${link.origin}/console/reports/none`);
  await see(page, "Nicht gefunden", "failure");
}

await withPage(async (page) => {
  await page.goto(link.href);
  await see(page, "Er gilt nur einmal", "sign-in-link");
  await press(page, "Anmelden");
  await importAnimals(page);
  await uploadAndAsk(page);
  await revokeAndDelete(page);
  await press(page, "Abmelden");
  await see(page, "Besitzerschlüssel", "sign-in");
  await signIn(page);
  await tourTheDemo(page);
});
console.log("The owner has been through the console");
