// Keeps the playground working offline. finish.ts fills in the two constants.
declare const self: ServiceWorkerGlobalScope;
declare const BUILD: string;
declare const FILES: string[];

const PATIENCE_MS = 4000;

// Several copies of the site may share an origin, each under its own path.
const family = `ledger ${self.registration.scope} `;
const cacheName = family + BUILD;
const addresses = FILES.map((file) => new URL(file, self.registration.scope).href);

async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  await cache.addAll(addresses.map((address) => new Request(address, { cache: "no-cache" })));
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((name) => name.startsWith(family) && name !== cacheName);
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

/** These addresses change with their content, so a cached copy is never out of date. */
async function asset(request: Request): Promise<Response> {
  return (await caches.match(request, { cacheName, ignoreVary: true })) ?? fetch(request);
}

/** The docs and the cookbook's pages are kept as they are read. */
async function remembered(request: Request): Promise<Response> {
  const cache = await caches.open(cacheName);
  try {
    const response = await fetch(request);
    if (response.ok) cache.put(request, response.clone()).catch(reportError);
    return response;
  } catch {
    return (await cache.match(request)) ?? Response.error();
  }
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(self.registration.scope)) return;
  const path = request.url.slice(self.registration.scope.length).replace(/[?#].*/s, "");
  if (path === "" || path === "index.html") event.respondWith(page(request));
  else if (addresses.includes(request.url)) event.respondWith(asset(request));
  else if (/^(docs|cookbook)\//.test(path)) event.respondWith(remembered(request));
});
