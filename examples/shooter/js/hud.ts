// This module updates the gauges and ability slots, which are HTML over the canvas.
import type { Match } from "./match.ts";

export function element(selector: string): HTMLElement {
  const found = document.querySelector<HTMLElement>(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return found;
}

export function write(selector: string, text: string | number): void {
  const place = element(selector);
  if (place.textContent !== String(text)) place.textContent = String(text);
}

export function announce(text: string): void {
  write("#banner", text);
  element("#banner").animate({ opacity: [0, 0.9, 0.9, 0], offset: [0, 0.1, 0.7, 1] }, 1600);
}

export function showHud(match: Match): void {
  const { world, hero } = match;
  const { catalog } = world;
  write("#wave", match.wave);
  write("#score", match.score);

  for (const name of ["Shield", "Health", "Ammo"]) {
    const [id, pool, share] = [`#${name.toLowerCase()}`, catalog.pool(name), match.share(hero, name)];
    write(`${id} b`, world.pool(hero.unit, pool));
    element(id).style.cssText = `--share: ${share}; --max: ${world.poolMax(hero.unit, pool)}`;
    element(id).classList.toggle("low", share <= 0.3);
  }

  const seconds = (ticks: number): string => `${(Math.ceil((ticks / catalog.rate) * 10) / 10).toFixed(1)}s`;
  for (const name of ["Dash", "Throw"]) {
    const { charges, maxCharges, ticksGone, ticksLeft } = world.cooldown(hero.unit, catalog.ability(name));
    const label = charges === 0 ? seconds(ticksLeft) : maxCharges > 1 ? `×${charges}` : "Ready";
    showSlot(`#${name.toLowerCase()}`, label, charges > 0, progress(ticksGone, ticksLeft));
  }

  const reloading = world.effects(hero.unit).find((held) => held.effect === catalog.effect("Reloading"));
  if (reloading?.ticksLeft) {
    showSlot("#reload", seconds(reloading.ticksLeft), false, progress(reloading.ticksGone, reloading.ticksLeft));
  } else {
    const denied = world.whyNot(hero.unit, catalog.ability("Reload")) !== null;
    showSlot("#reload", denied ? "Full" : "Ready", !denied, Number(!denied));
  }
}

function progress(ticksGone: number, ticksLeft: number): number {
  return ticksLeft === 0 ? 1 : ticksGone / (ticksGone + ticksLeft);
}

function showSlot(id: string, label: string, ready: boolean, share: number): void {
  write(`${id} b`, label);
  element(id).classList.toggle("ready", ready);
  element(id).style.setProperty("--share", String(share));
}
