// Builds the named targets (default: all) into bot/static. With --check, writes nothing and fails on a stale file.
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";

const home = join(import.meta.dirname, "..");
const outdir = join(home, "../bot/static");
const KB = 1000;
// In-app web views lag years behind browsers.
const CUSTOMERS = ["es2020", "chrome86", "safari14.1", "firefox90"];
const STAFF = ["es2022", "chrome111", "safari16.4", "firefox115"];

async function bundle(options) {
  const common = { absWorkingDir: home, outdir, bundle: true, minify: true, write: false, logLevel: "warning" };
  const { outputFiles } = await build({ ...common, ...options });
  return Object.fromEntries(outputFiles.map((file) => [basename(file.path), file.text]));
}

/** `import css from "./x.css"` gives the minified text, for a shadow root to adopt. */
const cssAsText = {
  name: "css-as-text",
  setup(plugin) {
    plugin.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      const [contents] = Object.values(await bundle({ entryPoints: [path], target: CUSTOMERS }));
      return { contents, loader: "text" };
    });
  },
};

const read = (path) => readFileSync(join(home, path), "utf8");
const digest = (text) => createHash("sha256").update(text).digest("hex").slice(0, 10);

const targets = {
  chat: {
    owns: /^(widget|chat)[.-]/,
    budgets: [
      { what: "the loader", files: /^widget\.js$/, bytes: 5 * KB },
      { what: "the whole widget", files: /^widget/, bytes: 50 * KB },
    ],
    async files() {
      const options = { format: "iife", target: CUSTOMERS, plugins: [cssAsText] };
      const app = await bundle({ ...options, entryPoints: { "widget-app": "src/chat/main.tsx" } });
      const define = { APP_VERSION: JSON.stringify(digest(app["widget-app.js"])) };
      const loader = await bundle({ ...options, define, entryPoints: { widget: "src/chat/loader/main.ts" } });
      return { ...app, ...loader, "chat.html": read("src/chat/chat.html") };
    },
  },
  console: {
    owns: /^console[.-]/,
    budgets: [
      { what: "the console", files: /^console(?!-canvas|-request-form)/, bytes: 200 * KB },
      { what: "its request form", files: /^console-request-form/, bytes: 15 * KB },
      { what: "its canvas", files: /^console-canvas/, bytes: 125 * KB },
    ],
    async files() {
      const scripts = await bundle({
        entryPoints: { console: "src/console/main.tsx" },
        format: "esm",
        splitting: true,
        charset: "utf8",
        chunkNames: "console-[name]-[hash]",
        target: STAFF,
        loader: { ".svg": "dataurl" },
      });
      // By itself, since esbuild would put a chunk's styles into those of its entry too.
      const canvas = await bundle({
        entryPoints: { "console-canvas": "src/console/studio/canvas/canvas.css" },
        target: STAFF,
      });
      return { ...scripts, ...canvas, "console.html": read("src/console/console.html") };
    },
  },
  notices: { owns: /^NOTICES/, budgets: [], files: () => ({ "NOTICES.txt": notices() }) },
};

function fail(message) {
  console.error(message);
  process.exitCode = 1;
}

function weigh(files, { what, files: pattern, bytes }) {
  const counted = Object.entries(files).filter(([name]) => pattern.test(name));
  const size = counted.reduce((sum, [, text]) => sum + gzipSync(text, { level: 9 }).length, 0);
  (size > bytes ? fail : console.log)(`${what}: ${(size / KB).toFixed(1)} KB gzipped, of ${bytes / KB} KB allowed`);
}

/** The licence of each package that a bundle may hold, since minifying drops their notices. */
function notices() {
  const { packages } = JSON.parse(read("package-lock.json"));
  const shipped = Object.entries(packages).filter(([path, { dev }]) => path && !dev && !path.includes("@types/"));
  const texts = shipped.map(([path, { name = path.split("node_modules/").at(-1), license }]) => {
    const file = readdirSync(join(home, path)).find((one) => /^licen[cs]e/i.test(one));
    return `${name} (${license})\n\n${file ? read(join(path, file)).trim() : ""}`.trim();
  });
  return [...new Set(texts)].join(`\n\n${"-".repeat(80)}\n\n`) + "\n";
}

const checking = process.argv.includes("--check");
const asked = process.argv.slice(2).filter((word) => word !== "--check");
mkdirSync(outdir, { recursive: true });

for (const name of asked.length ? asked : Object.keys(targets)) {
  const target = targets[name];
  if (!target) {
    fail(`Unknown target "${name}": choose ${Object.keys(targets).join(" or ")}.`);
    continue;
  }
  const files = await target.files();
  for (const file of new Set([...Object.keys(files), ...readdirSync(outdir).filter((old) => target.owns.test(old))])) {
    const path = join(outdir, file);
    if (existsSync(path) && readFileSync(path, "utf8") === files[file]) continue;
    if (checking) fail(`bot/static/${file} is stale: run \`npm run build ${name}\`.`);
    else if (file in files) writeFileSync(path, files[file]);
    else rmSync(path);
  }
  for (const budget of target.budgets) weigh(files, budget);
}
