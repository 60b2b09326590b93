fn warded(unit, amount) { if amount > this.stat(unit, "ward") { amount } }

fn shielded(unit, amount) {
    let taken = min(amount, this.units[unit].shield);
    if taken > 0.0 { this.units[unit].shield -= taken; }
    amount - taken
}

fn lifesteal(unit, applied) { this.heal(unit, 0.25 * applied); }

fn thorns(unit, source, original, tag) {
    if tag != "reflected" { this.deal(source, unit, (if tag == "crit" { 0.25 } else { 0.5 }) * original, "reflected"); }
}

fn set_up(input) {
    let world = new_world(#{});
    for (ward, i) in input.wards {
        world.new_unit(#{ ward: ward.to_float(), armor: input.armors[i].to_float() }, 1000000.0);
        world.units[i] += #{
            shield: 8000.0,
            before_hit: [Fn("warded"), Fn("armored"), Fn("shielded")],
            after_hitting: [Fn("lifesteal")],
            after_hit: [Fn("thorns")],
        };
    }
    world
}

fn run(input) {
    for (amount, i) in input.amounts {
        let crit = input.crits[i];
        this.deal(input.targets[i], input.sources[i], (amount * (1 + crit)).to_float(), if crit > 0 { "crit" } else { "" });
    }
    let state = [];
    for unit in this.units { state += [unit.health, unit.shield]; }
    state
}
