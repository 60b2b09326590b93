//! Whatever compiles runs: alike at every journal level, within its pools' bounds, and to a world that a save keeps.
#![no_main]

use ledger_core::journal::Level;
use ledger_core::syntax::decode;
use ledger_core::world::World;
use ledger_fuzz::{Project, one_play_each, play_briefly, sow};
use ledger_tools::play::Runner;
use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(init: sow("run", one_play_each), |bytes: &[u8]| -> Corpus {
    let Ok(text) = decode(bytes).map(|file| file.text) else { return Corpus::Reject };
    let project = Project::parse(&text);
    let compilation = project.check();
    if compilation.plays.is_none() {
        return Corpus::Reject;
    }
    let pairs = Project::runners(&compilation, Level::Off).zip(Project::runners(&compilation, Level::Explain));
    for (mut quiet, mut explained) in pairs.take(2) {
        let mut journal = Vec::new();
        play_briefly(&mut quiet, |_, _| {});
        play_briefly(&mut explained, |entries, _| journal.extend(entries.iter().take(200 - journal.len()).cloned()));
        assert!(explained.narrator().remarks(&journal).all(|remark| !remark.text.is_empty()));
        assert_eq!(quiet.world().checksum(), explained.world().checksum());
        assert_eq!(quiet.report().failure_count, explained.report().failure_count);
        assert_within_bounds(&quiet);

        // A trial that varies a constant runs under a catalog of its own.
        let catalog = quiet.world().catalog.clone();
        let (loaded, report) = World::load(catalog, &quiet.world().save(), Level::Off).unwrap();
        assert_eq!((loaded.checksum(), report.losses), (quiet.world().checksum(), vec![]));
    }
    Corpus::Keep
});

fn assert_within_bounds(runner: &Runner) {
    let world = runner.world();
    for unit in world.state.units_oldest_first() {
        for pool in world.catalog.pools.ids() {
            let level = world.state.pools.get(unit, pool);
            assert!((world.catalog.pools[pool].min..=level.max).contains(&level.value));
        }
    }
}
