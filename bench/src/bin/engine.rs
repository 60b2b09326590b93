//! This program times the engine against itself, in tables that can each be asked for by name.
//!
//! `engine once NAME PART` runs one part in `PART` of a workload once and prints its seconds and the sum of its final
//! state, for a profiler or for comparing with a browser or another commit. `drained` does the same with events on.

use std::hint::black_box;

use ledger_bench::crowds::CLIFFS;
use ledger_bench::scaling::{GROWTHS, afflicted};
use ledger_bench::timing::{Contender, best_times, demand_agreement, milliseconds};
use ledger_bench::workloads::{Recording, WORKLOADS};
use ledger_bench::{Job, Result, runaways};

const ROUNDS: usize = 9;

type Table = (&'static str, fn() -> Result<()>);

const TABLES: [Table; 6] = [
    ("events", events),
    ("growth", growth),
    ("cliffs", cliffs),
    ("snapshots", snapshots),
    ("captures", captures),
    ("budget", budget),
];

fn main() -> Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => TABLES.iter().try_for_each(|(_, print)| print()),
        [name] => TABLES.iter().find(|table| table.0 == name).ok_or("no such table")?.1(),
        [mode, name, part] if mode == "once" => once(name, part.parse()?, Recording::Off),
        [mode, name, part] if mode == "drained" => once(name, part.parse()?, Recording::Drained),
        _ => Err("usage: engine [TABLE | once|drained WORKLOAD PART]".into()),
    }
}

fn once(name: &str, part: usize, recording: Recording) -> Result<()> {
    let workload = WORKLOADS.iter().find(|workload| workload.name == name).ok_or("no such workload")?;
    let input = (workload.input)(part.max(1));
    time_once((workload.ledger)(&input, recording)?)
}

fn time_once(job: Job) -> Result<()> {
    let start = std::time::Instant::now();
    let state = job()?;
    println!("{} {}", start.elapsed().as_secs_f64(), state.iter().sum::<f64>());
    Ok(())
}

fn events() -> Result<()> {
    println!("| Workload | Events off | On and drained | Ratio |\n|---|--:|--:|--:|");
    for workload in &WORKLOADS {
        let input = (workload.input)(1);
        let contenders: [Contender; 2] =
            [&|| (workload.ledger)(&input, Recording::Off), &|| (workload.ledger)(&input, Recording::Drained)];
        let [off, on] = [contenders[0]()?()?, contenders[1]()?()?];
        demand_agreement(workload.name, &off[..off.len() - 1], &on[..on.len() - 1], 0.0)?;
        print_pair(workload.name, &best_times(&contenders, ROUNDS)?);
    }
    Ok(())
}

fn cliffs() -> Result<()> {
    println!("\n| Work | Without | With | Ratio |\n|---|--:|--:|--:|");
    for cliff in &CLIFFS {
        print_pair(cliff.name, &best_times(&[&|| (cliff.set_up)(false), &|| (cliff.set_up)(true)], ROUNDS)?);
    }
    Ok(())
}

fn budget() -> Result<()> {
    println!("\n| A play that never ends | Stopped after | A unit of work |\n|---|--:|--:|");
    for (title, seconds, work) in runaways::times()? {
        println!("| {title} | {seconds:.1} s | {:.0} ns |", seconds * 1e9 / work as f64);
    }
    Ok(())
}

fn growth() -> Result<()> {
    println!("\n| Ten times the | Small | Large | Ratio |\n|---|--:|--:|--:|");
    for growth in &GROWTHS {
        let times = best_times(&[&|| Ok((growth.job)(growth.size)), &|| Ok((growth.job)(growth.size * 10))], ROUNDS)?;
        print_pair(&format!("{} (from {})", growth.name, growth.size), &times);
    }
    Ok(())
}

fn print_pair(name: &str, times: &[f64]) {
    println!("| {name} | {} | {} | {:.2} |", milliseconds(times[0]), milliseconds(times[1]), times[1] / times[0]);
}

fn snapshots() -> Result<()> {
    const REPEATS: u32 = 20;
    println!("\n| Units, four effects each | Snapshot | Restore | Checksum |\n|--:|--:|--:|--:|");
    for units in [100, 10_000] {
        let (world, _) = afflicted(units, 4)?;
        let (world, snapshot) = (&world, &world.snapshot());
        let repeated = |action: fn(&mut ledger_engine::World, &ledger_engine::Snapshot)| -> Result<Job> {
            let mut world = world.clone();
            Ok(Box::new(move || {
                (0..REPEATS).for_each(|_| action(&mut world, snapshot));
                Ok(Vec::new())
            }))
        };
        let contenders: [Contender; 3] = [
            &|| repeated(|world, _| drop(black_box(world.snapshot()))),
            &|| repeated(|world, snapshot| drop(black_box(world.restore(snapshot)))),
            &|| repeated(|world, _| _ = black_box(world.checksum())),
        ];
        let each: Vec<String> = best_times(&contenders, ROUNDS)?
            .iter()
            .map(|time| format!("{:.0} µs", time * 1e6 / f64::from(REPEATS)))
            .collect();
        println!("| {units} | {} |", each.join(" | "));
    }
    Ok(())
}

fn captures() -> Result<()> {
    println!("\n| A minute of play | No capture | Keeping 10 s | Ratio | Added to a tick |\n|---|--:|--:|--:|--:|");
    for (units, commands) in [(40, 4), (200, 200)] {
        let job = |kept_ticks: u64| -> Result<Job> {
            let (mut world, units) = afflicted(units, 4)?;
            world.set_recording(true);
            world.set_capture(kept_ticks);
            Ok(Box::new(move || {
                for tick in 0..3600 {
                    for &unit in &units[..commands] {
                        world.place(unit, [f64::from(tick) / 7.0, 1.5])?;
                    }
                    world.advance(1)?;
                    world.drain_events().for_each(|event| drop(black_box(event)));
                }
                Ok(Vec::new())
            }))
        };
        let times = best_times(&[&|| job(0), &|| job(600)], ROUNDS)?;
        let (without, with, added) = (milliseconds(times[0]), milliseconds(times[1]), (times[1] - times[0]) / 3600.0);
        println!(
            "| {units} units, {commands} commands a tick | {without} | {with} | {:.2} | {:.1} µs |",
            times[1] / times[0],
            added * 1e6
        );
    }
    Ok(())
}
