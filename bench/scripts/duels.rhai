fn meditate(unit, instance) { this.units[unit].mana = min(this.units[unit].mana + 6.0, 100.0); }
fn burn(unit, instance) { this.deal(unit, instance.source, 3.0, ""); }

fn strike(unit, target) { this.deal(target, unit, this.stat(unit, "power"), ""); }
fn mend(unit, target) { this.heal(unit, 64.0); }
fn is_hurt(unit) { this.units[unit].health < 0.75 * this.units[unit].max_health }

fn fireball(unit, target) {
    this.deal(target, unit, 2.0 * this.stat(unit, "power"), "");
    this.apply(target, "burning", unit);
}

fn nearest_enemy(unit, range) {
    let best = ();
    let best_distance = range * range;
    for other in 0..this.units.len() {
        if this.units[other].team == this.units[unit].team || this.units[other].dead { continue; }
        let distance = (this.units[other].x - this.units[unit].x) ** 2 + (this.units[other].y - this.units[unit].y) ** 2;
        if distance <= best_distance { best = other; best_distance = distance; }
    }
    best
}

fn use_ability(unit, line) {
    if this.units[unit].mana < this.behaviour[line].cost { return false; }
    let when = this.behaviour[line].when;
    if when != () && !this.call(when, unit) { return false; }
    let ability = this.behaviour[line];
    let target = if ability.range > 0.0 { this.nearest_enemy(unit, ability.range) } else { unit };
    if target == () { return false; }
    this.units[unit].ready[line] = this.now + ability.cooldown;
    this.units[unit].mana -= ability.cost;
    if ability.cast > 0 {
        this.units[unit] += #{ casting: ability.run, cast_target: target, cast_ends: this.now + ability.cast };
    } else {
        this.call(ability.run, unit, target);
    }
    true
}

fn fight(powers, armors) {
    this.start_timers();
    for side in 0..2 {
        this.new_unit(#{ power: powers[side].to_float(), armor: armors[side].to_float() }, 4000.0);
        this.units[side] += #{
            mana: 100.0, team: side, x: 2.0 * side, y: 0.0, cast_ends: 0, ready: [0, 0, 0], before_hit: [Fn("armored")],
        };
        this.apply(side, "meditating", side);
    }
    for now in 1..=3600 {
        this.tick();
        for unit in 0..2 {
            if this.units[unit].cast_ends == now { this.call(this.units[unit].casting, unit, this.units[unit].cast_target); }
        }
        for unit in 0..2 {
            if this.units[unit].cast_ends > now || this.units[unit].dead { continue; }
            for line in 0..3 {
                if this.units[unit].ready[line] <= now && this.use_ability(unit, line) { break; }
            }
        }
    }
    [this.units[0].health, this.units[0].mana, this.units[1].health, this.units[1].mana]
}

fn set_up(input) {
    let world = new_world(#{});
    world.effects.meditating = #{ max_stacks: 1, lasts: 0, every: 60, beat: Fn("meditate") };
    world.effects.burning = #{ max_stacks: 1, lasts: 120, every: 30, beat: Fn("burn") };
    world.behaviour = [
        #{ cooldown: 480, cost: 0.0, range: 0.0, cast: 0, run: Fn("mend"), when: Fn("is_hurt") },
        #{ cooldown: 240, cost: 30.0, range: 20.0, cast: 30, run: Fn("fireball") },
        #{ cooldown: 60, cost: 0.0, range: 3.0, cast: 0, run: Fn("strike") },
    ];
    world
}

fn run(input) {
    let state = [];
    for first in range(0, input.powers.len(), 2) {
        let world = this;
        state += world.fight(input.powers.extract(first, 2), input.armors.extract(first, 2));
    }
    state
}
