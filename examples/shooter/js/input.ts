// This module turns keys, mouse and touch into one tick's orders.
import type { Orders } from "./match.ts";
import { ORIGIN, type Vector, bearing, distance } from "./vector.ts";

/** A press is an ability that is used once for each press of its key. */
type Press = Orders["presses"][number];

/** By a key's place, so WASD is the same four keys on any layout. */
const PRESSES: Record<string, Press> = { Space: "Dash", KeyE: "Throw", KeyR: "Reload" };
const STICK_DEAD_ZONE_PIXELS = 10;

/** This gathers what the player does between two ticks. */
export class Input {
  /** Where a finger came down and where it is now, in pixels. */
  stick: { id: number; from: Vector; to: Vector } | null = null;
  readonly #held = new Set<string>();
  #presses: Press[] = [];
  #mouse: Vector | null = null;
  #firing = false;
  /** A click may be over before the next tick. */
  #clicked = false;
  #byTouch = matchMedia("(pointer: coarse)").matches;

  constructor(canvas: HTMLCanvasElement, isPlaying: () => boolean) {
    addEventListener("keydown", (event) => {
      if (!isPlaying() || event.ctrlKey || event.metaKey || event.altKey) return;
      const press = PRESSES[event.code];
      if (press || event.code.startsWith("Arrow")) event.preventDefault();
      if (press && !event.repeat) this.press(press);
      if (event.code === "KeyF") this.#mouse = null;
      this.#held.add(event.code);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code));

    // Mouse events, unlike pointer events, report a second button while the first is down.
    canvas.addEventListener("mousedown", (event) => {
      if (this.#byTouch) return;
      if (event.button === 0) this.#firing = this.#clicked = true;
      if (event.button === 2) this.press("Throw");
    });
    addEventListener("mouseup", (event) => (this.#firing &&= event.button !== 0));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());

    canvas.addEventListener("pointerdown", (event) => {
      this.#byTouch = event.pointerType !== "mouse";
      const at = { x: event.clientX, y: event.clientY };
      this.#mouse = this.#byTouch ? null : at;
      if (this.#byTouch) this.stick ??= { id: event.pointerId, from: at, to: at };
    });
    addEventListener("pointermove", (event) => {
      const at = { x: event.clientX, y: event.clientY };
      if (event.pointerType === "mouse") this.#mouse = at;
      else if (event.pointerId === this.stick?.id) this.stick.to = at;
    });
    for (const type of ["pointerup", "pointercancel"] as const) {
      addEventListener(type, (event) => {
        if (event.pointerId === this.stick?.id) this.stick = null;
      });
    }
  }

  press(press: Press): void {
    this.#presses.push(press);
  }

  /** Lets go of everything, since a key that comes up in another window is never heard of. */
  release(): void {
    this.#held.clear();
    [this.#presses, this.#firing, this.#clicked, this.stick] = [[], false, false, null];
  }

  takeOrders(toArena: (pixel: Vector) => Vector): Orders {
    const autoAim = this.#held.has("KeyF");
    const pulled = this.#firing || this.#clicked;
    this.#clicked = false;
    return {
      heading: this.#heading(),
      aim: this.#mouse && !autoAim ? toArena(this.#mouse) : null,
      trigger: pulled ? "on" : this.#byTouch || autoAim ? "in range" : "off",
      presses: this.#presses.splice(0),
    };
  }

  #heading(): number | null {
    if (this.stick) {
      const { from, to } = this.stick;
      return distance(from, to) > STICK_DEAD_ZONE_PIXELS ? bearing(from, to) : null;
    }
    const held = (...codes: string[]): number => Number(codes.some((code) => this.#held.has(code)));
    const x = held("KeyD", "ArrowRight") - held("KeyA", "ArrowLeft");
    const y = held("KeyS", "ArrowDown") - held("KeyW", "ArrowUp");
    return x || y ? bearing(ORIGIN, { x, y }) : null;
  }
}
