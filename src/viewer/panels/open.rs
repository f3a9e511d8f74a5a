//! Choosing a file to open. It is drawn with egui, so it needs nothing of the desktop.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::super::app::App;
use super::super::keys::Action;
use super::super::source::Source;
use super::heading;

const SCENE_EXTENSIONS: [&str; 6] = [".toml", ".tumble", ".gltf", ".glb", ".obj", ".stl"];
/// In points.
const ROW_HEIGHT: f32 = 18.0;

pub struct FileChooser {
    folder: PathBuf,
    /// Folders and then scenes, each by name. Or why the folder cannot be listed.
    entries: Result<Vec<Entry>, String>,
    typed: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    is_file: bool,
    lower_case_name: String,
    path: PathBuf,
}

impl FileChooser {
    pub fn new(folder: &Path) -> Self {
        let folder = folder.canonicalize().unwrap_or(folder.into());
        let entries = list(&folder).map_err(|error| format!("This folder cannot be listed: {error}"));
        Self { folder, entries, typed: String::new() }
    }

    /// The entry that was clicked, or the path that was typed.
    fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        heading(ui, "Open a scene, a snapshot or a model");
        let mut chosen = None;
        ui.horizontal(|ui| {
            if ui.add_enabled(self.folder.parent().is_some(), egui::Button::new("Up")).clicked() {
                chosen = self.folder.parent().map(PathBuf::from);
            }
            ui.add(egui::Label::new(self.folder.to_string_lossy()).truncate());
        });
        let height = (ui.ctx().content_rect().height() - 190.0).clamp(40.0, 300.0);
        let area = egui::ScrollArea::vertical().id_salt(&self.folder).auto_shrink(false);
        let area = area.min_scrolled_height(height).max_height(height);
        match &self.entries {
            Ok(entries) if entries.is_empty() => drop(ui.weak("There is no scene, snapshot or model here.")),
            Ok(entries) => drop(area.show_rows(ui, ROW_HEIGHT, entries.len(), |ui, rows| {
                for entry in &entries[rows] {
                    let name = entry.path.file_name().unwrap_or_default().to_string_lossy();
                    let text =
                        format!("{}{}", name.replace(char::is_control, " "), if entry.is_file { "" } else { "/" });
                    if ui.add(egui::Button::selectable(false, text).truncate()).clicked() {
                        chosen = Some(entry.path.clone());
                    }
                }
            })),
            Err(problem) => drop(ui.colored_label(ui.visuals().warn_fg_color, problem)),
        }
        let field = egui::TextEdit::singleline(&mut self.typed).hint_text("Or type a path, and press Enter");
        let field = ui.add(field.desired_width(f32::INFINITY));
        if field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            // A file manager may put quotes around a path that it copies.
            chosen = Some(self.folder.join(self.typed.trim().trim_matches(['"', '\''])));
        }
        if !field.has_focus() {
            field.request_focus();
        }
        chosen
    }
}

fn list(folder: &Path) -> std::io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in folder.read_dir()? {
        let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
        let (is_file, lower_case_name) = (!path.is_dir(), name.to_string_lossy().to_lowercase());
        if !lower_case_name.starts_with('.')
            && (!is_file || SCENE_EXTENSIONS.iter().any(|end| lower_case_name.ends_with(end)))
        {
            entries.push(Entry { is_file, lower_case_name, path });
        }
    }
    entries.sort();
    Ok(entries)
}

/// The chooser, while it is open. A file that is dropped on the window counts as chosen.
pub fn show(context: &egui::Context, app: &mut App) {
    let mut chosen = context.input(|input| input.raw.dropped_files.first().map(|file| file.path().to_owned()));
    if let Some(chooser) = &mut app.chooser {
        let modal = egui::Modal::new(egui::Id::unique("open")).show(context, |ui| {
            ui.set_width(420.0);
            chosen = chooser.show(ui).or(chosen.take());
            ui.horizontal(|ui| {
                let cancelled = ui.button("Cancel").clicked();
                ui.weak("A file can also be dropped on the window.");
                cancelled
            })
            .inner
        });
        app.chooser.take_if(|_| modal.inner || modal.should_close());
    }
    match chosen {
        Some(folder) if folder.is_dir() => app.actions.push(Action::Choose(Some(folder))),
        Some(file) => {
            app.chooser = None;
            app.actions.push(Action::Open(Source::new(file, Default::default())));
        }
        None => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_lists_its_folders_and_then_its_scenes() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["b.TOML", "A.glb", "notes.txt", ".hidden.toml"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        std::fs::create_dir(folder.path().join("z")).unwrap();
        let entries = FileChooser::new(folder.path()).entries.unwrap();
        assert!(entries.iter().map(|entry| &entry.lower_case_name).eq(["z", "a.glb", "b.toml"]));
        assert!(FileChooser::new(&folder.path().join("gone")).entries.is_err());
    }
}
