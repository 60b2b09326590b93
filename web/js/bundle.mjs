// Writes web/bundle/, which index.html and Trunk.toml draw on.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { trimFonts } from "./fonts.mjs";

const shared = { bundle: true, minify: true, outdir: "bundle", logLevel: "warning" };
const fonts = { plugins: [trimFonts], assetNames: "fonts/[name]-[hash]" };

rmSync("bundle", { recursive: true, force: true });
await Promise.all([
  build({ ...shared, entryPoints: ["js/codemirror.ts"], globalName: "CM" }),
  build({ ...shared, entryPoints: ["js/disk.ts"], globalName: "Disk" }),
  build({ ...shared, entryPoints: ["js/sheet.ts"], globalName: "Sheet", loader: { ".css": "text" } }),
  build({ ...shared, entryPoints: ["js/theme.ts", "js/worker-loader.ts", "js/service-worker.ts"] }),
  build({ ...shared, entryPoints: ["js/finish.ts"], platform: "node", format: "esm", external: ["esbuild"] }),
  build({ ...shared, ...fonts, entryPoints: ["style/main.css"] }),
]);
copyFileSync("../node_modules/@fontsource-variable/inter/LICENSE", "bundle/fonts/inter-license.txt");
copyFileSync("../node_modules/@fontsource/jetbrains-mono/LICENSE", "bundle/fonts/jetbrains-mono-license.txt");
copyFileSync("../node_modules/@codemirror/view/LICENSE", "bundle/editor-license.txt");
const diskLicenses = ["fflate/LICENSE", "idb-keyval/LICENCE"].map((path) => `${path}\n\n${readFileSync(`../node_modules/${path}`, "utf8")}`);
writeFileSync("bundle/disk-licenses.txt", diskLicenses.join("\n\n"));
