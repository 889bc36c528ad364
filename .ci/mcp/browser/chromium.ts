// What the browser tests share: a page that may reach only loopback, and the owner's part of OAuth.
import assert from "node:assert/strict";
import { chromium, type Page } from "playwright-core";

const DESKTOP = { width: 1100, height: 760 };
const PHONE = { width: 320, height: 640 };
/** The last is the one on which a test goes on. */
const DEVICES = {
  desktop: { viewport: DESKTOP, colorScheme: "light", standard: 16 },
  "dark-and-large": { viewport: PHONE, colorScheme: "dark", standard: 28 },
  phone: { viewport: PHONE, colorScheme: "light", standard: 16 },
} as const;
/** English words, flags and commands. The first token is named "senn serve". */
const ENGLISH =
  /\b(_row|the|is|not|and|of|with|has|row|column|sheet|file|key|true|false|null)\b|--\w|\bsenn (?!serve)\w/;

/** Runs `work` on a new browser's page, which must log no error: a breach of the security policy is one. */
export async function withPage(work: (page: Page) => Promise<void>): Promise<void> {
  const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1";
  const args = ["--disable-gpu", "--disable-quic", "--no-proxy-server", "--lang=de-CH", loopbackOnly];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  try {
    const page = await (await browser.newContext({ viewport: PHONE, locale: "de-CH" })).newPage();
    page.setDefaultTimeout(60_000);
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      // The console names its own icon. An app's listener may have closed when its icon is looked for.
      if (message.location().url.endsWith("/favicon.ico")) return;
      if (message.type() === "error" && !/status of (40[034]|422)/.test(message.text())) errors.push(message.text());
    });
    await work(page).finally(() => assert.deepEqual(errors, []));
  } finally {
    await browser.close();
  }
}

/** Holds that the page is German and fits each device, and saves it in each if screenshots are wanted. */
export async function look(page: Page, name: string): Promise<void> {
  assert.doesNotMatch(await page.locator("body").innerText(), ENGLISH, `${name} has English.`);
  const session = await page.context().newCDPSession(page);
  for (const [device, { viewport, colorScheme, standard }] of Object.entries(DEVICES)) {
    // A new size of the window resets that of the text, and so does a screenshot of the full page.
    const resize = async (height: number) => {
      await page.setViewportSize({ width: viewport.width, height });
      await session.send("Page.setFontSizes", { fontSizes: { standard } });
      await page.waitForFunction(`getComputedStyle(document.body).fontSize === "${standard}px"`);
    };
    await page.emulateMedia({ colorScheme });
    await resize(viewport.height);
    const [width, height] = await page.locator("html").evaluate((html) => [html.scrollWidth, html.scrollHeight]);
    assert(width <= viewport.width, `${name} is too wide: ${device}.`);
    const folder = process.env.SCREENSHOTS;
    if (!folder) continue;
    await resize(Math.min(height, 4000));
    await page.screenshot({ path: `${folder}/${name}-${device}.png`, caret: "initial" });
    await resize(viewport.height);
  }
}

export const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
export const follow = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).first().click();
export const choose = (page: Page, name: string, content: Buffer | string) =>
  page.locator("#files").setInputFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });

/** Waits for `text`, and looks at the page that shows it. */
export async function see(page: Page, text: string | RegExp, name: string): Promise<void> {
  await page.getByRole("main").getByText(text).filter({ visible: true }).first().waitFor();
  await look(page, name);
}

export async function ask(page: Page, question: string): Promise<void> {
  await page.locator("#question").fill(question);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: question }).waitFor();
}

export async function signIn(page: Page): Promise<void> {
  await page.getByLabel("Besitzerschlüssel").fill(process.env.OWNER_KEY ?? "");
  await page.keyboard.press("Enter");
}

/** Signs in, takes one scope away and agrees. */
export function consent(url: string): Promise<void> {
  return withPage(async (page) => {
    await page.goto(url);
    await signIn(page);
    await page.getByRole("heading", { name: /Melkhelfer/ }).waitFor();
    await page.getByLabel("Briefe lesen").uncheck();
    await look(page, "consent");
    const { port } = new URL(page.url());
    await page.getByRole("button", { name: "Erlauben" }).click();
    await page.waitForURL((arrived) => arrived.port !== port);
  });
}

if (import.meta.main) await consent(process.argv[2]);
