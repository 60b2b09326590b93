//! This module is the node that runs a world: its time, its signals, and its rules as they are edited.

use std::sync::Arc;

use anyhow::{Context, Result};
use godot::classes::Os;
use godot::prelude::*;
use ledger_engine::{Catalog, Event, Unit, World};

use crate::catalog::LedgerCatalog;
use crate::events::signal_of;
use crate::nodes::{self, Nodes};
use crate::records::{self, Entry};
use crate::rules::Rules;
use crate::simulation::Simulation;
use crate::space::{Dimensions, Space};
use crate::{is_in_editor, or_show_error, show_warning, values};

/// Every world is in this group, where a unit that names none finds one.
pub const WORLDS_GROUP: &str = "ledger_worlds";
/// The rules' files are read this often, to see whether they have been saved.
const SECONDS_BETWEEN_CHECKS: f64 = 0.5;

/// This runs a catalog's rules: it holds the units, moves time with physics, and tells of what happens by signals.
///
/// A unit is its id here. A call that makes no sense shows an error, and gives an empty value.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct LedgerWorld {
    /// These are the rules: the `.ledger` file that includes the others.
    #[export]
    pub catalog: Option<Gd<LedgerCatalog>>,
    /// The same rules, seed and commands give the same world.
    #[export]
    seed: i64,
    /// This says whether the world gives a point as a `Vector2` or a `Vector3`.
    #[export]
    dimensions: Dimensions,
    /// In 2D, this many pixels are 1 in the rules.
    #[export]
    #[init(val = 32.0)]
    pixels_per_unit: f64,
    /// If this is off, time moves only by `advance`.
    #[export]
    #[init(val = true)]
    ticks_with_physics: bool,
    /// A capture holds at least this much of the game. 0 keeps none.
    #[export]
    capture_seconds: f64,
    /// This holds a scene by archetype. One is added under this node for each such unit that has no node, and freed with it.
    #[export]
    unit_scenes: VarDictionary,
    simulation: Option<Simulation>,
    /// These are the rules that it last tried to run.
    rules: Option<Arc<Rules>>,
    pub nodes: Nodes,
    unspent_ticks: f64,
    unchecked_seconds: f64,
    base: Base<Node>,
}

#[godot_api]
impl INode for LedgerWorld {
    fn enter_tree(&mut self) {
        self.base_mut().add_to_group(WORLDS_GROUP);
    }

    fn ready(&mut self) {
        // Other nodes give their commands first. Only a game that runs from its project's folder can see files saved.
        if self.base().get_physics_process_priority() == 0 && !is_in_editor() {
            self.base_mut().set_physics_process_priority(1);
        }
        self.base_mut().set_process(Os::singleton().has_feature("editor"));
    }

    #[func(gd_self)]
    fn physics_process(mut this: Gd<Self>, seconds: f64) {
        let ticks = this.bind_mut().ticks_in(seconds);
        if ticks > 0 {
            Self::advance(this, ticks);
        }
    }

    #[func(gd_self)]
    fn process(mut this: Gd<Self>, seconds: f64) {
        let unchecked = this.bind().unchecked_seconds + seconds;
        this.bind_mut().unchecked_seconds = unchecked % SECONDS_BETWEEN_CHECKS;
        if unchecked >= SECONDS_BETWEEN_CHECKS {
            Self::reload(this);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        match self.catalog.clone() {
            Some(mut catalog) => catalog.bind_mut().get_errors(),
            None => ["Choose a .ledger file as the catalog.".into()].into(),
        }
    }
}

#[godot_api]
impl LedgerWorld {
    /// This tells of every event, in order, after the signal of its unit's node.
    #[signal]
    fn happened(event: VarDictionary);
    /// The world has gone on under edited rules, and lost these things.
    #[signal]
    fn reloaded(losses: VarArray);

    /// Reads the parents' positions, runs so many ticks, moves the parents, and emits the signals of all that has happened.
    #[func(gd_self)]
    fn advance(mut this: Gd<Self>, ticks: i64) {
        let advanced = this.bind_mut().run(ticks);
        if or_show_error(advanced.map(|()| true)) {
            Self::emit_events(this);
        }
    }

    /// Goes on under the catalog's files as they are now, if they have changed and compile. Outside an exported game, this
    /// happens by itself.
    #[func(gd_self)]
    fn reload(mut this: Gd<Self>) {
        let Some(mut catalog) = this.bind().catalog.clone() else { return };
        catalog.bind_mut().refresh();
        let rules = catalog.bind_mut().rules();
        if this.bind_mut().rules.replace(rules.clone()).is_some_and(|last| Arc::ptr_eq(&last, &rules)) {
            return;
        }
        this.update_configuration_warnings();
        let (Ok(catalog), true) = (&rules.compiled, this.bind().simulation.is_some()) else { return };
        // The events so far have the old rules' names.
        Self::emit_events(this.clone());
        let losses = this.is_instance_valid().then(|| this.bind_mut().switch_to(catalog));
        if let Some(losses) = or_show_error(losses.transpose()) {
            this.emit_signal("reloaded", &[losses.entry()]);
        }
    }
}

impl LedgerWorld {
    /// Gives the running world, which starts when it is first needed, since a child's `_ready` comes before this node's.
    pub fn simulation(&mut self) -> Result<&mut Simulation> {
        if self.simulation.is_none() {
            let rules = self.catalog.as_mut().context("the LedgerWorld has no catalog")?.bind_mut().rules();
            let world = World::new(rules.compiled.as_ref().ok().context("the rules have errors")?, self.seed as u64);
            self.rules = Some(rules);
            self.start(world);
        }
        self.simulation.as_mut().context("the world has not started")
    }

    /// Runs this world from now on.
    pub fn start(&mut self, mut world: World) {
        world.set_capture((self.capture_seconds * f64::from(world.catalog().rate())).ceil() as u64);
        self.simulation =
            Some(Simulation::new(world, Space { dimensions: self.dimensions, pixels_per_unit: self.pixels_per_unit }));
    }

    /// Gives the whole ticks that a physics frame comes to, and keeps the rest for the next.
    fn ticks_in(&mut self, seconds: f64) -> i64 {
        let Some(simulation) = self.simulation.as_ref().filter(|_| self.ticks_with_physics) else { return 0 };
        self.unspent_ticks += seconds * f64::from(simulation.world.catalog().rate());
        // A frame's length is rounded, so one tick may come to a hair under 1.
        let ticks = (self.unspent_ticks + 1e-4).floor();
        self.unspent_ticks = (self.unspent_ticks - ticks).max(0.0);
        ticks as i64
    }

    fn run(&mut self, ticks: i64) -> Result<()> {
        self.simulation()?;
        let Self { simulation: Some(simulation), nodes, .. } = self else { return Ok(()) };
        nodes.update_units(simulation);
        simulation.world.advance(values::count(ticks)?)?;
        nodes.update_parents(simulation);
        Ok(())
    }

    fn switch_to(&mut self, catalog: &Catalog) -> Result<Vec<VarDictionary>> {
        let simulation = self.simulation()?;
        let report = simulation.world.reload(catalog)?;
        simulation.forget_names();
        report.losses.iter().for_each(|loss| show_warning(format_args!("Ledger reloaded its rules: {loss}")));
        Ok(records::losses(&report))
    }

    /// Emits the signals of all that has happened. Nothing is borrowed during one, so a script may call anything from it.
    fn emit_events(mut this: Gd<Self>) {
        let (events, catalog, space) = match &mut this.bind_mut().simulation {
            Some(Simulation { world, space, .. }) => {
                (world.drain_events().collect::<Vec<_>>(), world.catalog().clone(), *space)
            }
            None => return,
        };
        if events.iter().any(|event| matches!(event, Event::Reset { .. })) {
            Self::release_nodes(this.clone(), true);
        }
        let writer = records::Writer::new(&catalog, space);
        let is_heard = this.is_instance_valid() && !this.get_signal_connection_list("happened").is_empty();
        for event in &events {
            if !this.is_instance_valid() {
                return;
            }
            match *event {
                Event::Made { unit, archetype, .. } | Event::Reset { unit, archetype, .. } => {
                    Self::add_scene(this.clone(), unit, writer.name(archetype))
                }
                Event::Fault { fault, location: Some(ref location), .. } => {
                    show_warning(format_args!("{location}: fault: {fault}"))
                }
                _ => {}
            }
            if let Some((signal, unit)) = signal_of(event) {
                let node =
                    this.bind().nodes.get(unit).filter(|node| !node.get_signal_connection_list(signal).is_empty());
                node.into_iter().for_each(|mut node| _ = node.emit_signal(signal, &[writer.event(event).entry()]));
            }
            if is_heard && this.is_instance_valid() {
                this.emit_signal("happened", &[writer.event(event).entry()]);
            }
        }
        if this.is_instance_valid() {
            Self::release_nodes(this, false);
        }
    }

    /// Adds the scene for a unit that has no node, if its archetype has one.
    fn add_scene(mut this: Gd<Self>, unit: Unit, archetype: StringName) {
        let scene = {
            let world = this.bind();
            let lacks_node =
                world.nodes.get(unit).is_none() && world.simulation.as_ref().is_some_and(|it| it.world.contains(unit));
            world.unit_scenes.get(&archetype.to_variant()).filter(|_| lacks_node)
        };
        let made = scene
            .map(|scene| nodes::instantiate(&scene, unit).with_context(|| format!("the unit scene for {archetype}")));
        if let Some(root) = or_show_error(made.transpose()) {
            this.add_child(&root);
            this.bind_mut().nodes.own_scene(unit, root);
        }
    }

    /// Tells the nodes whose units have gone, and frees the scenes that the world made for them.
    fn release_nodes(mut this: Gd<Self>, numbers_may_differ: bool) {
        let orphans = match &mut *this.bind_mut() {
            Self { simulation: Some(simulation), nodes, .. } => nodes.take_orphans(simulation, numbers_may_differ),
            _ => return,
        };
        for mut orphan in orphans {
            if orphan.node.is_instance_valid() {
                orphan.node.bind_mut().id = 0;
                orphan.node.emit_signal("despawned", &[]);
            }
            orphan.scene.into_iter().filter(Gd::is_instance_valid).for_each(|mut scene| scene.queue_free());
        }
    }
}
