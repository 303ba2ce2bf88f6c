// Runs Python. The first message brings its files, and each later one calls a method of Session.
const START = `
from semincl_core.site.session import Session
Session.load("lessons.pickle").call
`;

const inflated = (blob, type) =>
  new Response(blob.stream().pipeThrough(new DecompressionStream("gzip")), { headers: { "Content-Type": type } });
const imported = async (response) => import(URL.createObjectURL(await response.blob()));

async function start(files) {
  // The page has downloaded everything, for both workers. Pyodide fetches these two files itself.
  self.fetch = async (url) =>
    String(url).endsWith(".wasm") ? inflated(files["pyodide.asm.wasm.bin"], "application/wasm") : new Response(files["python_stdlib.zip"]);
  const { loadPyodide } = await imported(inflated(files["pyodide.js.bin"], "text/javascript"));
  const pyodide = await loadPyodide({
    indexURL: new URL(".", location).href,
    lockFileContents: await files["pyodide-lock.json"].text(),
    createPyodideModule: (await imported(inflated(files["pyodide.asm.js.bin"], "text/javascript"))).default,
  });
  for (const name of ["packages.zip", "semincl.zip"]) pyodide.unpackArchive(await files[name].arrayBuffer(), "zip");
  return pyodide.runPython(START);
}

let call;
onmessage = async ({ data: { id, files, method, args } }) => {
  try {
    if (files) call = await start(files);
    postMessage({ id, result: files ? "" : call(method, JSON.stringify(args)) });
  } catch (error) {
    console.error(error);
    // A Python error's message is its whole traceback, which ends with the cause.
    const cause = String(error.message ?? error).trim().split("\n").at(-1);
    postMessage({ id, problem: cause.replace(/^[\w.]+: /, "") });
  }
};
