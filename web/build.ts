// Bundle src/ into the Python package. With --check, only confirm that the bundle there is current.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const target = "../phonodsl/workbench/static";

const bundle = await build({
  entryPoints: [
    { in: "src/main.tsx", out: "workbench" },
    { in: "src/styles/all.css", out: "workbench" },
  ],
  outdir: target,
  bundle: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox128", "safari17.5"],
  external: ["*.woff2"],
  legalComments: "none",
  metafile: true,
  write: false,
});

/** The licence of each library that the bundle holds. */
function licences(): string {
  const paths = Object.values(bundle.metafile.outputs).flatMap((each) => Object.keys(each.inputs));
  const folders = paths.flatMap((path) => path.match(/^node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  return [...new Set(folders)]
    .sort()
    .map((folder) => {
      const file = readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
      const text = readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r", "").trim();
      return `== ${folder.replace("node_modules/", "")} ==\n\n${text}\n`;
    })
    .join("\n");
}

const files = [...bundle.outputFiles, { path: `${target}/library-licences.txt`, text: licences() }];
for (const { path, text } of files) {
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (readFileSync(path, "utf8") !== text) {
    console.error(`${path} does not match its source. Run \`npm run build\` in web/.`);
    process.exitCode = 1;
  }
}
