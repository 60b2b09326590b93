// The same rules layer in Rhai. Maps are values there, so `this` is the world and units are indexes into it.

fn new_world(stats) { #{ now: 0, units: [], stats: stats, effects: #{}, beats: [], expiries: [] } }

fn new_unit(bases, health) {
    this.units.push(#{
        bases: bases, stats: #{}, modifiers: #{}, effects: #{}, health: health, max_health: health, dead: false,
        before_hit: [], after_hit: [], after_hitting: [], before_heal: [],
    });
    this.units.len() - 1
}

fn stat(unit, name) {
    let value = this.units[unit].stats[name];
    if value != () { return value; }
    let sum = this.units[unit].bases[name] ?? this.call(this.stats[name].formula, unit);
    let increase = 1.0;
    let factor = 1.0;
    for modifier in this.units[unit].modifiers[name] ?? [] {
        switch modifier.kind {
            "add" => sum += modifier.value,
            "increase" => increase += modifier.value,
            _ => factor *= modifier.value,
        }
    }
    value = sum * increase * factor;
    this.units[unit].stats[name] = value;
    value
}

fn set_base(unit, name, value) {
    this.units[unit].bases[name] = value;
    this.units[unit].stats[name] = ();
    for stale in this.stats[name].stale { this.units[unit].stats[stale] = (); }
}

// A `before` handler returns the new amount, or () to prevent the event.
fn deal(target, source, original, tag) {
    if this.units[target].dead { return; }
    let amount = original;
    for handler in this.units[target].before_hit {
        amount = this.call(handler, target, amount);
        if amount == () { return; }
    }
    let applied = min(amount, this.units[target].health);
    this.units[target].health -= applied;
    for handler in this.units[source].after_hitting { this.call(handler, source, applied); }
    for handler in this.units[target].after_hit { this.call(handler, target, source, original, tag); }
    if this.units[target].health <= 0.0 { this.units[target].dead = true; }
}

fn heal(target, amount) {
    if this.units[target].dead { return; }
    for handler in this.units[target].before_heal { amount = this.call(handler, target, amount); }
    this.units[target].health = min(this.units[target].health + amount, this.units[target].max_health);
}

// Timers sit in a ring of lists, longer than any duration here.
fn start_timers() {
    this.beats.pad(256, []);
    this.expiries.pad(256, []);
}

fn apply(unit, name, source) {
    if this.units[unit].dead { return; }
    let lasts = this.effects[name].lasts;
    if name in this.units[unit].effects {
        let stacks = min(this.units[unit].effects[name].stacks + 1, this.effects[name].max_stacks);
        this.units[unit].effects[name] = #{ source: source, stacks: stacks, expires: this.now + lasts };
        return;
    }
    this.units[unit].effects[name] = #{ source: source, stacks: 1, expires: this.now + lasts };
    let due = (this.now + this.effects[name].every) % 256;
    this.beats[due].push([unit, name]);
    if lasts > 0 {
        due = (this.now + lasts) % 256;
        this.expiries[due].push([unit, name]);
    }
}

fn tick() {
    this.now += 1;
    let list = this.now % 256;
    if !this.beats[list].is_empty() {
        for timer in this.beats[list].drain(0..this.beats[list].len()) {
            let instance = this.units[timer[0]].effects[timer[1]];
            if instance == () { continue; }
            this.call(this.effects[timer[1]].beat, timer[0], instance);
            let due = (this.now + this.effects[timer[1]].every) % 256;
            this.beats[due].push(timer);
        }
    }
    if !this.expiries[list].is_empty() {
        for timer in this.expiries[list].drain(0..this.expiries[list].len()) {
            let expires = this.units[timer[0]].effects[timer[1]].expires;
            if expires > this.now { this.expiries[expires % 256].push(timer); } else { this.units[timer[0]].effects.remove(timer[1]); }
        }
    }
}

fn armored(unit, amount) { amount * (100.0 / (100.0 + this.stat(unit, "armor"))) }

