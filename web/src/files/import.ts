// Takes the files that are chosen or dropped. The package reads them, as the command would.

import { adopt, modelOf } from "../engine/models";
import { addTask, addText } from "../state/actions";
import { complain, count, messageOf } from "../state/notice";
import { newId, relationList, type Entry, type Pair } from "../state/shapes";
import { entry, taskOf } from "../state/tasks";
import { mergeExamples, mergePairs, mergeRelations } from "./merge";

/** The most that the page takes of a text or a file of rows. The command has room for far more. */
export const TEXT_LIMIT = 2_000_000;
const ROWS_LIMIT = 20_000_000;

export type Kind = "examples" | "relations" | "pairs" | "text" | "model";
type Importer = (file: File, into: Entry) => Promise<void>;

async function open(file: File, into: Entry, limit = ROWS_LIMIT) {
  if (file.size > limit) throw new Error(`it is over ${limit / 1e6} MB, so use the relata command for it`);
  const { files } = await modelOf(into);
  return { files, bytes: new Uint8Array(await file.arrayBuffer()) };
}

function refuseBuiltIn({ model }: Entry) {
  if (model?.builtIn) throw new Error("this task’s relations are built into its model, so open another task for it");
}

const importers: Record<Kind, Importer> = {
  async examples(file, into) {
    refuseBuiltIn(into);
    const { files, bytes } = await open(file, into);
    mergeExamples(taskOf(into.id), file.name, await files.readExamples(bytes));
  },

  async relations(file, into) {
    refuseBuiltIn(into);
    const { files, bytes } = await open(file, into);
    mergeRelations(taskOf(into.id), file.name, relationList(await files.readRelations(bytes)));
  },

  async pairs(file, into) {
    const { files, bytes } = await open(file, into);
    const pairs: Pair[] = [];
    const errors: string[] = [];
    for (const row of await files.readPairs(bytes)) {
      if ("error" in row) errors.push(row.error.message);
      else pairs.push(row);
    }
    if (pairs.length > 0 || errors.length === 0) mergePairs(taskOf(into.id), file.name, pairs);
    const shown = [...errors.slice(0, 3), ...(errors.length > 3 ? ["…"] : [])].join("; ");
    if (shown) complain(`${file.name}: left out ${count(errors.length, "row")}. ${shown}`);
  },

  async text(file, into) {
    const { files, bytes } = await open(file, into, TEXT_LIMIT);
    const text = await files.readText(bytes);
    if (!text.trim()) throw new Error("it is empty");
    addText(file.name, text, /\.(md|markdown)$/i.test(file.name), taskOf(into.id));
  },

  /** A model gets a task of its own, which starts with the open task's pairs and texts. */
  async model(file, from) {
    const id = newId();
    const info = await adopt(id, file);
    const builtIn = info.relations.length > 0;
    const [source, task] = [taskOf(from.id), taskOf(id)];
    task.pairs.value = source.pairs.value;
    task.texts.value = source.texts.value;
    if (builtIn) {
      task.relations.value = relationList(
        Object.fromEntries(info.relations.map((relation) => [relation.name, relation])),
      );
    } else {
      task.relations.value = source.relations.value;
      task.examples.value = source.examples.value;
    }
    addTask({ id, name: file.name.replace(/(?<=.)\.[^.]*$/, ""), model: { file: file.name, builtIn } });
  },
};

async function kindOf(file: File, into: Entry): Promise<Kind> {
  if (/\.(jsonl?|ndjson|csv|tsv)$/i.test(file.name)) {
    const { files, bytes } = await open(file, into);
    const rows = (await files.readPairs(bytes)).filter((row) => !("error" in row));
    if (rows.some((row) => "relation" in row)) return "examples";
    const isMap = /\.json$/i.test(file.name) && !/^\s*\[/.test(await file.slice(0, 100).text());
    return rows.length === 0 && isMap ? "relations" : "pairs";
  }
  // A safetensors file starts with its header's length in eight bytes, and then the header's brace.
  const start = new Uint8Array(await file.slice(0, 9).arrayBuffer());
  return /\.safetensors$/i.test(file.name) || start.slice(4).join() === "0,0,0,0,123" ? "model" : "text";
}

/** Without a `kind`, each file's name and contents decide. A bad file does not stop the rest. */
export async function importFiles(files: File[], kind?: Kind) {
  // Fixed now, since the user may open another task while a file is being read.
  const into = entry.value;
  for (const file of files) {
    try {
      await importers[kind ?? (await kindOf(file, into))](file, into);
    } catch (error) {
      complain(`${file.name} was not imported: ${messageOf(error)}`);
    }
  }
}
