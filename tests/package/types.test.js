import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { createProject, inRepository } from "../support/project.js";

const TYPED = `
  import { type Answer, Relata, RelataError, type Triple } from "relata";
  import { Relata as InWorker } from "relata/worker";

  const relata: Relata = await InWorker.load({ device: "cpu", onProgress: ({ loaded, total }) => loaded / total });
  const classifier = await relata.learn({ examples: await relata.files.readExamples(new Uint8Array()) });
  const [row] = await classifier.classify([{ text: "Li met Bo", head: "Li", tail: { start: 7, end: 9 } }]);
  export const answer: Answer | RelataError = "error" in row ? new RelataError(row.error.code, "") : row;
  export const triples: Triple[] = await classifier.extract("Li met Bo");
  // @ts-expect-error: an example needs a relation.
  await relata.learn({ examples: [{ text: "Li met Bo", head: "Li", tail: "Bo" }] });
  // @ts-expect-error: there is no such device.
  await Relata.load({ device: "gpu" });`;

const project = await createProject({ "typed.ts": TYPED });
after(project.remove);

test("the types accept good calls and refuse bad ones", async () => {
  const tsc = [inRepository("node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--module", "nodenext"];
  assert.equal(await project.run(process.execPath, [...tsc, "typed.ts"]), "");
});

for (const page of ["docs/javascript.md", "npm/README.md"]) {
  test(`the first snippet in ${page} runs`, async () => {
    const [, snippet] = /```js\n(.*?)```/s.exec(readFileSync(inRepository(page), "utf8"));
    await project.write("snippet.js", snippet);
    assert.match(await project.run(process.execPath, ["snippet.js"]), /^founded /);
  });
}
