//! Shows the row of buttons above the slider, and the words that say where the playhead is.

use ledger_tools::timeline::view::{Position, Seek, StepKind};
use leptos::prelude::*;

use super::zoom::Zoom;
use crate::views::baseline::Baseline;
use crate::views::controls::{self, button, fold_button, icon, icon_button, select, span};
use crate::views::playhead::Playhead;
use crate::views::text::seconds;

const SPEEDS: [(f64, &str); 7] =
    [(0.1, "0.1×"), (0.25, "0.25×"), (0.5, "0.5×"), (1.0, "1×"), (2.0, "2×"), (4.0, "4×"), (16.0, "16×")];

pub fn transport(playhead: Playhead, zoom: Zoom, lanes_open: RwSignal<bool>, has_ghosts: Memo<bool>) -> impl IntoView {
    let mover = move |path, label, class, seek| icon_button(path, label, class, move || playhead.seek(seek));
    let play = move || {
        let (path, label) = if playhead.playing.get() { (controls::PAUSE, "Pause") } else { (controls::PLAY, "Play") };
        button("button primary square play", label, icon(path), Box::new(move || playhead.toggle_playback()))
    };
    let speeds = Signal::derive(move || {
        let chosen = SPEEDS.iter().position(|(speed, _)| *speed == playhead.speed.get());
        (SPEEDS.iter().map(|(_, text)| text.to_string()).collect(), chosen.unwrap_or(0))
    });
    let choose_speed = move |index: usize| playhead.speed.set(SPEEDS.get(index).map_or(1.0, |speed| speed.0));
    let jump = move |path, text: &str, label, class, seek| {
        let content = vec![icon(path), span("roomy", text)].into_any();
        button(class, label, content, Box::new(move || playhead.seek(seek)))
    };
    let next_failure = move || {
        (playhead.summary.read().failures > 0).then(|| {
            jump(controls::CROSS, "Next failure", "Next failure (F)", "button quiet failure", Seek::NextFailure)
        })
    };
    let baseline = Baseline::get();
    let ghost_key = move || {
        let content =
            vec![span("ghost-sample", ""), span("roomy", "Before the edit"), icon(controls::CROSS)].into_any();
        let label = "Hide the run from before the edit";
        (has_ghosts.get() && lanes_open.get())
            .then(|| button("button quiet small ghost-key", label, content, Box::new(move || baseline.set(None))))
    };

    view! {
        <div class="transport">
            <div class="buttons">
                {mover(controls::START, "Go to the start (Home)", "roomy", Seek::To(Position::START))}
                {mover(controls::BACK, "Previous step (Left)", "", Seek::Steps(-1))}
                {mover(controls::TICK_BACK, "Previous tick (Shift+Left)", "", Seek::Ticks(-1))}
                {play}
                {mover(controls::TICK_FORWARD, "Next tick (Shift+Right)", "", Seek::Ticks(1))}
                {mover(controls::FORWARD, "Next step (Right)", "", Seek::Steps(1))}
                {mover(controls::END, "Go to the end (End)", "roomy", Seek::To(Position::END))}
                {select("Playback speed", speeds, Box::new(choose_speed))}
                {jump(controls::EVENT, "Next event", "Next event (E)", "button quiet", Seek::NextEvent)}
                {next_failure}
            </div>
            <p class="whereabouts">{move || position_in_words(playhead)}</p>
            <div class="buttons framing">
                {ghost_key}
                <span class="roomy" hidden=move || !lanes_open.get()>{fold_button()}</span>
                <span class="buttons" hidden=move || !lanes_open.get() && !zoom.is_zoomed()>
                    {icon_button(controls::MINUS, "Zoom out (-)", "small", move || zoom.step(2.0))}
                    {icon_button(controls::PLUS, "Zoom in (+)", "small", move || zoom.step(0.5))}
                    {icon_button(controls::FIT, "Show the whole play (0)", "small roomy", move || zoom.fit())}
                </span>
                <button
                    type="button"
                    class="button quiet small"
                    aria-label="Lanes"
                    aria-pressed=move || lanes_open.get().to_string()
                    on:click=move |_| lanes_open.update(|open| *open = !*open)
                >
                    {icon(controls::LANES)}
                    {span("roomy", "Lanes")}
                </button>
            </div>
        </div>
    }
}

fn position_in_words(playhead: Playhead) -> Vec<AnyView> {
    let (frame, summary) = (playhead.frame(), playhead.summary.get());
    let mut parts = vec![span("count number", format!("Step {} of {}", frame.position.step, summary.steps))];
    if summary.rate > 1 {
        parts.push(span("clock number", seconds(frame.tick, summary.rate)));
    }
    parts.push(span(
        if summary.rate > 1 { "tick number roomy" } else { "clock number" },
        format!("tick {}", frame.tick),
    ));
    if let Some(step) = &frame.step {
        parts.push(span("code truncate", &step.text));
        match step.kind {
            StepKind::Passed => parts.push(span("chip good roomy", "passed")),
            StepKind::Failed => parts.push(span("chip bad", "failed")),
            StepKind::Refused => parts.extend(step.remark.iter().map(|remark| span("chip warn roomy", remark))),
            _ => {}
        }
    }
    parts.extend(summary.cut_short.iter().map(|reason| span("chip warn cut-short truncate", reason)));
    parts
}
