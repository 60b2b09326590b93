//! This module checks a project's rules in the editor, and puts them into an exported game.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use godot::classes::{
    ConfigFile, DirAccess, EditorExportPlugin, EditorInterface, EditorPlugin, FileAccess, IEditorExportPlugin,
    IEditorPlugin,
};
use godot::prelude::*;
use ledger_engine::Archetype;

use crate::catalog::names;
use crate::loader::is_rules_file;
use crate::rules::Rules;

thread_local! {
    /// These are the archetypes of all the project's catalogs, for a unit whose scene has no world.
    pub static PROJECT_ARCHETYPES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// This checks the rules whenever the editor sees that files have changed.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct LedgerEditorPlugin {
    /// This holds each `.ledger` file by its path, and whether its problems have been shown.
    files: BTreeMap<String, (Rules, bool)>,
    exporter: Option<Gd<LedgerExportPlugin>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for LedgerEditorPlugin {
    fn enter_tree(&mut self) {
        let exporter = LedgerExportPlugin::new_gd();
        self.base_mut().add_export_plugin(&exporter);
        self.exporter = Some(exporter);
        if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
            // It is connected by name, since a typed connection makes godot-rust print a warning when the editor closes.
            files.connect("filesystem_changed", &self.base().callable("check_project"));
        }
        self.check_project();
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}

#[godot_api]
impl LedgerEditorPlugin {
    #[func]
    fn check_project(&mut self) {
        let mut known = std::mem::take(&mut self.files);
        for path in rules_files("res://") {
            let unchanged = known.remove(&path).filter(|(rules, _)| !rules.is_stale());
            self.files.insert(path.clone(), unchanged.unwrap_or_else(|| (Rules::compile(&path), false)));
        }
        let named: BTreeSet<String> =
            self.files.values().flat_map(|(rules, _)| rules.files().skip(1)).map(|(path, _)| path.to_owned()).collect();
        named.iter().filter(|path| !is_rules_file(path)).for_each(|sheet| keep_as_it_is(sheet));

        let mut archetypes = BTreeSet::new();
        // An included file is checked as a part of its catalog, since alone it lacks the other parts' names.
        for (_, (rules, is_shown)) in self.files.iter_mut().filter(|(path, _)| !named.contains(*path)) {
            if !std::mem::replace(is_shown, true) {
                rules.show_problems();
            }
            archetypes.extend(rules.compiled.iter().flat_map(names::<Archetype>).map(str::to_owned));
        }
        PROJECT_ARCHETYPES.set(archetypes.into_iter().collect());
    }
}

/// Lists the `.ledger` files under a folder, apart from those that the editor leaves out.
fn rules_files(folder: &str) -> Vec<String> {
    if FileAccess::file_exists(&format!("{folder}.gdignore")) {
        return Vec::new();
    }
    let visible = |names: PackedStringArray| names.to_vec().into_iter().filter(|name| !name.begins_with("."));
    let here = visible(DirAccess::get_files_at(folder))
        .map(|name| format!("{folder}{name}"))
        .filter(|path| is_rules_file(path));
    here.chain(visible(DirAccess::get_directories_at(folder)).flat_map(|name| rules_files(&format!("{folder}{name}/"))))
        .collect()
}

/// Sets a sheet to be imported as "Keep File". Godot would otherwise read every `.csv` as a table of translations.
fn keep_as_it_is(sheet: &str) {
    let (mut settings, path) = (ConfigFile::new_gd(), format!("{sheet}.import"));
    if FileAccess::file_exists(&path) {
        settings.load(&path);
    }
    let importer = settings.get_value_ex("remap", "importer").default(&"csv_translation".to_variant()).done();
    if importer.to_string() == "csv_translation" {
        settings.clear();
        settings.set_value("remap", "importer", &"keep".to_variant());
        settings.save(&path);
    }
}

/// This adds all that an exported `.ledger` file reads, whichever resources the export has selected.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorExportPlugin)]
struct LedgerExportPlugin {
    exported: BTreeSet<String>,
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for LedgerExportPlugin {
    fn get_name(&self) -> GString {
        "Ledger".into()
    }

    // Godot calls these three only for a plugin that asks to customize, which this does not.
    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }

    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        self.exported.clear();
    }

    fn export_file(&mut self, path: GString, _type: GString, _features: PackedStringArray) {
        let path = path.to_string();
        if !self.exported.insert(path.clone()) {
            self.base_mut().skip();
        } else if is_rules_file(&path) {
            for (named, bytes) in Rules::compile(&path).files() {
                if self.exported.insert(named.to_owned()) {
                    self.base_mut().add_file(named, &bytes.into(), false);
                }
            }
        }
    }
}
