// Keeps the playground working offline. finish.ts fills in the two constants.
declare const self: ServiceWorkerGlobalScope;
declare const BUILD: string;
declare const FILES: string[];

const PATIENCE_MS = 4000;

// Several copies of the site may share an origin, each under its own path.
const family = `ledger ${self.registration.scope} `;
const cacheName = family + BUILD;
const addresses = FILES.map((file) => new URL(file, self.registration.scope).href);

function isStaticPage(address: string): boolean {
  return ["docs/", "cookbook/"].some((folder) => address.startsWith(self.registration.scope + folder));
}

async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  await cache.addAll(addresses.map((address) => new Request(address, { cache: "no-cache" })));
  await cacheLinked(cache, new URL("docs/index.html", self.registration.scope).href, new Set());
  await self.skipWaiting();
}

/** Keeps a static page, and every static page and picture that it leads to. One that is missing is passed over. */
async function cacheLinked(cache: Cache, address: string, seen: Set<string>): Promise<void> {
  if (seen.has(address) || !isStaticPage(address)) return;
  seen.add(address);
  const response = await fetch(address, { cache: "no-cache" }).catch(() => null);
  if (!response?.ok) return;
  const html = address.endsWith(".html") ? await response.clone().text() : "";
  await cache.put(address, response);
  const linked = Array.from(html.matchAll(/<[^>]* (?:href|src)="([\w./-]+)["#]/g), ([, path]) => new URL(path, address).href);
  await Promise.all(linked.map((next) => cacheLinked(cache, next, seen)));
}

/** Deletes the older releases. While a second tab is open it may be of the last one, which must then keep its engine. */
async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
  const tabs = await self.clients.matchAll({ includeUncontrolled: true });
  if (tabs.filter((tab) => tab.url.startsWith(self.registration.scope)).length > 1) older.pop();
  await Promise.all(older.map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** The page comes from the network where there is one, so that a new release shows at once. */
async function page(request: Request): Promise<Response> {
  const cached = await caches.match(self.registration.scope, { cacheName });
  if (!cached) return fetch(request);
  const late = new Promise<Response>((resolve) => setTimeout(resolve, PATIENCE_MS, cached));
  const fresh = fetch(request, { cache: "no-cache" }).then((response) => (response.status < 500 ? response : cached));
  return Promise.race([fresh, late]).catch(() => cached);
}

/** These addresses change with their content, so a copy that any release has cached is never out of date. */
async function asset(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

/** The docs and the cookbook's pages come from the network where there is one, and renew their cached copies. */
async function remembered(request: Request): Promise<Response> {
  const cache = await caches.open(cacheName);
  try {
    const response = await fetch(request);
    if (response.ok) cache.put(request, response.clone()).catch(reportError);
    return response;
  } catch {
    return (await cache.match(request.url.replace(/\/$/, "/index.html"), { ignoreSearch: true, ignoreVary: true })) ?? Response.error();
  }
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(self.registration.scope)) return;
  const path = request.url.slice(self.registration.scope.length).replace(/[?#].*/s, "");
  if (path === "" || path === "index.html") event.respondWith(page(request));
  else if (isStaticPage(request.url)) event.respondWith(remembered(request));
  else if (FILES.some((file) => file.split("?")[0] === path)) event.respondWith(asset(request));
});
