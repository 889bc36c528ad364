// Usage: upstream.ts CONNECT_URL. Signs Senn in to protected.ts as Vreni, from the console.
import { look, signIn, withPage } from "./chromium.ts";

await withPage(async (page) => {
  // The provider's own pages load a font from the web.
  await page.route("https://fonts.googleapis.com/**", (route) => route.fulfill({ contentType: "text/css" }));
  await page.goto(process.argv[2]);
  await signIn(page);
  await page.getByRole("heading", { name: /verbinden/ }).waitFor();
  await look(page, "upstream");
  await page.getByRole("button", { name: "Weiter zur Anmeldung" }).click();

  await page.locator("[name=login]").fill("Vreni");
  await page.locator("[name=password]").fill("any");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Continue" }).click();
  await page.getByRole("link", { name: "Beim Anbieter neu anmelden" }).waitFor();
  await look(page, "upstream-connected");
});
console.log("console: signed in to an upstream");
