// Bundles test/*.test.ts as for a browser, and runs them with Node's own test runner.
import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const outdir = mkdtempSync(join(tmpdir(), "kefu-widget-"));
try {
  await build({
    absWorkingDir: join(import.meta.dirname, ".."),
    entryPoints: ["test/*.test.ts"],
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    format: "esm",
    external: ["node:*"],
    sourcemap: "inline",
  });
  const files = readdirSync(outdir).map((name) => join(outdir, name));
  const flags = ["--enable-source-maps", "--test", "--test-reporter=dot"];
  process.exitCode = spawnSync(process.execPath, [...flags, ...files], { stdio: "inherit" }).status ?? 1;
} finally {
  rmSync(outdir, { recursive: true });
}
