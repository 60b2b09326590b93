// `cargo xtask bench web`: the playground's figures, in headless Chromium. docs/performance.md gives the method.
import { cpus, loadavg } from "node:os";
import { gzipSync } from "node:zlib";
import { Playground, SMALL, link, play } from "./playground.mjs";
import { ARMOURY, openSheet } from "./sheet.mjs";
import { startSite } from "./site.mjs";

const EDITS = 5;
const JUMPS = 100;
/** The track begins after the lanes' labels. */
const LABELS_PX = 280;

const site = await startSite();
const quantile = (values, part) => values.toSorted((a, b) => a - b)[Math.ceil(part * values.length) - 1];
const ms = (value) => `${value.toFixed(1)} ms`;

async function visit(fragment, measure) {
  const profile = await site.profile();
  profile.setDefaultTimeout(60_000);
  const page = await profile.newPage();
  await page.goto(site.url + fragment);
  const figure = await measure(new Playground(page));
  await profile.close();
  return figure;
}

const settled = (it) => it.page.locator(".status.good, .status.bad").waitFor();

/** What has been sent once the page shows a run with its frame, and its fonts. */
async function fetched(it) {
  await it.passes();
  await it.page.locator(".line-current").waitFor();
  await it.page.evaluate(() => document.fonts.ready);
  const sizes = site.served.splice(0).map(({ path, body }) => [path, gzipSync(body, { level: 6 }).length / 1000]);
  for (const [path, size] of sizes) console.error(`${size.toFixed(1).padStart(8)} kB  ${path}`);
  return `${sizes.reduce((sum, [, size]) => sum + size, 0).toFixed(0)} kB`;
}

/** From the page sending the text to its having the verdict on every play. Trials run on after that. */
async function editOnce(it) {
  await it.page.evaluate(() => performance.clearMarks());
  await it.page.locator(".pane-rules .shown .cm-content").press("ControlOrMeta+End");
  await it.page.keyboard.type("#");
  const time = await it.page.waitForFunction(() => {
    const [[job], [verdict]] = ["job", "verdict"].map((name) => performance.getEntriesByName(`ledger:${name}`));
    return job && verdict && verdict.startTime > job.startTime && verdict.startTime - job.startTime;
  });
  return time.jsonValue();
}

async function editing(it) {
  await it.page.locator(".project").click();
  const names = await it.page.locator("[data-recipe]").evaluateAll((cards) => cards.map((card) => card.dataset.recipe));
  await it.page.keyboard.press("Escape");
  const medians = new Map();
  for (const name of names) {
    await it.openRecipe(name);
    await settled(it);
    if ((await it.page.locator(".pane-rules [role=tab]").count()) > 1) continue;
    const times = [];
    while (times.length < EDITS) times.push(await editOnce(it));
    medians.set(name, quantile(times, 0.5));
    console.error(`${ms(medians.get(name)).padStart(11)}  ${name}`);
  }
  const all = [...medians.values()];
  const slowest = names.find((name) => medians.get(name) === quantile(all, 1));
  const within = `${all.filter((time) => time <= 16).length} of ${all.length} recipes within 16 ms`;
  return `median ${ms(quantile(all, 0.5))}, slowest ${ms(quantile(all, 1))} (${slowest}); ${within}`;
}

/** From the pointer going down on the scrubber to the slider holding its new value. */
async function jumping(it) {
  await it.page.locator(".status.good", { hasText: /100,?000 steps/ }).waitFor();
  const slider = it.page.getByRole("slider");
  await slider.evaluate((element) => {
    let start = null;
    globalThis.jumps = [];
    addEventListener("pointerdown", (event) => (start = event.timeStamp), true);
    new MutationObserver(() => {
      if (start !== null) globalThis.jumps.push(performance.now() - start);
      start = null;
    }).observe(element, { attributeFilter: ["aria-valuenow"] });
  });
  const box = await slider.boundingBox();
  for (let jump = 1; jump <= JUMPS; jump++) {
    // Multiples of the golden ratio scatter evenly, and are the same on every run.
    await it.page.mouse.click(box.x + LABELS_PX + (box.width - LABELS_PX - 20) * ((jump * 0.618034) % 1), box.y + box.height / 2);
    await it.page.waitForFunction((count) => globalThis.jumps.length >= count, jump);
  }
  const times = await it.page.evaluate(() => globalThis.jumps);
  return `median ${ms(quantile(times, 0.5))}, slowest ${ms(quantile(times, 1))}`;
}

/** The longest wait for a frame while the wheel turns, and from Enter in a cell to the next frame. */
async function gridding(it) {
  await it.passes();
  const sheet = await openSheet(it, "weapons.csv");
  await sheet.cell(3, 3).click();
  await it.page.evaluate(() => {
    Object.assign(globalThis, { gaps: [], edits: [] });
    const next = (before) => requestAnimationFrame((now) => globalThis.gaps.push(now - before) && next(now));
    requestAnimationFrame(next);
    const time = ({ key, timeStamp }) => key === "Enter" && requestAnimationFrame(() => globalThis.edits.push(performance.now() - timeStamp));
    addEventListener("keydown", time, true);
  });
  for (let turn = 0; turn < JUMPS; turn++) await it.page.mouse.wheel(0, 600);
  const gaps = await it.page.evaluate(() => globalThis.gaps);
  for (let edit = 1; edit <= EDITS; edit++) {
    await sheet.type("77", "Enter");
    await it.page.waitForTimeout(1000);
  }
  const edits = await it.page.evaluate(() => globalThis.edits);
  return `slowest frame ${ms(quantile(gaps, 1))}, median edit ${ms(quantile(edits, 0.5))}`;
}

async function runaway(it) {
  await it.passes();
  await it.page.evaluate(() => {
    globalThis.tasks = [];
    const record = (list) => globalThis.tasks.push(...list.getEntries().map((task) => task.duration));
    new PerformanceObserver(record).observe({ type: "longtask" });
  });
  await it.edit("a.play", "deal 10 to h", "repeat 1000000000\n    repeat 1000000000\n      deal 1 to h\n      heal 1 to h");
  await it.page.locator(".status.bad", { hasText: "failing" }).waitFor();
  await it.page.waitForTimeout(1000);
  const tasks = await it.page.evaluate(() => globalThis.tasks);
  return tasks.length === 0 ? "no task over 50 ms" : `longest task ${ms(Math.max(...tasks))}`;
}

try {
  const withEngine = await visit(link(SMALL), fetched);
  const release = site.holdEngine();
  const beforeEngine = await visit("", fetched);
  release();
  const long = { ...SMALL, "a.play": play("repeat 33333", "  deal 1 to h", "  heal 1 to h", "  advance 1t") };
  const clubs = Array.from({ length: 10_000 }, (_, index) => `Club ${index};Blunt;${index}\n`).join("");
  const large = { ...ARMOURY, "weapons.csv": ARMOURY["weapons.csv"] + clubs };
  const rows = [
    ["Fetched before the first run shows, gzipped", "at most 700 kB", beforeEngine],
    ["The same with the engine, as a link or an edit needs", "", withEngine],
    ["Check and run after an edit", "within 16 ms", await visit("", editing)],
    ["A jump in a play of 100,000 steps", "within 50 ms", await visit(link(long), jumping)],
    ["Scrolling and editing a sheet of 10,000 rows", "", await visit(link(large), gridding)],
    ["Main thread during a runaway play", "no task over 100 ms", await visit(link(SMALL), runaway)],
  ];
  console.log("| What | Target | Measured |\n|---|---|---|");
  for (const row of rows) console.log(`| ${row.join(" | ")} |`);
  console.log(`\n${cpus().length} cores of ${cpus()[0].model}, load average ${loadavg()[1].toFixed(1)}`);
} finally {
  await site.close();
}
