//! Spreadsheets. Only what is in view is read, and of that only the cells that hold something or are selected.

use futures_util::future::try_join_all;
use tactum_desktop::{Error, Result};
use tactum_scene::{Grid, Handle, Node, Role, States};

use super::link::SELECTION;
use super::objects::{MADE_UP, Object, Setting};
use super::peer::Peer;
use super::reader::Reader;
use super::walk::Visit;

/// Rows or columns measured at once while looking for the end of what is in view.
const PAGE: usize = 16;

/// The app makes a new object each time that a cell is asked for, so a cell's handle stands for its address.
fn address_of(object: &Object) -> Option<(usize, usize)> {
    let (row, column) = object.path.split_once(MADE_UP)?.1.split_once(',')?;
    Some((row.parse().ok()?, column.parse().ok()?))
}

impl Peer {
    /// The path at which the app knows this object now.
    pub(super) async fn locate(&self, object: &Object) -> Result<String> {
        match address_of(object) {
            Some((row, column)) => self.link.cell_at(object.real_path(), row, column).await?.ok_or(Error::Gone),
            None => Ok(object.real_path().to_owned()),
        }
    }
}

impl Object {
    pub(super) fn is_sheet_cell(&self) -> bool {
        address_of(self).is_some()
    }
}

impl Reader {
    pub(super) async fn read_sheet(
        &self,
        sheet: &mut Node,
        path: &str,
        grid: Grid,
        (top, left): (usize, usize),
    ) -> Result<()> {
        let (bottom, right) = futures_util::try_join!(
            self.end_of_view(sheet, path, top..grid.rows, |row| (row, left)),
            self.end_of_view(sheet, path, left..grid.columns, |column| (top, column)),
        )?;
        let selected = match self.link().object(path, SELECTION, "GetSelectedChild", &0).await? {
            Some(cell) => self.link().position(path, &cell).await?,
            None => None,
        };
        // The first cell stands in for a cursor that is not told, so that even an empty sheet shows what a cell is called.
        let selected = selected.or(Some((top, left)));
        let handle = sheet.handle;
        let read_if_filled = |row: usize, column: usize| async move {
            let Some(cell) = self.link().cell_at(path, row, column).await? else { return Ok(Visit::Dead) };
            if selected != Some((row, column)) && self.link().text_length(&cell).await?.unwrap_or(0) == 0 {
                return Ok(Visit::Dead);
            }
            Ok::<_, Error>(
                self.sheet_cell(handle, path, row, column)
                    .await?
                    .map_or(Visit::Dead, |cell| Visit::Read(Box::new(cell))),
            )
        };
        let cells = (top..bottom).flat_map(|row| (left..right).map(move |column| read_if_filled(row, column)));
        let cells = try_join_all(cells).await?;
        self.attach(sheet, cells);
        sheet.unread.offscreen = grid.rows - (bottom - top);
        Ok(())
    }

    /// The first of `lines`, which are rows or columns, that lies out of view.
    async fn end_of_view(
        &self,
        sheet: &Node,
        path: &str,
        lines: std::ops::Range<usize>,
        cell_of: impl Fn(usize) -> (usize, usize),
    ) -> Result<usize> {
        let Some(view) = sheet.bounds else { return Ok(lines.start) };
        let lies_beyond = |(row, column)| async move {
            let Some(cell) = self.link().cell_at(path, row, column).await? else { return Ok(true) };
            Ok::<_, Error>(self.bounds(&cell).await?.is_none_or(|bounds| bounds.intersection(view).is_none()))
        };
        // No screen shows more than this, unless most of them are hidden.
        for start in lines.clone().step_by(PAGE).take(16) {
            let beyond =
                try_join_all((start..lines.end.min(start + PAGE)).map(|line| lies_beyond(cell_of(line)))).await?;
            if let Some(offset) = beyond.iter().position(|beyond| *beyond) {
                return Ok(start + offset);
            }
        }
        Ok(lines.end.min(lines.start + PAGE * 16))
    }

    pub(super) async fn sheet_cell(
        &self,
        sheet: Handle,
        path: &str,
        row: usize,
        column: usize,
    ) -> Result<Option<Node>> {
        let handle = self.place(
            &format!("{path}{MADE_UP}{row},{column}"),
            sheet,
            Setting { in_grid: true, ..Setting::default() },
        );
        let object = self.peer.object(handle)?;
        self.read_alone(handle, &object).await
    }

    /// A cell out of view is not hidden, whatever its states say.
    pub(super) fn dress_sheet_cell(cell: &mut Node) {
        if cell.states.contains(States::HIDDEN) {
            cell.states = (cell.states - States::HIDDEN) | States::OFFSCREEN;
        }
        cell.role = Role::Cell;
        cell.value.get_or_insert_default();
    }
}
