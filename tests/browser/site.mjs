// Serves the built site under a sub-path, and opens it in Chromium.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const DIST = process.env.LEDGER_DIST ?? fileURLToPath(new URL("../../dist", import.meta.url));
export const PATIENCE_MS = Number(process.env.LEDGER_PATIENCE_MS ?? 60_000);
export const DESKTOP = { width: 1366, height: 768 };
export const PHONE = { width: 390, height: 780 };

const BASE = "/some/folder/";
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

function findOnPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((at) => join(at, name))).find((path) => existsSync(path));
}

function findChromium() {
  const found = process.env.CHROMIUM ?? findOnPath("chromium", "chromium-browser", "google-chrome");
  if (!found) throw new Error("Chromium is not on PATH: install it, or set CHROMIUM");
  return found;
}

export function findFirefox() {
  return process.env.FIREFOX ?? findOnPath("firefox-esr", "firefox");
}

/**
 * `site.served` lists each file sent. `site.rewrite(path, body)` may change one, or return null for a 404.
 * While `site.offline` is set, every connection is dropped.
 */
export async function serveSite() {
  const site = { served: [], rewrite: (_path, body) => body, offline: false };
  const server = createServer(async (request, response) => {
    if (site.offline) return request.socket.destroy();
    const { pathname } = new URL(request.url, "http://localhost");
    const path = normalize(pathname.slice(BASE.length) || "index.html");
    const file = pathname.startsWith(BASE) ? await readFile(join(DIST, path)).catch(() => null) : null;
    const body = file && (await site.rewrite(path, file));
    if (body === null) return response.writeHead(404).end();
    site.served.push({ path, body });
    response.writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" }).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  site.url = `http://127.0.0.1:${server.address().port}${BASE}`;

  /** Holds back the engine, as a slow line would, until the function that it returns is called. */
  site.holdEngine = () => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    site.rewrite = (path, body) => (path.startsWith("worker") ? released.then(() => body) : body);
    return release;
  };

  site.close = () => {
    server.closeAllConnections();
    server.close();
  };
  return site;
}

/** Serves the site, and starts Chromium for it. */
export async function startSite() {
  const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
  const site = await serveSite();
  const stopServing = site.close;

  /** A browser profile that has never seen the site. */
  site.profile = async (options = {}) => {
    const profile = await browser.newContext({ viewport: DESKTOP, serviceWorkers: "block", ...options });
    profile.setDefaultTimeout(PATIENCE_MS);
    return profile;
  };

  site.close = async () => {
    await browser.close();
    stopServing();
  };
  return site;
}
