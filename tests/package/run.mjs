// Installs the package's tarball into an empty project, copies this folder there, and runs its tests.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const [tarball, ...only] = process.argv.slice(2);
if (!tarball) throw new Error("usage: node run.mjs TARBALL [TEST-FILE...]");

const project = mkdtempSync(join(tmpdir(), "ledger-package-"));
const env = { ...process.env, LEDGER_ROOT: resolve(import.meta.dirname, "../..") };
const passes = (program, args, options) =>
  spawnSync(program, args, { cwd: project, env, stdio: "inherit", ...options }).status === 0;

try {
  writeFileSync(join(project, "package.json"), '{ "type": "module" }\n');
  cpSync(import.meta.dirname, project, { recursive: true });
  cpSync(tarball, join(project, "package.tgz"));
  const install = ["install", "--offline", "--no-audit", "--no-fund", "./package.tgz"];
  const passed =
    passes("npm", install, { shell: process.platform === "win32" }) &&
    passes(process.execPath, ["--expose-gc", "--test", "--test-reporter=spec", ...only]);
  process.exitCode = passed ? 0 : 1;
} finally {
  rmSync(project, { recursive: true, force: true });
}
