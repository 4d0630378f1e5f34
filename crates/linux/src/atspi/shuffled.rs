//! GTK3 tables whose rows may have moved.
//!
//! GTK3 keeps each cell's text from when that cell was first asked for, and leaves it in place when the rows are sorted
//! anew. Until the app has touched every row again, the row that reads "b.txt" may be another file's, so such a table is
//! not read. The move itself is often not announced, and has to be inferred.

use std::collections::{HashMap, HashSet};

use tactum_scene::{Handle, Node, Role};

use super::objects::Objects;
use super::peer::Peer;
use crate::toolkit::Toolkit;

pub(crate) const ADVICE: &str =
    "These rows were sorted anew, and GTK still reports their old text. Reload the list, or read it by its pixels";

struct Doubt {
    /// The rows that were read before the move. Those that the app makes later are right.
    rows: HashSet<Handle>,
    rows_touched: usize,
    is_reloading: bool,
}

#[derive(Default)]
pub(super) struct Shuffled(HashMap<Handle, Doubt>);

impl Shuffled {
    fn doubt(&mut self, table: Handle, objects: &Objects) {
        // A reload changes the very texts whose change is otherwise a sign of a move.
        if !self.0.get(&table).is_some_and(|doubt| doubt.is_reloading) {
            self.0.insert(
                table,
                Doubt { rows: objects.children_of(table).collect(), rows_touched: 0, is_reloading: false },
            );
        }
    }

    /// Turns the table into a blind spot if any of `rows`, which were just read from it, may be wrong.
    pub fn withhold(&mut self, table: &mut Node, rows: &[Handle]) {
        let row_count = table.grid.map_or(0, |grid| grid.rows);
        self.0.retain(|handle, doubt| {
            *handle != table.handle
                || (doubt.rows_touched < row_count && rows.iter().any(|row| doubt.rows.contains(row)))
        });
        if self.0.contains_key(&table.handle) {
            *table = Node {
                bounds: table.bounds,
                states: table.states,
                help: ADVICE.into(),
                ..Node::new(table.handle, Role::Canvas, "Rows")
            };
        }
    }
}

impl Peer {
    pub(super) fn note_signal_about_rows(&self, path: &str, member: &str) {
        let objects = self.objects.lock();
        let Some(handle) = objects.find(path).filter(|_| self.toolkit == Toolkit::Gtk3) else { return };
        let Some(object) = objects.get(handle) else { return };
        // A sort moves the arrow in a header, and a renamed row may move. Where a doubt is cheap to end, that is enough.
        let is_a_hint = self.is_file_manager
            && ((member == "BoundsChanged" && object.role == Role::ColumnHeader)
                || (member == "TextChanged" && object.setting.in_grid));
        match member {
            "VisibleDataChanged" => {
                _ = self.shuffled.lock().0.entry(handle).and_modify(|doubt| doubt.rows_touched += 1)
            }
            "RowReordered" => self.doubt_table_around(handle, &objects),
            _ if is_a_hint => self.doubt_table_around(handle, &objects),
            _ => {}
        }
    }

    pub(super) fn note_press(&self, handle: Handle) {
        let objects = self.objects.lock();
        if self.toolkit == Toolkit::Gtk3 && objects.get(handle).is_some_and(|object| object.role == Role::ColumnHeader)
        {
            self.doubt_table_around(handle, &objects);
        }
    }

    /// Whatever happens next will go unheard.
    pub(super) fn note_unwatched(&self) {
        let objects = self.objects.lock();
        let headers: Vec<_> = objects.with_role(Role::ColumnHeader).filter(|_| self.is_file_manager).collect();
        headers.into_iter().for_each(|header| self.doubt_table_around(header, &objects));
    }

    /// Only a table with headers can be sorted by the person.
    fn doubt_table_around(&self, handle: Handle, objects: &Objects) {
        let has_headers = |table: &Handle| {
            objects
                .children_of(*table)
                .any(|child| objects.get(child).is_some_and(|object| object.role == Role::ColumnHeader))
        };
        let mut shuffled = self.shuffled.lock();
        if let Some(table) = objects
            .holder(handle, |role| matches!(role, Role::Table | Role::Tree | Role::Canvas))
            .filter(|table| shuffled.0.contains_key(table) || has_headers(table))
        {
            shuffled.doubt(table, objects);
        }
    }

    pub fn set_reloading(&self, is_reloading: bool) {
        self.shuffled.lock().0.values_mut().for_each(|doubt| doubt.is_reloading = is_reloading);
    }
}
