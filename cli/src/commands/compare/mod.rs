//! `ledger compare` names the first thing that differs between two peers' captures or saves.

mod peer;

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use ledger_core::world::{Fact, facts_of_save};

use self::peer::Peer;
use crate::exit::Verdict;
use crate::output::{self, Output, counted, marked, printable};

/// Two captures are compared for this many ticks at most, which is an hour at 60 a second.
const MAX_TICKS: u64 = 216_000;
/// This many differences are listed, and the rest are counted.
const MAX_LISTED: usize = 5;

/// These are the arguments of `ledger compare`.
#[derive(clap::Args)]
pub struct Arguments {
    /// One peer's capture (a .play file) or save
    first: PathBuf,
    /// The other's
    second: PathBuf,
}

/// A difference is a fact's subject, with its value for each peer that has it.
type Difference = (String, [Option<String>; 2]);

pub fn run(arguments: &Arguments) -> Result<Verdict> {
    let mut peers = [Peer::open(&arguments.first)?, Peer::open(&arguments.second)?];
    if let [Some(first), Some(second)] = peers.each_ref().map(|peer| &peer.fingerprint)
        && first != second
    {
        output::print(marked(false, format_args!("the peers ran different rules: fingerprints {first} and {second}")))?;
        return Ok(Verdict::Failed);
    }
    let start = peers[0].tick().max(peers[1].tick());
    let are_saves = peers.iter().all(Peer::is_save);
    let mut tick = start;
    while (peers[0].reach(tick)? & peers[1].reach(tick)?) || (are_saves && tick == start) {
        ensure!(tick - start < MAX_TICKS, "the two agree for {MAX_TICKS} ticks, which is as many as are compared");
        let found = differences(&peers)?;
        if !found.is_empty() {
            report(&peers, (start, tick), &found)?;
            return Ok(Verdict::Failed);
        }
        tick += 1;
    }
    ensure!(tick > start, "{} and {} have no tick in common", peers[0].name, peers[1].name);
    output::print(marked(true, format_args!("they are the same {}", ticks(start, tick - 1))))?;
    Ok(Verdict::Passed)
}

fn differences(peers: &[Peer; 2]) -> Result<Vec<Difference>> {
    let [first, second] = peers.each_ref().map(Peer::save);
    if first == second {
        return Ok(Vec::new());
    }
    let facts = [facts_of_save(&first)?, facts_of_save(&second)?];
    let values =
        facts.each_ref().map(|facts| facts.iter().map(|it| (&it.subject, &it.value)).collect::<HashMap<_, _>>());
    // Each list has the most telling facts first, so the two are read side by side.
    let side_by_side =
        (0..facts[0].len().max(facts[1].len())).flat_map(|index| facts.iter().filter_map(move |list| list.get(index)));
    let mut seen = HashSet::new();
    let differing = side_by_side
        .filter(|Fact { subject, .. }| values[0].get(subject) != values[1].get(subject) && seen.insert(subject));
    let both_values =
        |subject: &String| values.each_ref().map(|of_peer| of_peer.get(subject).map(|&value| value.clone()));
    Ok(differing.map(|fact| (fact.subject.clone(), both_values(&fact.subject))).collect())
}

fn report(peers: &[Peer; 2], (start, tick): (u64, u64), found: &[Difference]) -> Result<()> {
    let mut output = Output::styled();
    let names = peers.each_ref().map(|peer| printable(&peer.name));
    output.line(marked(
        false,
        match tick - start {
            _ if peers.iter().all(Peer::is_save) => "the saves differ".to_owned(),
            0 => format!("they already differ at tick {tick}, the first that both have"),
            _ => format!("they first differ at tick {tick}, and are the same {}", ticks(start, tick - 1)),
        },
    ));
    let commands = peers.each_ref().map(Peer::commands);
    let text = |peer: usize, index: usize| commands[peer].get(index).map(|&(_, text)| text);
    let parting = (0..commands[0].len().max(commands[1].len())).find(|&index| text(0, index) != text(1, index));
    if let Some(index) = parting.filter(|_| tick > start) {
        output.line("  the first command that differs");
        for (name, commands) in names.iter().zip(&commands) {
            output.line(match commands.get(index) {
                Some((line, text)) => format!("    {name}:{line}: {}", printable(text)),
                None => format!("    {name}: no more in this tick"),
            });
        }
    }
    for (subject, values) in found.iter().take(MAX_LISTED) {
        output.line(format_args!("  {}", printable(subject)));
        for (name, value) in names.iter().zip(values) {
            output.line(format_args!("    {name}: {}", printable(value.as_deref().unwrap_or("none"))));
        }
    }
    if found.len() > MAX_LISTED {
        output.line(format_args!("  and {}", counted(found.len() - MAX_LISTED, "more difference")));
    }
    output.finish()
}

fn ticks(first: u64, last: u64) -> String {
    if first == last { format!("at tick {first}") } else { format!("from tick {first} to {last}") }
}
