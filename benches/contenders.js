// What is timed in JavaScript. The same code runs in Node and in the browser.

const BATCH = 16;

async function timed(work) {
  const start = performance.now();
  const result = await work();
  return [result, (performance.now() - start) / 1000];
}

/** The seconds of each step, for a `load` that gives a `learn` that gives `{ classify, extract }`. */
export async function measure(load, { examples, pairs, sample, book }) {
  const [learn, loading] = await timed(load);
  const [{ classify, extract }, learning] = await timed(() => learn(examples));
  const singles = [];
  for (const pair of pairs.slice(0, 51)) singles.push((await timed(() => classify([pair])))[1]);
  const seconds = { load: loading, learn: learning, one: singles.sort((a, b) => a - b)[25] };
  seconds.many = (await timed(() => classify(pairs)))[1];
  if (extract) seconds.book = (await timed(() => extract(book)))[1];
  else seconds.sample = (await timed(() => classify(sample)))[1];
  return seconds;
}

export async function ours({ Relata }) {
  const relata = await Relata.load({ device: "cpu" });
  return async (examples) => {
    const classifier = await relata.learn({ examples });
    return { classify: (pairs) => classifier.classify(pairs), extract: (text) => classifier.extract(text) };
  };
}

/** Int8 MiniLM in batches sorted by length, mean pooling, and the nearest example. */
export async function peer({ AutoModel, AutoTokenizer, env }, folder, threads) {
  Object.assign(env, { allowRemoteModels: false, allowLocalModels: true, useBrowserCache: false, localModelPath: folder });
  if (env.backends.onnx.wasm) env.backends.onnx.wasm.numThreads = threads;
  const tokenizer = await AutoTokenizer.from_pretrained("peer");
  const model = await AutoModel.from_pretrained("peer", { dtype: "q8", session_options: { intraOpNumThreads: threads } });
  const embed = async (rows) => {
    const sorted = rows.map((row) => ({ ...row, length: tokenizer.encode(row.text).length })).sort((a, b) => a.length - b.length);
    for (let start = 0; start < sorted.length; start += BATCH) {
      const batch = sorted.slice(start, start + BATCH);
      const { data, dims } = (await model(tokenizer(batch.map((row) => row.text), { padding: true }))).last_hidden_state;
      batch.forEach((row, place) => {
        row.vector = new Float32Array(dims[2]);
        const states = data.subarray(place * dims[1] * dims[2]);
        for (let at = 0; at < row.length * dims[2]; at++) row.vector[at % dims[2]] += states[at];
      });
    }
    return sorted;
  };
  return async (examples) => {
    const known = await embed(examples);
    const likeness = (a, b) => a.vector.reduce((sum, value, at) => sum + value * b.vector[at], 0);
    const nearest = (row) => known.map((example) => [likeness(row, example), example]).reduce((a, b) => (b[0] > a[0] ? b : a));
    return { classify: async (pairs) => (await embed(pairs)).map((row) => nearest(row)[1].relation) };
  };
}
