// What the browser tests share: a page that may reach only loopback, and the owner's part of OAuth.
import assert from "node:assert/strict";
import { chromium, type Page } from "playwright-core";

const DESKTOP = { width: 1100, height: 760 };
const PHONE = { width: 360, height: 740 };

/** Runs `work` on a new browser's page, which must log no error: a breach of the security policy is one. */
export async function withPage(work: (page: Page) => Promise<void>): Promise<void> {
  const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1";
  const args = ["--disable-gpu", "--disable-quic", "--no-proxy-server", "--lang=de-CH", loopbackOnly];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  try {
    const page = await browser.newPage({ viewport: DESKTOP, locale: "de-CH" });
    page.setDefaultTimeout(60_000);
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      // The console names its own icon. An app's listener may have closed when its icon is looked for.
      if (message.location().url.endsWith("/favicon.ico")) return;
      if (message.type() === "error" && !/status of 40[034]/.test(message.text())) errors.push(message.text());
    });
    await work(page).finally(() => assert.deepEqual(errors, []));
  } finally {
    await browser.close();
  }
}

/** Holds that the page fits a phone and a desktop, and saves it in both if screenshots are wanted. */
export async function look(page: Page, name: string): Promise<void> {
  for (const [device, viewport] of Object.entries({ phone: PHONE, desktop: DESKTOP })) {
    await page.setViewportSize(viewport);
    const width = await page.locator("html").evaluate((html) => html.scrollWidth);
    assert(width <= viewport.width, `${name} is too wide for a ${device}.`);
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${name}-${device}.png`, fullPage: true, caret: "initial" });
  }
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
