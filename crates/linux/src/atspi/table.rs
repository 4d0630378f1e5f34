//! Tables whose cells hang directly beneath them: read by the page, and given the rows that they lack.

use std::ops::Range;

use futures_util::future::try_join_all;
use tactum_desktop::{Error, Reach, Result, TREE_LIMIT};
use tactum_scene::{Abilities, Grid, Handle, Node, Point, Rect, Role, States};

use super::link::{ACCESSIBLE, Link, TABLE, wire};
use super::objects::{MADE_UP, Setting};
use super::reader::Reader;
use super::walk::{Place, Visit};
use crate::toolkit::Toolkit;

/// Rows read at once while looking for the end of what is shown.
const PAGE: usize = 12;

impl Link {
    /// A cell's row and column.
    pub(super) async fn position(&self, table: &str, cell: &str) -> Result<Option<(usize, usize)>> {
        let index = self.call::<i32>(cell, ACCESSIBLE, "GetIndexInParent", &()).await?.unwrap_or(-1);
        let (row, column) = futures_util::try_join!(
            self.call::<i32>(table, TABLE, "GetRowAtIndex", &index),
            self.call::<i32>(table, TABLE, "GetColumnAtIndex", &index),
        )?;
        Ok(row.zip(column).and_then(|(row, column)| Some((row.try_into().ok()?, column.try_into().ok()?))))
    }

    pub(super) async fn cell_at(&self, table: &str, row: usize, column: usize) -> Result<Option<String>> {
        self.object(table, TABLE, "GetAccessibleAt", &(wire(row), wire(column))).await
    }
}

fn is_shown(visit: &Visit) -> bool {
    matches!(visit, Visit::Read(node) if !node.states.intersects(States::HIDDEN | States::OFFSCREEN))
}

impl Reader {
    pub(super) async fn read_grid(&self, table: &mut Node, path: &str, grid: Grid, place: Place) -> Result<()> {
        let view = table.bounds.filter(|_| !table.states.intersects(States::HIDDEN | States::OFFSCREEN));
        let (top, left) = self.first_shown_cell(path, view).await?;
        if grid.is_sheet() {
            return self.read_sheet(table, path, grid, (top, left)).await;
        }
        if !place.setting.in_dropdown {
            let header =
                |column| async move { self.link().object(path, TABLE, "GetColumnHeader", &wire(column)).await };
            let headers: Vec<_> = try_join_all((0..grid.columns).map(header)).await?.into_iter().flatten().collect();
            let visits = self.visit_all(table.handle, &headers, place).await?;
            self.attach(table, visits);
        }
        let setting = Setting { in_grid: true, ..place.setting };
        let place = Place { setting, clip: view.or(place.clip), keep_offscreen: true, ..place };

        let mut shown = Vec::new();
        while view.is_some() && top + shown.len() < grid.rows {
            let page = top + shown.len()..(top + shown.len() + PAGE).min(grid.rows);
            let rows =
                try_join_all(page.map(|row| self.read_row(table.handle, path, row, 0..grid.columns, place))).await?;
            let at_end = !rows.last().is_some_and(is_shown);
            shown.extend(rows);
            if at_end {
                break;
            }
        }
        let end = top + shown.len();
        if self.reach == Reach::Whole {
            let above = self.skim_rows(table.handle, path, 0..top, grid.columns, setting).await?;
            let below = self.skim_rows(table.handle, path, end..grid.rows, grid.columns, setting).await?;
            self.attach(table, above.into_iter().chain(shown).chain(below));
        } else {
            self.attach(table, shown);
            let is_closed = view.is_none() && setting.in_dropdown;
            *if is_closed { &mut table.unread.hidden } else { &mut table.unread.offscreen } +=
                grid.rows.saturating_sub(end - top);
        }
        let is_row = |handle: &Handle| self.peer.object(*handle).is_ok_and(|object| object.is_made_up());
        let rows: Vec<_> = table.children.iter().copied().filter(is_row).collect();
        self.peer.shuffled.lock().withhold(table, &rows);
        Ok(())
    }

    async fn first_shown_cell(&self, path: &str, view: Option<Rect>) -> Result<(usize, usize)> {
        let Some(view) = view else { return Ok((0, 0)) };
        // Headers, of unknown height, may lie at the top and at the left.
        for (dx, dy) in [(3, 2), (3, 16), (3, 30), (3, 44), (60, 30), (60, 44)] {
            if let Some(cell) =
                self.object_at(path, Point { x: view.x.saturating_add(dx), y: view.y.saturating_add(dy) }).await?
                && let Some(position) = self.link().position(path, &cell).await?
            {
                return Ok(position);
            }
        }
        Ok((0, 0))
    }

    async fn visit_cell(&self, table: Handle, path: &str, row: usize, column: usize, place: Place) -> Result<Visit> {
        match self.link().cell_at(path, row, column).await? {
            Some(cell) => self.visit(&cell, table, place).await,
            None => Ok(Visit::Dead),
        }
    }

    async fn read_row(
        &self,
        table: Handle,
        path: &str,
        row: usize,
        columns: Range<usize>,
        place: Place,
    ) -> Result<Visit> {
        let cells = try_join_all(columns.map(|column| self.visit_cell(table, path, row, column, place))).await?;
        if self.reach == Reach::Shown && !cells.iter().any(is_shown) {
            return Ok(Visit::Offscreen);
        }
        let cells =
            cells.into_iter().filter_map(|visit| if let Visit::Read(cell) = visit { Some(*cell) } else { None });
        Ok(self.row_of(table, cells.collect(), place.setting))
    }

    fn row_of(&self, table: Handle, mut cells: Vec<Node>, setting: Setting) -> Visit {
        let Some(first) = cells.first().and_then(|cell| self.peer.object(cell.handle).ok()) else { return Visit::Dead };
        let handle = self.place(&format!("{}{MADE_UP}row", first.path), table, setting);

        let mut row = Node::new(handle, if setting.in_dropdown { Role::Option } else { Role::Row }, "");
        self.peer.objects.lock().edit(handle, |object| object.role = row.role);
        row.bounds =
            cells.iter().filter_map(|cell| cell.bounds).filter(|bounds| !bounds.is_empty()).reduce(Rect::union);
        if cells.iter().all(|cell| cell.states.intersects(States::HIDDEN | States::OFFSCREEN)) {
            row.states = States::OFFSCREEN;
            // GTK3 gives a scrolled-away cell no box, just as it does a hidden one.
            cells.iter_mut().for_each(|cell| cell.states -= States::HIDDEN);
        }
        // What is true of a whole row is said once, by the row.
        let of_row = States::SELECTED | States::FOCUSED | States::EXPANDED | States::COLLAPSED;
        for cell in &mut cells {
            row.states |= cell.states & of_row;
            row.abilities |= cell.abilities & (Abilities::SELECT | Abilities::EXPAND);
            (cell.states, cell.abilities) =
                (cell.states - of_row, cell.abilities - Abilities::SELECT - Abilities::EXPAND);
        }
        self.attach(&mut row, cells.into_iter().map(|cell| Visit::Read(Box::new(cell))));
        Visit::Read(Box::new(row))
    }

    /// Scrolled-away rows with nothing but their text, which is all that a search needs.
    async fn skim_rows(
        &self,
        table: Handle,
        path: &str,
        rows: Range<usize>,
        columns: usize,
        setting: Setting,
    ) -> Result<Vec<Visit>> {
        let skim_row = |row: usize| async move {
            let paths = try_join_all((0..columns).map(|column| self.link().cell_at(path, row, column))).await?;
            let cells = try_join_all(paths.iter().flatten().map(|cell| self.skim_cell(table, cell, setting))).await?;
            Ok::<_, Error>(self.row_of(table, cells, setting))
        };
        let mut skimmed = Vec::new();
        for start in rows.clone().step_by(PAGE * 8).take_while(|_| self.nodes.lock().len() < TREE_LIMIT) {
            skimmed.extend(try_join_all((start..rows.end.min(start + PAGE * 8)).map(skim_row)).await?);
        }
        skimmed.resize_with(rows.len(), || Visit::Offscreen);
        Ok(skimmed)
    }

    async fn skim_cell(&self, table: Handle, path: &str, setting: Setting) -> Result<Node> {
        let basics = self.properties(path).await?;
        let mut name = basics.name;
        if name.is_empty() && basics.child_count > 0 {
            let parts = self.link().children(path).await?;
            name = try_join_all(parts.iter().map(|part| self.link().name(part))).await?.join(" ");
        }
        let cell = Node::new(self.place(path, table, setting), Role::Cell, name);
        Ok(Node { states: States::OFFSCREEN, abilities: Abilities::SELECT, ..cell })
    }

    pub async fn read_cells(&self, table: Handle, rows: Range<usize>, columns: Range<usize>) -> Result<Vec<Vec<Node>>> {
        let object = self.peer.object(table)?;
        let place = Place { setting: Setting { in_grid: true, ..object.setting }, ..Place::default() };
        let read_cell = |row, column| {
            let path = &object.path;
            async move {
                if self.peer.toolkit == Toolkit::LibreOffice {
                    return self.sheet_cell(table, path, row, column).await;
                }
                let Visit::Read(mut cell) = self.visit_cell(table, path, row, column, place).await? else {
                    return Ok(None);
                };
                let parts = std::mem::take(&mut cell.children);
                if cell.name.is_empty() {
                    let nodes = self.nodes.lock();
                    cell.name = nodes
                        .iter()
                        .rev()
                        .filter(|node| parts.contains(&node.handle))
                        .take(parts.len())
                        .map(|node| node.name.as_str())
                        .collect();
                }
                cell.states -= States::HIDDEN;
                Ok::<_, Error>(Some(*cell))
            }
        };
        let rows =
            try_join_all(rows.map(|row| try_join_all(columns.clone().map(move |column| read_cell(row, column)))))
                .await?;
        Ok(rows.into_iter().map(|cells| cells.into_iter().flatten().collect()).collect())
    }
}
