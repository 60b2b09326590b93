//! Times each workload in Ledger, in plain Rust, and in the scripting languages that this binary was built with.

use ledger_bench::Result;
use ledger_bench::timing::{Contender, best_times, demand_agreement, milliseconds};
use ledger_bench::workloads::{Input, Recording, WORKLOADS, Workload};

struct Peer {
    name: &'static str,
    /// It is timed, and Ledger beside it, on one part in so many of the work.
    part: usize,
    rounds: usize,
    set_up: for<'a> fn(&Workload, &'a Input) -> Result<ledger_bench::Job<'a>>,
}

const PEERS: &[Peer] = &[
    #[cfg(not(feature = "luajit"))]
    Peer { name: "plain Rust", part: 1, rounds: 7, set_up: |workload, input| Ok((workload.rust)(input)) },
    #[cfg(any(feature = "lua54", feature = "luajit"))]
    Peer {
        name: ledger_bench::lua::NAME,
        part: 1,
        rounds: if cfg!(feature = "luajit") { 7 } else { 3 },
        set_up: |workload, input| ledger_bench::lua::set_up(workload, input),
    },
    // The full duels would take Rhai minutes a round.
    #[cfg(feature = "rhai")]
    Peer { name: "Rhai", part: 50, rounds: 3, set_up: |workload, input| ledger_bench::rhai::set_up(workload, input) },
];

fn main() -> Result<()> {
    let filter = std::env::args().nth(1).unwrap_or_default();
    println!(
        "| Workload | Peer | Peer's time | Ledger's time | Ledger is this many times as fast |\n|---|---|--:|--:|--:|"
    );
    for peer in PEERS {
        for workload in WORKLOADS.iter().filter(|workload| workload.name.contains(&filter)) {
            let input = (workload.input)(peer.part);
            let contenders: [Contender; 2] =
                [&|| (workload.ledger)(&input, Recording::Off), &|| (peer.set_up)(workload, &input)];
            demand_agreement(workload.name, &contenders)?;
            let times = best_times(&contenders, peer.rounds)?;
            let (ledger, other) = (milliseconds(times[0]), milliseconds(times[1]));
            println!("| {} | {} | {other} | {ledger} | {:.2} |", workload.name, peer.name, times[1] / times[0]);
        }
    }
    Ok(())
}
