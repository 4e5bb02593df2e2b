import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";

/** A path in the repository. */
export function inRepository(path) {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** Makes a project outside the repository, with these files, the packed tarball and any other packages installed. */
export async function createProject(files = {}, packages = []) {
  const { version } = JSON.parse(readFileSync(inRepository("npm/package.json"), "utf8"));
  const tarball = inRepository(`npm/relata-${version}.tgz`);
  if (!existsSync(tarball)) throw new Error(`${tarball} is missing: run \`npm pack\` in npm/`);

  const folder = await realpath(await mkdtemp(join(tmpdir(), "relata-")));
  const project = {
    folder,
    path: (name) => join(folder, name),
    async write(name, content) {
      await mkdir(dirname(project.path(name)), { recursive: true });
      await writeFile(project.path(name), content);
    },
    /** Runs a program in the project, and gives its standard output. */
    async run(program, args, env = {}) {
      const options = { cwd: folder, env: { ...process.env, ...env }, timeout: 900_000 };
      const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
        throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
      });
      return stdout;
    },
    /** Imports a module by name, as the project's own code would. */
    async import(name) {
      const entry = `import-${name.replaceAll("/", "-")}.js`;
      await project.write(entry, `export * from "${name}";`);
      return import(pathToFileURL(project.path(entry)));
    },
    remove: () => rm(folder, { recursive: true, force: true }),
  };
  await project.write("package.json", JSON.stringify({ private: true, type: "module" }));
  for (const [name, content] of Object.entries(files)) await project.write(name, content);
  await project.run("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", tarball, ...packages]);
  return project;
}
