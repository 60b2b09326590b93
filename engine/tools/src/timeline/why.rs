//! Finds the part of the run that explains a step, a pool, a stat, a field, an effect, an ability, a place or a death.

use ledger_core::catalog::{DynamicExpr, FieldId, Node, NumberExpr, PoolId, StatId};
use ledger_core::journal::UnitNumber;
use ledger_core::number::Number;
use ledger_core::world::{UnitRef, World};
use rustc_hash::FxHashSet;

use super::Timeline;
use super::readouts::{MAX_READOUTS, stat_parts};
use super::record::{LogLine, Topic};
use super::steps::Moment;
use super::view::{Position, Readout, ReadoutKind, StepKind, Subject, Why, WhyKind, WhyRow, time};

/// How many of a pool's changes are listed, and of an `advance`'s ticks explained.
const MAX_CHANGES: usize = 6;
const MAX_TICKS: usize = 6;

/// What a stat reads, however indirectly.
struct StatInputs {
    stats: FxHashSet<StatId>,
    pools: FxHashSet<PoolId>,
    fields: FxHashSet<FieldId>,
}

impl Timeline {
    pub(super) fn why(&self, at: Position, subject: &Subject) -> Why {
        let now = self.recording.steps.moment(at);
        let mut why = Why::default();
        let found = match *subject {
            Subject::Step => None,
            Subject::Entry(entry) => self.recording.lines.get(entry as usize).map(|line| {
                why.title = self.sentence(line);
                entry as usize
            }),
            Subject::Readout(ref readout, chosen) => self.why_readout(now, readout, chosen, &mut why),
        };
        match found {
            Some(line) => {
                why.entry = Some(line as u32);
                self.explain_line(line, &mut why);
            }
            None => {
                why = Why::default();
                self.why_step(now, &mut why);
            }
        }
        why
    }

    fn why_step(&self, now: Moment, why: &mut Why) {
        let (steps, lines) = (&self.recording.steps, &self.recording.lines);
        let Some(view) = self.step_view(now) else { return why.title = "Nothing has happened yet".to_owned() };
        let step = steps.get(now.step);
        why.title = format!("Step {}", now.step);
        let own_lines = &lines[self.recording.lines_before(now.step)..self.recording.lines_by(now)];
        if step.ticks == 0 && !own_lines.is_empty() {
            return self.add_tree(&self.explained(now), None, why);
        }

        let failure = self.failure(now.step);
        let note = failure.and_then(|failure| failure.note.as_ref());
        let remark = view.remark.map(|remark| note.iter().fold(remark, |remark, note| format!("{remark}\n{note}")));
        let kind = if view.kind == StepKind::Failed { WhyKind::Failure } else { WhyKind::Step };
        why.rows.push(WhyRow { remark, ..self.row(kind, view.text, Some(view.span)) });
        if let Some(failure) = failure.filter(|failure| !failure.causes.is_empty()) {
            why.title = format!("Why step {} fails", now.step);
            return why.rows.extend(failure.causes.iter().map(|cause| WhyRow {
                depth: cause.depth as u16 + 1,
                stage: (cause.depth == 0).then(|| time(cause.tick, self.catalog.rate)),
                ..self.row(WhyKind::Event, cause.text.clone(), cause.span)
            }));
        }
        if step.ticks == 0 {
            if let Some(last) = lines[..self.recording.lines_by(now)].last() {
                why.title += &format!(" · the last event was in step {}", last.step);
                self.add_tree(&self.explained(last.moment()), None, why);
            }
            return;
        }
        let mut ticks: Vec<_> =
            own_lines.chunk_by(|a, b| a.entry.tick == b.entry.tick).rev().take(MAX_TICKS + 1).collect();
        if ticks.len() > MAX_TICKS {
            ticks.pop();
            why.title += &format!(" · its last {MAX_TICKS} ticks with events, newest first");
        } else if ticks.is_empty() {
            why.title += " · no events so far";
        }
        // The newest first, since that is where the playhead is.
        for tick in ticks {
            let first = why.rows.len();
            self.add_tree(&self.explained(tick[0].moment()), None, why);
            why.rows[first..].iter_mut().for_each(|row| row.depth += 1);
        }
    }

    /// Lists a pool's last changes among so many lines, and gives the line to explain.
    fn why_pool(
        &self,
        passed: usize,
        unit: UnitNumber,
        pool: PoolId,
        chosen: Option<u32>,
        why: &mut Why,
    ) -> Option<usize> {
        let lines = &self.recording.lines;
        let made = self.recording.unit_index.made_line(unit).filter(|&made| made < passed)?;
        let changes = (made..passed).rev().filter_map(|index| Some((index, lines[index].movement_of(unit, pool)?)));
        let mut latest: Vec<_> = changes.take(MAX_CHANGES + 1).collect();
        let opening = self.opening(unit, pool);
        let value = latest.first().map_or(opening, |(_, movement)| movement.value);
        why.title = format!("Why {}.{} is {value}", self.narrator().label(unit), self.catalog.pools[pool].name);
        why.brought_forward = Some(match latest.split_off(latest.len().min(MAX_CHANGES)).first() {
            Some((_, earlier)) => ("After earlier changes".to_owned(), earlier.value.to_string()),
            None => ("Opening balance".to_owned(), opening.to_string()),
        });
        why.history = latest.iter().rev().map(|&(index, _)| self.log_row(index)).collect();
        let chosen = latest.iter().find(|(index, _)| Some(*index as u32) == chosen);
        let last_to_move_it = latest.iter().find(|(_, movement)| movement.delta != Number::ZERO);
        Some(chosen.or(last_to_move_it).or(latest.first()).map_or(made, |(index, _)| *index))
    }

    /// Lists the changes that led to a unit's death, and gives the line to explain.
    fn why_death(&self, now: Moment, unit: UnitNumber, chosen: Option<u32>, why: &mut Why) -> Option<usize> {
        let (death, passed) = (self.death_of(unit, now), self.recording.lines_by(now));
        let pool = self.catalog.damage.filter(|&pool| self.recording.tracks.pools_of(unit).any(|held| held == pool));
        let line = pool.and_then(|pool| self.why_pool(death.unwrap_or(passed), unit, pool, chosen, why));
        if death.is_some() || line.is_none() {
            why.title = format!("{} {}", self.narrator().label(unit), self.fate(unit, now).fate);
        }
        line.or(self.recording.unit_index.made_line(unit).filter(|&made| made < self.recording.lines.len()))
    }

    /// Gives the latest line that bears on a readout, or else the one in which its unit was made.
    fn why_readout(&self, now: Moment, readout: &Readout, chosen: Option<u32>, why: &mut Why) -> Option<usize> {
        let (lines, catalog, passed) = (&self.recording.lines, &*self.catalog, self.recording.lines_by(now));
        let (label, name, unit) = (&readout.unit, readout.name.as_str(), self.find_unit(&readout.unit)?);
        let made = self.recording.unit_index.made_line(unit)?;
        let latest = |bears: &dyn Fn(&LogLine) -> bool| {
            let found = (made..passed).rfind(|&index| lines[index].unit == Some(unit) && bears(&lines[index]));
            found.or(Some(made).filter(|&made| made < passed))
        };
        let runner = self.checkpoints.replay(now);
        let (world, present) = (runner.world(), runner.world().state.find(unit));
        match readout.kind {
            ReadoutKind::Pool => self.why_pool(passed, unit, self.find_pool(name)?, chosen, why),
            ReadoutKind::Death => self.why_death(now, unit, chosen, why),
            ReadoutKind::Stat => {
                let stat = catalog.stats.ids().find(|&stat| *catalog.stats[stat].name.text == *name)?;
                let StatInputs { stats, pools, fields } = self.take_stat_apart(world, present?, stat, why);
                let modifiers = catalog
                    .modifiers
                    .values()
                    .filter(|modifier| modifier.stat().is_some_and(|stat| stats.contains(&stat)));
                let effects: FxHashSet<_> = modifiers.map(|modifier| modifier.effect).collect();
                latest(&|line| match line.topic() {
                    Some(Topic::Base(stat)) => stats.contains(&stat),
                    Some(Topic::Effect(effect)) => effects.contains(&effect),
                    Some(Topic::Field(field)) => fields.contains(&field),
                    Some(Topic::Ability(_) | Topic::Position | Topic::Facing) => false,
                    None => line.movement.is_some_and(|movement| pools.contains(&movement.pool)),
                })
            }
            ReadoutKind::Field => {
                let field = catalog.fields.ids().find(|&field| *catalog.fields[field].name.text == *name)?;
                let value = world.state.export(catalog, world.state.fields.get(present?, field));
                why.title = format!("Why {label}.{name} is {}", self.narrator().datum(&value));
                let is_change = |&index: &usize| {
                    lines[index].unit == Some(unit) && lines[index].topic() == Some(Topic::Field(field))
                };
                let changes: Vec<_> = (made..passed).rev().filter(is_change).take(MAX_CHANGES).collect();
                why.history = changes.iter().rev().map(|&index| self.log_row(index)).collect();
                let chosen = changes.iter().find(|&&index| Some(index as u32) == chosen);
                Some(*chosen.or(changes.first()).unwrap_or(&made))
            }
            ReadoutKind::Effect => {
                let effect = catalog.effects.ids().find(|&effect| *catalog.effects[effect].name.text == *name)?;
                let is_held = world.state.unit(present?).instances_of(effect).next().is_some();
                why.title = format!("Why {label} {} {name}", if is_held { "has" } else { "lacks" });
                latest(&|line| line.topic() == Some(Topic::Effect(effect)))
            }
            ReadoutKind::Ability => {
                let ability =
                    catalog.abilities.ids().find(|&ability| *catalog.abilities[ability].name.text == *name)?;
                why.title = format!("What last happened to {label}'s {name}");
                latest(&|line| line.topic() == Some(Topic::Ability(ability)))
            }
            ReadoutKind::Coordinate | ReadoutKind::Facing => {
                let state = world.state.unit(present?);
                let topic;
                (why.title, topic) = match readout.kind {
                    ReadoutKind::Facing => (format!("Why {label} faces {}°", state.facing.degrees()), Topic::Facing),
                    _ => (format!("Why {label} is at {}", state.position), Topic::Position),
                };
                if let Some(behaviour) = catalog.archetypes[state.archetype].behaviour {
                    let name = &catalog.behaviours[behaviour].name;
                    let text = format!("{label} runs {name}, and a chase makes no event");
                    why.rows.push(self.row(WhyKind::Rule, text, Some(name.span)));
                }
                latest(&|line| line.topic() == Some(topic))
            }
        }
    }

    /// Adds a row for each part of a stat, with the values that it reads.
    fn take_stat_apart(&self, world: &World, unit: UnitRef, stat: StatId, why: &mut Why) -> StatInputs {
        let (name, parts) = (&self.catalog.stats[stat].name, world.stat_parts(unit, stat));
        why.title = format!("Why {}.{name} is {}", self.narrator().label(unit.number), parts.value);
        let mut explanations = world.stat_explanations(unit, stat).take(1 + MAX_READOUTS);
        for part in stat_parts(world, stat, &parts) {
            let kind = if part.idle.is_some() { WhyKind::Skipped } else { WhyKind::Rule };
            let row = WhyRow { stage: Some(part.origin), remark: part.idle, ..self.row(kind, part.amount, part.span) };
            self.add_explained_row(row, &explanations.next().unwrap_or_default(), why);
        }
        let mut fields = FxHashSet::default();
        let (mut stats, mut pools, mut pending) = (FxHashSet::from_iter([stat]), FxHashSet::default(), vec![stat]);
        while let Some(stat) = pending.pop() {
            let mut visit = |node: Node| match node {
                Node::Number(&NumberExpr::Stat(_, read)) if stats.insert(read) => pending.push(read),
                Node::Number(&NumberExpr::Pool(_, read)) => _ = pools.insert(read),
                Node::Dynamic(&DynamicExpr::Field(_, read)) => _ = fields.insert(read),
                _ => {}
            };
            world.look(|eval| {
                eval.base_formula(unit, stat).into_iter().for_each(|base| Node::Number(&base.value).walk(&mut visit));
                for modifier in
                    eval.state.unit(unit).modifiers_of(stat).iter().map(|held| &self.catalog.modifiers[held.modifier])
                {
                    Node::Number(&modifier.value).walk(&mut visit);
                    modifier.when.iter().for_each(|when| Node::Condition(when).walk(&mut visit));
                }
            });
        }
        StatInputs { stats, pools, fields }
    }
}
