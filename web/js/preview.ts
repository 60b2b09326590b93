// Runs the site's own worker on the opening recipe, and keeps what it says for web/src/client/preview.rs.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInThisContext } from "node:vm";

const RECIPE = "content/cookbook/mechanics/firefight";

/** The parts of `Reply`, in web/worker/src/protocol.rs, that are read here. */
interface Reply {
  Checked?: { runs: boolean };
  Recorded?: { summary: { axis_length: number } };
  Tested?: { complete: boolean };
  Response?: { response: { View: { Frame?: { position: unknown } } } };
}

interface Glue {
  initSync(options: { module: Uint8Array }): void;
}

export async function recordPreview(site: string): Promise<Reply[]> {
  const replies: Reply[] = [];
  const judged = new Promise<void>((resolve, reject) => {
    const postMessage = (reply: Reply | string): void => {
      if (typeof reply === "string") return;
      replies.push(reply);
      if (reply.Checked?.runs === false) reject(new Error(`${RECIPE}.play, which the playground opens on, has errors`));
      if (reply.Tested?.complete) resolve();
    };
    Object.assign(globalThis, { postMessage });
  });
  const glue: Glue = runInThisContext(`${readFileSync(join(site, "worker.js"), "utf8")}; wasm_bindgen`);
  glue.initSync({ module: readFileSync(join(site, "worker_bg.wasm")) });
  const receive = Reflect.get(globalThis, "onmessage") as (event: { data: unknown }) => void;
  const send = (data: unknown): void => receive({ data });

  const text = (extension: string): string => readFileSync(RECIPE + extension, "utf8").replaceAll("\r\n", "\n");
  const files = { "firefight.ledger": text(".ledger"), "firefight.play": text(".play") };
  send({ Run: { id: 1, files, play_file: "firefight.play", play: 0 } });
  await judged;

  // The worker answers a question before `send` returns.
  const ask = (query: unknown): void => send({ Ask: { ticket: 0, question: { View: query } } });
  ask({ Frame: { from: { step: 0 }, seek: "Opening", page: 0 } });
  ask({ Why: { at: replies.at(-1)?.Response?.response.View.Frame?.position, subject: "Step" } });
  const to = replies.find((reply) => reply.Recorded)?.Recorded?.summary.axis_length;
  ask({ Lanes: { from: 0, to, columns: 1200, first_lane: 0, lane_count: 8 } });
  return replies;
}
