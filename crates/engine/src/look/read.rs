//! `read`: content, whole and in reading order.

use tactum_scene::{Purpose, Rect, Role, Scene, States, prose, text};

use crate::call::Call;
use crate::reply::Reply;
use crate::request::{Format, Read};
use crate::resolve::{Found, Whereabouts};
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};

/// The most characters in one reply, which keeps it within what MCP clients take.
pub(super) const PAGE: usize = 36_000;

/// In a browser, the window's content is its page.
fn main_content(scene: &Scene) -> usize {
    let pages = scene.indices().filter(|at| scene[*at].role == Role::Document && !scene[*at].node.url.is_empty());
    let largest = pages.filter_map(|at| Some((scene[at].visible?.area(), std::cmp::Reverse(at)))).max();
    largest.map_or(Scene::ROOT, |(_, at)| at.0)
}

/// Each line is quoted, so that none can pass for one of ours.
pub(super) fn add_quoted(reply: &mut Reply, content: &str) {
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
        match (read.format.unwrap_or_default(), read.region) {
            (Format::Text, Some(region)) => add_page(&mut reply, &text_in(&view.scene, region.into()), offset),
            (Format::Text, None) if view.scene[index].node.grid.is_none() => {
                self.read_text(&view, index, offset, &mut reply)
            }
            (Format::Table | Format::Text, _) => self.read_table(&view, index, offset, &mut reply)?,
            (Format::Choices, _) => self.read_choices(&view, index, &mut reply)?,
            (format, _) => {
                return Err(Stop::invalid(format!("as={} is not available", crate::reply::serialized_name(format))));
            }
        }
        self.presenter(&view).caveats(index, &mut reply);
        Ok(reply)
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

fn text_in(scene: &Scene, region: Rect) -> String {
    let lies_inside = |at: &usize| scene[*at].visible.is_some_and(|visible| region.contains(visible.center()));
    let is_leaf = |at: &usize| {
        tactum_scene::outline::is_worth_listing(scene, *at)
            && (scene[*at].role.is_control() || scene[*at].role.is_text() || scene[*at].role.is_row())
    };
    let pieces = scene
        .descendants(Scene::ROOT)
        .filter(lies_inside)
        .filter(is_leaf)
        .flat_map(|at| [Some(scene[at].label.as_str()), scene[at].value.as_deref()]);
    pieces.flatten().filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join("\n")
}
