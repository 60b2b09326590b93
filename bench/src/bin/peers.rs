//! This program times each workload in Ledger, in plain Rust, and in the scripting languages that it was built with.

use ledger_bench::timing::{Contender, best_times, demand_agreement, milliseconds};
use ledger_bench::workloads::{Input, Recording, WORKLOADS, Workload};
use ledger_bench::{Job, Result};

/// A script may record this share more or fewer events than Ledger, which also tells of each new unit's whole state.
const EVENTS_TOLERANCE: f64 = 0.05;

struct Peer {
    name: &'static str,
    /// It is timed, and Ledger beside it, on one part in so many of the work.
    part: usize,
    rounds: usize,
    records_events: bool,
    /// This gives nothing for a workload that the peer does not have.
    set_up: for<'a> fn(&Workload, &'a Input, Recording) -> Option<Result<Job<'a>>>,
}

const PEERS: &[Peer] = &[
    #[cfg(not(feature = "luajit"))]
    Peer {
        name: "plain Rust",
        part: 1,
        rounds: 7,
        records_events: false,
        set_up: |workload, input, _| Some(Ok(workload.rust?(input))),
    },
    #[cfg(any(feature = "lua54", feature = "luajit"))]
    Peer {
        name: ledger_bench::lua::NAME,
        part: if cfg!(feature = "luajit") { 1 } else { 2 },
        rounds: if cfg!(feature = "luajit") { 7 } else { 3 },
        records_events: true,
        set_up: |workload, input, recording| Some(ledger_bench::lua::set_up(workload, input, recording)),
    },
    // The full duels would take Rhai minutes a round.
    #[cfg(feature = "rhai")]
    Peer {
        name: "Rhai",
        part: 50,
        rounds: 3,
        records_events: false,
        set_up: |workload, input, _| Some(ledger_bench::rhai::set_up(workload.rhai?, input)),
    },
];

fn main() -> Result<()> {
    let filter = std::env::args().nth(1).unwrap_or_default();
    println!("| Workload | Events | Peer | Peer's time | Ledger's time | Ledger is this many times as fast |");
    println!("|---|---|---|--:|--:|--:|");
    for peer in PEERS {
        for workload in WORKLOADS.iter().filter(|workload| workload.name.contains(&filter)) {
            let input = (workload.input)(peer.part);
            if peer.records_events {
                compare(peer, workload, &input, Recording::Drained)?;
            }
            compare(peer, workload, &input, Recording::Off)?;
        }
    }
    Ok(())
}

fn compare(peer: &Peer, workload: &Workload, input: &Input, recording: Recording) -> Result<()> {
    let Some(job) = (peer.set_up)(workload, input, recording) else { return Ok(()) };
    let (mut ours, mut theirs) = ((workload.ledger)(input, recording)?()?, job?()?);
    let our_events = ours.pop();
    if peer.records_events {
        let what = format!("the count of events of {}", workload.name);
        demand_agreement(&what, our_events.as_slice(), theirs.pop().as_slice(), EVENTS_TOLERANCE)?;
    }
    demand_agreement(&format!("the final state of {}", workload.name), &ours, &theirs, workload.tolerance)?;
    let contenders: [Contender; 2] =
        [&|| (workload.ledger)(input, recording), &|| (peer.set_up)(workload, input, recording).ok_or("no job")?];
    let times = best_times(&contenders, peer.rounds)?;
    let (ledger, other, events) =
        (milliseconds(times[0]), milliseconds(times[1]), if recording == Recording::Off { "off" } else { "on" });
    println!("| {} | {events} | {} | {other} | {ledger} | {:.2} |", workload.name, peer.name, times[1] / times[0]);
    Ok(())
}
