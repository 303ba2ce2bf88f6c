// Downloads Python and starts it twice. The second worker takes every view but the main chart, so
// that a drag never waits for a slow one.
const status = document.querySelector("#status");
const [words, bar] = status.children;

class Python {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #waiting = new Map();
  #count = 0;

  constructor() {
    this.#worker.onmessage = ({ data: { id, result, problem } }) => {
      const { resolve, reject } = this.#waiting.get(id);
      this.#waiting.delete(id);
      problem ? reject(new Error(problem)) : resolve(result);
    };
    this.#worker.onerror = () => this.#waiting.forEach(({ reject }) => reject(new Error("The browser did not run it.")));
  }

  send(message) {
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#count, { resolve, reject });
      this.#worker.postMessage({ id: this.#count, ...message });
    });
  }
}

async function download(sizes) {
  bar.max = Object.values(sizes).reduce((sum, size) => sum + size);
  bar.value = 0;
  const counted = () => new TransformStream({ transform: (chunk, next) => ((bar.value += chunk.length), next.enqueue(chunk)) });
  const files = Object.keys(sizes).map(async (path) => {
    const response = await fetch(new URL(`../${path}`, import.meta.url));
    if (!response.ok) throw new Error(`The file ${path} is missing.`);
    return [path.split("/").at(-1), await new Response(response.body.pipeThrough(counted())).blob()];
  });
  return Object.fromEntries(await Promise.all(files));
}

export let isLive = false;
let side;
const { promise: main, resolve: started } = Promise.withResolvers();

// Calls that come before Python has started wait for it, and keep their order.
export async function call(method, args, isSide = false) {
  const first = await main;
  return ((isSide && side) || first).send({ method, args });
}

// `warmUp` makes a worker's first fit, which is much slower than later ones.
export async function start(sizes, warmUp) {
  const launch = async (files) => {
    const python = new Python();
    await python.send({ files });
    await warmUp((method, args) => python.send({ method, args })).catch(() => {});
    return python;
  };
  let files;
  try {
    status.hidden = false;
    words.textContent = "Downloading Python. The figures will follow your changes when it is ready.";
    files = await download(sizes);
    words.textContent = "Starting Python. The figures will follow your changes in a moment.";
    started(await launch(files));
  } catch (error) {
    bar.hidden = true;
    words.textContent = `Python could not start, so the figures cannot change. Reload the page to try again. (${error.message})`;
    return;
  }
  isLive = status.hidden = true;
  document.documentElement.dataset.workers = 1;
  // If the device has no memory for the second worker, the first goes on doing everything.
  side = await launch(files).catch(() => {});
  if (side) document.documentElement.dataset.workers = 2;
}
