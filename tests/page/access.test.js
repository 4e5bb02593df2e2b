import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { demo, ROOT } from "./demo.js";

const visit = demo();
const SCREENS = {
  desktop: {},
  phone: { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true },
};

async function check({ page }, width) {
  await page.evaluate(readFileSync(join(ROOT, "web/node_modules/axe-core/axe.min.js"), "utf8"));
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
    assert.deepEqual(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}, ${id}: ${html}`)),
      [],
    );
  }
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, "nothing scrolls sideways");
}

for (const [name, screen] of Object.entries(SCREENS)) {
  test(`both views pass axe on a ${name}, in light and dark`, async (t) => {
    const user = await visit(t, screen);
    const { width } = user.page.viewportSize();
    await user.addRelation("a_relation_with_a_very_long_name_and_no_space_at_which_to_break_it");
    await user.press("none", user.answer("Mara Quill walked"));
    await user.mark("Vantor sued Norbank.", "Vantor", "Norbank");
    await user.relation("founded").locator("summary").click();
    await user.button("Add a relation").click();
    await user.drop({ "empty.txt": "" });
    await user.told("it is empty");
    await check(user, width);

    await user.button("Dismiss").click();
    await user.press("Text to graph");
    await user.page.locator(".edge").first().click();
    await check(user, width);
  });
}
