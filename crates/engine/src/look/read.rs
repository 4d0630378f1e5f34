//! `read`: content, whole and in reading order.

use tactum_scene::{Purpose, Rect, Scene, States, outline, prose, text};

use crate::call::Call;
use crate::reply::{Outcome, Reply};
use crate::request::{Format, Read};
use crate::resolve::{Found, Whereabouts};
use crate::sight::blind_spots;
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};

/// The most characters in one reply, which keeps it within what MCP clients take.
pub(super) const PAGE: usize = 36_000;

/// In a browser, the window's content is its page.
fn main_content(scene: &Scene) -> usize {
    let pages = scene.indices().filter(|at| scene[*at].is_page());
    let largest = pages.filter_map(|at| Some((scene[at].visible?.area(), std::cmp::Reverse(at)))).max();
    largest.map_or(Scene::ROOT, |(_, at)| at.0)
}

/// Each line is quoted, so that none can pass for one of ours.
fn add_quoted(reply: &mut Reply, content: &str) {
    content.split('\n').for_each(|line| reply.add_line(text::quote(line)));
}

impl Call<'_> {
    pub fn read(&self, read: &Read) -> Result<Reply> {
        let at = Whereabouts::looking(read.window.as_deref());
        let Found { view, index } = match &read.target {
            Some(_) if read.region.is_some() => return Err(Stop::invalid("give `target` or `region`, not both")),
            Some(target) => self.sheet_cell(target, at)?.map_or_else(|| self.resolve(target, Purpose::Read, at), Ok)?,
            None => self.place(at).map(|view| Found { index: main_content(&view.scene), view })?,
        };
        self.turn_to(&view.window);
        let has_more = view.scene.subtree(index).any(|at| view.scene[at].node.unread.offscreen > 0);
        let (view, index) = match view.scene[index].node.grid {
            None if has_more && read.region.is_none() && read.format != Some(Format::Table) => {
                self.whole_view_of(&view, index)?
            }
            _ => (view, index),
        };
        let mut reply = Reply { partial: Some(false), window: Some(view.window.view()), ..Reply::default() };
        let offset = read.offset.unwrap_or(0);
        let format = read.format.unwrap_or_default();
        let (view, index) = if format == Format::Text {
            self.with_blind_spots_read(view, index, read.region.map(Rect::from), &mut reply)
        } else {
            (view, index)
        };
        match (format, read.region) {
            (Format::Text, Some(region)) => self.probe(&view, region.into(), offset, &mut reply),
            (Format::Text, None) if view.scene[index].node.grid.is_none() => {
                self.read_text(&view, index, offset, &mut reply)
            }
            (Format::Table | Format::Text, _) => self.read_table(&view, index, offset, &mut reply)?,
            (Format::Choices, _) => self.read_choices(&view, index, &mut reply)?,
            (format, region) => {
                let hidden = || {
                    Stop::new(
                        Outcome::Blocked,
                        format!("{} is not in view; `scroll` to it first", view.scene[index].describe()),
                    )
                };
                let area = region.map(Rect::from).or(view.scene[index].visible).ok_or_else(hidden)?;
                self.read_pixels(&view, area, format, &mut reply)?;
                return Ok(reply);
            }
        }
        self.presenter(&view).caveats(index, &mut reply);
        Ok(reply)
    }

    fn with_blind_spots_read(
        &self,
        view: View,
        index: usize,
        region: Option<Rect>,
        reply: &mut Reply,
    ) -> (View, usize) {
        let is_wanted = |spot: &usize| {
            view.scene.subtree(index).contains(spot)
                && region
                    .zip(view.scene[*spot].visible)
                    .is_none_or(|(region, spot)| region.intersection(spot).is_some())
        };
        if !blind_spots(&view.scene).iter().any(is_wanted) {
            return (view, index);
        }
        match self.try_seeing(&view) {
            Ok(Some(seeing)) => {
                let index = seeing.scene.index_of(view.handle(index)).unwrap_or(Scene::ROOT);
                (seeing, index)
            }
            Ok(None) => (view, index),
            Err(stop) => {
                let message = format!("its blind spots could not be read: {}", stop.message);
                reply.add_line(format!("… {message}"));
                (reply.partial, reply.message) = (Some(true), Some(message));
                (view, index)
            }
        }
    }

    /// What is in a region, and whether it has changed since this client last read it.
    fn probe(&self, view: &View, region: Rect, offset: usize, reply: &mut Reply) {
        let scene = &view.scene;
        let lies_inside = |at: &usize| scene[*at].visible.is_some_and(|visible| region.contains(visible.center()));
        let is_leaf = |at: &usize| {
            outline::is_worth_listing(scene, *at)
                && (scene[*at].role.is_control() || scene[*at].role.is_text() || scene[*at].role.is_row())
        };
        let inside: Vec<_> = scene.descendants(Scene::ROOT).filter(lies_inside).filter(is_leaf).collect();
        let pieces =
            inside.iter().flat_map(|at| [Some(scene[*at].label.as_str()), scene[*at].value.as_deref()]).flatten();
        add_page(reply, &pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("\n"), offset);
        let presenter = self.presenter(view);
        reply.elements = Some(inside.iter().map(|at| presenter.element(*at)).collect());
        let controls: Vec<_> = inside.into_iter().filter(|at| !scene.affordances(*at).is_empty()).collect();
        presenter.flat_list(&controls, reply);
        if let Some(changed) = self.has_region_changed(view, region) {
            reply.add_line(if changed { "changed since you last read it" } else { "unchanged since you last read it" });
            reply.add_detail("changed", changed);
        }
    }

    pub(super) fn whole_view_of(&self, view: &View, index: usize) -> Result<(View, usize)> {
        let whole = self.view(&view.window, Need::WHOLE)?;
        let index = whole.scene.successor(&view.scene, index).ok_or(tactum_desktop::Error::Gone)?;
        Ok((whole, index))
    }

    fn read_text(&self, view: &View, index: usize, offset: usize, reply: &mut Reply) {
        let scene = &view.scene;
        let mut is_cut = false;
        let content = prose::read(scene, index, &mut |at| {
            self.desktop().read_text(view.window.id, view.handle(at)).inspect_err(|_| is_cut = true).ok()
        });
        add_page(reply, &content, offset);
        if scene[index].states.contains(States::SECRET) {
            reply.add_line("… a password field's text is never read");
        }
        if is_cut {
            reply.add_line("… the app stopped answering, so a long text is cut short");
            reply.partial = Some(true);
        }
        self.tell_of_unread(view, index, reply);
    }
}

fn add_page(reply: &mut Reply, content: &str, offset: usize) {
    let page: String = content.chars().skip(offset).take(PAGE).collect();
    add_quoted(reply, &page);
    let left = content.chars().count().saturating_sub(offset.saturating_add(PAGE));
    if left > 0 {
        reply.add_line(format!("… {left} more characters: read offset={}", offset + PAGE));
        reply.add_detail("next_offset", offset + PAGE);
        reply.partial = Some(true);
    }
    reply.text = Some(page);
}
