// Node runs this once, in a folder with Pyodide and our archives, and the results are cached.
// Half of Python's start is spent on compiling, and only that same Python can do it beforehand.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

const pyodide = await loadPyodide();
for (const name of ["packages.zip", "semincl.zip"]) pyodide.unpackArchive(new Uint8Array(readFileSync(name)), "zip");

// In an archive, this replaces the source of each module that the site imports by its bytecode.
const precompile = pyodide.runPython(`
import importlib.util, marshal, sys, zipfile
import numpy.random, semincl_core.site.session

def precompile(archive):
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile("compiled.zip", "w") as new:
        for path in old.namelist():
            content = old.read(path)
            module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            if path.endswith(".py") and module in sys.modules:
                header = importlib.util.MAGIC_NUMBER + bytes(12)
                path, content = path + "c", header + marshal.dumps(compile(content, path, "exec"))
            new.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)

precompile
`);
for (const name of process.argv.slice(2)) {
  pyodide.FS.writeFile(name, readFileSync(name));
  precompile(name);
  writeFileSync(name, pyodide.FS.readFile("compiled.zip"));
}
