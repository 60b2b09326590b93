// This module runs the game's menus and its loop. `?seed=N` repeats a match.
import { Catalog, init } from "ledger-engine";
import { Effects } from "./effects.ts";
import { announce, element, showHud, write } from "./hud.ts";
import { Input } from "./input.ts";
import { Match } from "./match.ts";
import { Scene } from "./scene.ts";

/** The state says which screen the game shows. */
type State = "title" | "playing" | "paused" | "over";

/** After a longer stall the game slows down, rather than killing the player unseen. */
const MAX_FRAME_SECONDS = 0.25;
const DYING_SECONDS = 1.2;
/** The score stays up until the player has stopped dashing for this long, since Space also presses "Play again". */
const SCORE_SECONDS = 1;

async function readRules(path: string): Promise<ArrayBuffer> {
  const response = await fetch(`rules/${path}`);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}

function seed(): number {
  const asked = new URLSearchParams(location.search).get("seed") ?? "";
  return /^\d{1,15}$/.test(asked) ? Number(asked) : Math.floor(Math.random() * 2 ** 32);
}

/** The game runs one match after another, with a menu between them. */
class Game {
  readonly #scene = new Scene(element("#arena") as HTMLCanvasElement);
  readonly #input = new Input(this.#scene.canvas, () => this.#state === "playing");
  readonly #go = element("#go") as HTMLButtonElement;
  readonly #catalog: Catalog;
  #state: State = "title";
  #match: Match;
  #effects = new Effects();
  /** Time not yet run, in ticks. */
  #unspent = 0;
  #secondsDead = 0;
  /** This counts down to when the score can be dismissed. */
  #scoreSecondsLeft = 0;
  #best = 0;

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
    this.#match = new Match(catalog, seed(), "Bot");
    const pause = (): void => {
      if (this.#state === "playing") this.#enter("paused", "Paused", "", "Resume");
    };
    this.#go.onclick = () => (this.#state === "paused" ? this.#enter("playing") : this.#begin());
    element("#restart").onclick = () => this.#begin();
    element("#pause").onclick = pause;
    for (const name of ["Dash", "Throw", "Reload"] as const) {
      element(`#${name.toLowerCase()}`).onpointerdown = () => this.#input.press(name);
    }
    addEventListener("blur", pause);
    addEventListener("keydown", (event) => {
      if (event.code === "Space" && this.#scoreSecondsLeft > 0) this.#scoreSecondsLeft = SCORE_SECONDS;
      // A key that has been down since the match is no answer to the menu.
      if (event.repeat && event.target === this.#go && event.code === "Space") event.preventDefault();
      if (event.code !== "Escape" || event.repeat) return;
      if (this.#state === "paused") this.#enter("playing");
      else pause();
    });
    const about = "Hold out for as many waves as you can. Every hit, reload and monster here is a Ledger rule.";
    this.#enter("title", "Arena shooter", about, "Play");
  }

  frame(seconds: number): void {
    if (this.#scoreSecondsLeft > 0 && (this.#scoreSecondsLeft -= seconds) <= 0) {
      this.#go.disabled = false;
      this.#go.focus();
    }
    if (this.#state !== "paused") {
      this.#effects.age(seconds);
      for (this.#unspent += seconds * this.#catalog.rate; this.#unspent >= 1; this.#unspent--) this.#tick();
      if (this.#match.isLost && (this.#secondsDead += seconds) > DYING_SECONDS) this.#finish();
    }
    this.#scene.draw(this.#match, this.#effects, this.#unspent, this.#state !== "playing", this.#input.stick);
    showHud(this.#match);
  }

  #tick(): void {
    const [match, playing] = [this.#match, this.#state === "playing"];
    match.tick(playing ? this.#input.takeOrders(this.#scene.toArena) : null, (event, actor) => {
      if (event.type === "Cue" && event.text === "Wave" && playing) announce(`Wave ${Number(event.values.number)}`);
      this.#effects.show(event, actor, match);
    });
    if (match.has(match.hero, "Dashing")) this.#effects.trail(match.hero);
  }

  #begin(): void {
    this.#replaceMatch("Player");
    this.#enter("playing");
  }

  #finish(): void {
    if (this.#state === "title") this.#replaceMatch("Bot");
    if (this.#state !== "playing") return;
    const { wave, score, deathLink } = this.#match;
    element("#why").setAttribute("href", deathLink);
    const record = this.#best === 0 ? "" : score > this.#best ? " A new best." : ` Your best is ${this.#best}.`;
    this.#enter("over", "Overrun", `You scored ${score} and reached wave ${wave}.${record}`, "Play again");
    [this.#go.disabled, this.#scoreSecondsLeft] = [true, SCORE_SECONDS];
    this.#best = Math.max(this.#best, score);
  }

  #replaceMatch(soldier: "Player" | "Bot"): void {
    this.#match.world.dispose();
    this.#match = new Match(this.#catalog, seed(), soldier);
    [this.#effects, this.#secondsDead] = [new Effects(), 0];
  }

  #enter(state: State, title = "", message = "", action = ""): void {
    document.body.dataset.state = this.#state = state;
    this.#input.release();
    if (state === "playing") return;
    write("#title", title);
    write("#message", message);
    write("#go", action);
    this.#go.focus();
  }
}

function fail(error: unknown): void {
  document.body.dataset.state = "broken";
  write("#title", "The game cannot run");
  write("#message", error instanceof Error ? error.message : String(error));
}

async function start(): Promise<void> {
  await init();
  const game = new Game(await Catalog.compileFiles("shooter.ledger", readRules));
  for (let last = await new Promise(requestAnimationFrame); ; ) {
    const now = await new Promise(requestAnimationFrame);
    game.frame(Math.min((now - last) / 1000, MAX_FRAME_SECONDS));
    last = now;
  }
}

start().catch(fail);
