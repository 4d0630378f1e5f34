//! Tables as rows and cells, and a spreadsheet's cells by their address.

use std::sync::Arc;

use tactum_scene::{Grid, Node, Role, Scene, States, Target, prose, text};

use super::read::PAGE;
use crate::call::Call;
use crate::reply::{Outcome, Reply};
use crate::resolve::{Found, Whereabouts};
use crate::stop::{Result, Stop};
use crate::watch::View;

/// A sheet has no end that can be asked for, so it is read in blocks until one is empty.
const BLOCK_ROWS: usize = 20;
const SHEET_COLUMNS: usize = 26;
const SHEET_ROWS_READ: usize = 400;

/// `B2` as row 1 and column 1.
fn position_of(address: &str) -> Option<(usize, usize)> {
    let (letters, digits) = address.split_at(address.find(|c: char| c.is_ascii_digit())?);
    let is_column = (1..=3).contains(&letters.len()) && letters.bytes().all(|letter| letter.is_ascii_alphabetic());
    let column = is_column.then(|| {
        letters.bytes().fold(0, |column, letter| column * 26 + usize::from(letter.to_ascii_uppercase() - b'A') + 1)
    })?;
    Some((digits.parse::<usize>().ok()?.checked_sub(1)?, column - 1))
}

fn cells_of(scene: &Scene, row: usize) -> Vec<String> {
    let cell_text = |cell: usize| match &scene[cell] {
        element if element.role.is_checkable() => element.states.contains(States::CHECKED).to_string(),
        element => element
            .value
            .clone()
            .or(Some(element.label.clone()).filter(|label| !label.is_empty()))
            .unwrap_or_else(|| text::tidy(&prose::read(scene, cell, &mut |_| None))),
    };
    let mut holder = row;
    // A list's row is often one box around its columns.
    while let [only] = scene.children(holder).collect::<Vec<_>>()[..]
        && matches!(scene[only].role, Role::Generic | Role::Group)
    {
        holder = only;
    }
    let cells: Vec<_> =
        scene.children(holder).filter(|at| !scene[*at].states.contains(States::HIDDEN)).map(cell_text).collect();
    if cells.is_empty() { vec![scene[row].label.clone()] } else { cells }
}

impl Call<'_> {
    /// A cell such as `cell "B200"` that is empty or out of view. The view that it comes in holds it, and no mirror does.
    pub fn sheet_cell(&self, target: &str, at: Whereabouts) -> Result<Option<Found>> {
        let Target::Selector(selector) = Target::parse(target)? else { return Ok(None) };
        let Some((row, column)) =
            selector.label.as_deref().filter(|_| selector.role == Some(Role::Cell)).and_then(position_of)
        else {
            return Ok(None);
        };
        let view = self.place(at)?;
        let scene = &view.scene;
        let holds_it = |at: &usize| {
            scene[*at].is_shown()
                && scene[*at].node.grid.is_some_and(|grid| grid.is_sheet() && row < grid.rows && column < grid.columns)
        };
        let is_in_view = scene
            .indices()
            .any(|at| scene[at].role == Role::Cell && position_of(&scene[at].label) == Some((row, column)));
        let Some(sheet) = scene.indices().find(holds_it).filter(|_| !is_in_view) else { return Ok(None) };
        let cells = self.desktop().read_cells(view.window.id, view.handle(sheet), row..row + 1, column..column + 1)?;
        let Some(cell) = cells.into_iter().flatten().next().map(Arc::new) else {
            return Ok(None);
        };
        let mut with_cell = Node::clone(&scene[sheet].node);
        with_cell.children.push(cell.handle);
        let added = [cell.clone(), Arc::new(with_cell)];
        let node_of = |handle| {
            added
                .iter()
                .find(|node| node.handle == handle)
                .cloned()
                .or_else(|| Some(scene[scene.index_of(handle)?].node.clone()))
        };
        let extended = Arc::new(Scene::build(scene[Scene::ROOT].node.clone(), node_of));
        Ok(extended
            .index_of(cell.handle)
            .map(|index| Found { index, view: View { scene: extended.clone(), ..view.clone() } }))
    }

    /// `offset` counts rows here.
    pub(super) fn read_table(&self, view: &View, index: usize, offset: usize, reply: &mut Reply) -> Result<()> {
        let scene = &view.scene;
        let is_table = |role| matches!(role, Role::Table | Role::Tree | Role::List | Role::Listbox);
        let largest = || {
            scene
                .subtree(index)
                .filter(|at| is_table(scene[*at].role) && !scene[*at].states.contains(States::HIDDEN))
                .max_by_key(|at| (scene[*at].role == Role::Table, scene[*at].node.bounds.map(|bounds| bounds.area())))
        };
        let table = scene.enclosing(index, is_table).or_else(largest).ok_or_else(|| {
            Stop::new(Outcome::NotFound, "there is no table or list here; `find table` locates one out of view")
        })?;
        let (rows, has_more) = match scene[table].node.grid.filter(|grid| grid.is_sheet()) {
            Some(grid) => self.sheet_rows(view, table, grid, offset)?,
            None => {
                let (view, table) = self.deepen(view, table)?;
                let scene = &view.scene;
                let headers: Vec<_> = scene
                    .children(table)
                    .filter(|at| scene[*at].role == Role::ColumnHeader)
                    .map(|at| scene[at].label.clone())
                    .collect();
                let is_own_row = |at: &usize| {
                    scene[*at].role.is_row()
                        && !scene[*at].states.contains(States::HIDDEN)
                        && scene.ancestors(*at).find(|above| is_table(scene[*above].role)) == Some(table)
                };
                let rows = scene.descendants(table).filter(is_own_row).map(|row| cells_of(scene, row));
                (
                    Some(headers).filter(|headers| !headers.is_empty()).into_iter().chain(rows).skip(offset).collect(),
                    scene[table].node.unread.offscreen > 0,
                )
            }
        };
        let mut room = PAGE;
        let fits = |row: &&Vec<String>| {
            let had_room = room > 0;
            room = room.saturating_sub(row.iter().map(|cell| cell.len() + 3).sum::<usize>() + 1);
            had_room
        };
        let page: Vec<_> = rows.iter().take_while(fits).collect();
        page.iter()
            .for_each(|row| reply.add_line(row.iter().map(|cell| text::quote(cell)).collect::<Vec<_>>().join(",")));
        if has_more || page.len() < rows.len() {
            reply.add_line(format!("… more rows: read as=table offset={}", offset + page.len()));
            reply.add_detail("next_offset", offset + page.len());
            reply.partial = Some(true);
        } else if page.is_empty() {
            reply.add_line("no rows");
        }
        reply.text = Some(page.iter().map(|row| row.join("\t")).collect::<Vec<_>>().join("\n"));
        reply.add_detail("rows", page);
        Ok(())
    }

    /// From A1 or `first` on, and whether the data may go on beyond what was read.
    fn sheet_rows(&self, view: &View, sheet: usize, grid: Grid, first: usize) -> Result<(Vec<Vec<String>>, bool)> {
        let mut rows: Vec<Vec<String>> = Vec::new();
        let is_blank = |row: &Vec<String>| row.iter().all(String::is_empty);
        let mut has_more = true;
        for start in (first..grid.rows.min(first + SHEET_ROWS_READ)).step_by(BLOCK_ROWS) {
            self.check_cancelled()?;
            let block = self.desktop().read_cells(
                view.window.id,
                view.handle(sheet),
                start..grid.rows.min(start + BLOCK_ROWS),
                0..SHEET_COLUMNS,
            )?;
            rows.extend(
                block.into_iter().map(|cells| cells.into_iter().map(|cell| cell.value.unwrap_or_default()).collect()),
            );
            has_more = !rows[start - first..].iter().all(is_blank);
            if !has_more {
                break;
            }
        }
        rows.truncate(if has_more {
            rows.len()
        } else {
            rows.iter().rposition(|row| !is_blank(row)).map_or(0, |last| last + 1)
        });
        let width = rows
            .iter()
            .filter_map(|row| row.iter().rposition(|cell| !cell.is_empty()))
            .max()
            .map_or(0, |last| last + 1);
        rows.iter_mut().for_each(|row| row.truncate(width));
        Ok((rows, has_more || width == SHEET_COLUMNS))
    }
}
