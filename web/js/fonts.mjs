// An esbuild plugin that trims each font to the weights and features that the CSS uses, and keeps all its characters.
import { readFile } from "node:fs/promises";
import subsetFont from "subset-font";

const CHARACTERS = Array.from({ length: 0x2400 }, (_, code) => String.fromCodePoint(code)).join("");
/** These give kerning, accents and figures of one width. Ligatures are among those left out. */
const FEATURES = ["kern", "ccmp", "mark", "mkmk", "tnum"];
const WEIGHTS = { wght: { min: 400, max: 700 } };

export const trimFonts = {
  name: "trim-fonts",
  setup(build) {
    build.onLoad({ filter: /\.woff2$/ }, async ({ path }) => {
      const variationAxes = path.includes("-wght-") ? WEIGHTS : undefined;
      const contents = await subsetFont(await readFile(path), CHARACTERS, { keepFeatures: FEATURES, variationAxes });
      return { contents, loader: "file" };
    });
  },
};
