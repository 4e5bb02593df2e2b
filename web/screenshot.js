// Retakes docs/demo.png from the page in dist/. Run build.sh first, and `npm ci` in the repository's root.

import { fileURLToPath } from "node:url";
import { launch, serve } from "../tests/support/browser.js";

const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const server = await serve(path("dist"));
const browser = await launch();
try {
  const page = await browser.newPage({ viewport: { width: 1240, height: 900 } });
  page.setDefaultTimeout(120_000);
  await page.goto(`${server.url}?device=cpu`);
  await page.getByRole("button", { name: "Text to graph" }).click();
  await page.locator(".edge", { hasText: "founded" }).first().click();
  await page.getByText("5 examples").first().click();
  await page.mouse.move(0, 0);
  const { y, height } = await page.locator(".work").boundingBox();
  const bottom = (await page.evaluate(() => scrollY)) + y + height;
  await page.setViewportSize({ width: 1240, height: Math.ceil(bottom) + 12 });
  await page.evaluate(() => scrollTo(0, 0));
  await page.screenshot({ path: path("../docs/demo.png") });
} finally {
  await browser.close();
  await server.close();
}
