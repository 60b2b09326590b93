fn burn(unit, instance) { this.deal(unit, instance.source, 3.0 * instance.stacks, "fire"); }

fn set_up(input) {
    let world = new_world(#{});
    world.effects.burning = #{ max_stacks: 5, lasts: 180, every: 30, beat: Fn("burn") };
    world.start_timers();
    for source in input.sources { world.new_unit(#{}, 100000.0); }
    world
}

fn run(input) {
    for now in 0..3600 {
        for i in range(now % 60, this.units.len(), 60) { this.apply(i, "burning", input.sources[i]); }
        this.tick();
    }
    let state = [];
    for unit in this.units { state.push(unit.health); }
    state
}
