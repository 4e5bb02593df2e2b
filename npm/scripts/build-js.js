// Writes dist/: the compiled TypeScript, the wasm modules that build-wasm.sh left in build/, and the model.

import { execFileSync, execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const TSC = "../node_modules/typescript/bin/tsc";
const INSTANTIATE = "WebAssembly.instantiate(module, imports)";

/**
 * wasm-bindgen's glue serves one instance for the life of the page. Inside a function, it serves one for
 * each model, so that `dispose` gives the memory back and a crash stays with the model that had it.
 */
function asFactory(glue) {
  if (glue.split(INSTANTIATE).length !== 2) throw new Error(`wasm-bindgen's glue should call ${INSTANTIATE} once`);
  const body = glue.replace(INSTANTIATE, "instantiate(module, imports)");
  return `export default function glue(instantiate) {\n${body}\nreturn wasm_bindgen;\n}\n`;
}

function addAsset(from, name) {
  const bytes = readFileSync(from);
  writeFileSync(`dist/assets/${name}`, bytes);
  return [name, { size: bytes.length, sha256: createHash("sha256").update(bytes).digest("hex") }];
}

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
// Standard output is left to `npm pack`, whose callers read the tarball's name from it.
const stdio = ["ignore", process.stderr, process.stderr];
if (!existsSync(TSC)) execSync("npm ci --include=dev --no-dry-run --prefix .", { cwd: "..", stdio });

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist/assets", { recursive: true });
execFileSync(process.execPath, [TSC], { stdio });

const assets = [addAsset("../models/relata.safetensors", "relata.safetensors")];
for (const device of ["cpu", "webgpu"]) {
  writeFileSync(`dist/assets/${device}.js`, asFactory(readFileSync(`build/${device}.js`, "utf8")));
  assets.push(addAsset(`build/${device}_bg.wasm`, `relata-${device}.wasm`));
}
writeFileSync("dist/assets/digests.js", `export default ${JSON.stringify(Object.fromEntries(assets), null, 2)};\n`);
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../${licence}`, `dist/${licence}`);
copyFileSync("../models/README.md", "dist/MODEL-CARD.md");
