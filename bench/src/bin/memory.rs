//! Counts allocations and bytes. It is a binary of its own, since its allocator would slow the timed ones.

use allocation_counter::{AllocationInfo, measure};
use ledger_bench::scaling::{GROWTHS, afflict, afflictions, quiet_world};
use ledger_bench::workloads::{Recording, burns, hits};
use ledger_bench::{Result, project, searches};
use ledger_core::check::Checker;

fn main() -> Result<()> {
    println!("| Heap allocations, once warm | Events off | On and drained |\n|---|--:|--:|");
    let [off, drained] = [Recording::Off, Recording::Drained].map(|recording| -> Result<_> {
        let input = (hits::WORKLOAD.input)(1);
        let (mut world, units) = hits::fighters(hits::RULES, &input, recording)?;
        let by_hits = once_warm(|| hits::hit_all(&mut world, &units, &input, recording))?;
        let input = (burns::WORKLOAD.input)(1);
        let (mut world, units) = burns::dummies(&input, recording)?;
        Ok((by_hits, once_warm(|| burns::burn_all(&mut world, &units, &input, recording))?))
    });
    let (off, drained) = (off?, drained?);
    println!("| 1,000,000 hits | {} | {} |\n| 1,200,000 beats | {} | {} |", off.0, drained.0, off.1, drained.1);

    let units = 10_000;
    let (mut world, mut made) = (quiet_world(&afflictions(4)?), Vec::with_capacity(units));
    let held = counted(|| afflict(&mut world, &mut made, units, 4))?.bytes_current;
    println!("\nMemory per unit with four effects, spare capacity included: {} bytes", held / units as i64);

    println!("\n| Ten times the | Small, at its peak | Large | Ratio |\n|---|--:|--:|--:|");
    for growth in &GROWTHS {
        let peak = |size: usize| -> Result<f64> {
            let job = (growth.job)(size);
            Ok(counted(|| job().map(drop))?.bytes_max as f64 / 1024.0)
        };
        let (small, large) = (peak(growth.size)?, peak(growth.size * 10)?);
        println!("| {} (from {}) | {small:.0} KiB | {large:.0} KiB | {:.2} |", growth.name, growth.size, large / small);
    }

    println!("\n| Files that share a large catalog, all checked and held | At its peak |\n|---|--:|");
    let files = project::files();
    for count in [1, project::PLAYS] {
        let peak = counted(|| {
            let mut checker = Checker::new(&files);
            let held: Vec<_> = (0..count).map(|index| checker.check(&project::play_path(index))).collect();
            if held.iter().any(|file| file.has_errors()) { Err("the project has errors".into()) } else { Ok(()) }
        })?
        .bytes_max;
        println!("| {count} | {:.0} MiB |", peak as f64 / f64::from(1 << 20));
    }

    println!("\n| A search of 1,000,000 moves | At its peak |\n|---|--:|");
    for (title, plan) in searches::plans()? {
        let peak = counted(|| searches::run(&plan).map(drop))?.bytes_max;
        println!("| {title} | {:.0} MiB |", peak as f64 / f64::from(1 << 20));
    }
    Ok(())
}

/// The allocations of a second run.
fn once_warm(mut work: impl FnMut() -> Result<usize>) -> Result<u64> {
    work()?;
    Ok(counted(|| work().map(drop))?.count_total)
}

fn counted(work: impl FnOnce() -> Result<()>) -> Result<AllocationInfo> {
    let mut result = Ok(());
    let counts = measure(|| result = work());
    result.map(|()| counts)
}
