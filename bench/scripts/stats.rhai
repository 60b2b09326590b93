fn strength(unit) { 10.0 + 2.0 * this.stat(unit, "level") }
fn attack(unit) { 5.0 + this.stat(unit, "strength") / 2.0 }
fn damage(unit) { 3.0 * this.stat(unit, "attack") }

fn modifier(kind, value) { #{ kind: kind, value: value } }

fn set_up(input) {
    let world = new_world(#{
        level: #{ stale: ["strength", "attack", "damage"] },
        strength: #{ formula: Fn("strength") },
        attack: #{ formula: Fn("attack") },
        damage: #{ formula: Fn("damage") },
    });
    for i in 0..input.units[0] {
        world.new_unit(#{ level: 0.0 }, 1.0);
        world.units[i].modifiers = #{
            strength: [modifier("add", 6.0), modifier("increase", 0.5)],
            attack: [modifier("add", 12.0), modifier("increase", 0.25), modifier("multiply", 2.0)],
            damage: [modifier("add", 4.0), modifier("increase", 0.5), modifier("multiply", 0.75)],
        };
    }
    world
}

fn run(input) {
    let total = 0.0;
    let count = this.units.len();
    for (target, i) in input.targets {
        this.set_base(target, "level", input.levels[i].to_float());
        for read in 0..input.reads[0] { total += this.stat((target + read) % count, "damage"); }
    }
    [total]
}
