//! The text of fields and documents.

use atspi_common::State;
use futures_util::future::{BoxFuture, try_join_all};
use futures_util::{FutureExt, try_join};
use tactum_desktop::{Result, TEXT_LIMIT};
use tactum_scene::text::EMBEDDED_OBJECT;
use tactum_scene::{Abilities, Handle, Node, Role, States};

use super::link::{ACCESSIBLE, Link, TEXT, wire};
use super::reader::Reader;
use super::roles::{self, NativeStates};

const EMBEDDING_LIMIT: usize = 12;

impl Link {
    /// In the toolkit's own units. `None` if it has no text.
    pub(super) async fn text_length(&self, path: &str) -> Result<Option<usize>> {
        self.count(path, TEXT, "CharacterCount").await
    }

    // The end is always spelt out: GTK4 returns nothing for -1.
    pub(super) async fn text_between(&self, path: &str, start: usize, end: usize) -> Result<String> {
        if start >= end {
            return Ok(String::new());
        }
        Ok(self.call(path, TEXT, "GetText", &(wire(start), wire(end))).await?.unwrap_or_default())
    }

    /// The selection, or else the caret, in the toolkit's own units.
    pub(super) async fn selection(&self, path: &str) -> Result<Option<(usize, usize)>> {
        let (selections, caret) =
            try_join!(self.call::<i32>(path, TEXT, "GetNSelections", &()), self.count(path, TEXT, "CaretOffset"))?;
        if selections.unwrap_or(0) > 0
            && let Some((a, b)) = self.call::<(i32, i32)>(path, TEXT, "GetSelection", &0).await?
            && let (Ok(start), Ok(end)) = (usize::try_from(a.min(b)), usize::try_from(a.max(b)))
            && start < end
        {
            return Ok(Some((start, end)));
        }
        Ok(caret.map(|caret| (caret, caret)))
    }
}

impl Reader {
    pub(super) async fn add_text(&self, node: &mut Node, path: &str, states: NativeStates) -> Result<()> {
        let link = self.link();
        let Some(length) = link.text_length(path).await? else { return Ok(()) };
        if node.role != Role::Terminal && self.peer.toolkit.edits_text() && states.has(State::Editable) {
            node.abilities |= Abilities::SET_TEXT;
        }
        node.text_length = length;
        if node.states.contains(States::SECRET) {
            return Ok(());
        }
        let selection = async { if length == 0 { Ok(Some((0, 0))) } else { link.selection(path).await } };
        // What is new in a terminal is at its end.
        let start = if node.role == Role::Terminal { length.saturating_sub(Node::VALUE_LIMIT) } else { 0 };
        let end = length.min(start + Node::VALUE_LIMIT * if self.peer.toolkit.counts_utf16() { 2 } else { 1 });
        let (text, selection) = try_join!(link.text_between(path, start, end), selection)?;
        let mut text = self.peer.toolkit.mend_text(text);
        let cut = text.char_indices().nth(Node::VALUE_LIMIT).map(|(at, _)| at);
        let is_whole = (start, end) == (0, length) && cut.is_none();
        text.truncate(cut.unwrap_or(text.len()));
        let to_characters = |offset: usize| match self.peer.toolkit.counts_utf16() && is_whole {
            true => char::decode_utf16(text.encode_utf16().take(offset)).count(),
            false => offset,
        };
        node.selection = selection.map(|(start, end)| to_characters(start)..to_characters(end));
        // Firefox gives the parts of a date no text, only a number.
        if text.is_empty() && node.role == Role::SpinButton && node.value.is_some() && !states.has(State::Editable) {
            return Ok(());
        }
        let text = self.with_embedded(path, text, 0).await?;
        if is_whole {
            node.text_length = text.chars().count();
        }
        node.value = Some(text);
        Ok(())
    }

    pub async fn read_text(&self, handle: Handle) -> Result<String> {
        let object = self.peer.object(handle)?;
        let path = &self.peer.locate(&object).await?;
        let role = self.link().call(path, ACCESSIBLE, "GetRole", &()).await?.map(roles::native);
        if role == Some(atspi_common::Role::PasswordText) {
            return Ok(String::new());
        }
        self.whole_text(path, 0).await
    }

    fn whole_text<'a>(&'a self, path: &'a str, depth: usize) -> BoxFuture<'a, Result<String>> {
        async move {
            let Some(length) = self.link().text_length(path).await? else { return self.link().name(path).await };
            let text = self.link().text_between(path, 0, length.min(TEXT_LIMIT)).await?;
            self.with_embedded(path, self.peer.toolkit.mend_text(text), depth).await
        }
        .boxed()
    }

    /// A rich field's paragraphs and links stand in its text as one character each.
    async fn with_embedded(&self, path: &str, text: String, depth: usize) -> Result<String> {
        if !text.contains(EMBEDDED_OBJECT) || depth >= EMBEDDING_LIMIT {
            return Ok(text);
        }
        let inner_text = |index: usize| async move {
            let Some(link) = self.link().object(path, "org.a11y.atspi.Hypertext", "GetLink", &wire(index)).await?
            else {
                return Ok(None);
            };
            let Some(child) = self.link().object(&link, "org.a11y.atspi.Hyperlink", "GetObject", &0).await? else {
                return Ok(None);
            };
            let role = roles::native(self.basics(&child).await?.role);
            let is_block =
                !matches!(role, atspi_common::Role::Link | atspi_common::Role::Static | atspi_common::Role::Image);
            Ok::<_, tactum_desktop::Error>(Some((self.whole_text(&child, depth + 1).await?, is_block)))
        };
        let inner = try_join_all((0..text.matches(EMBEDDED_OBJECT).count()).map(inner_text)).await?;
        let mut whole = String::new();
        for (run, inner) in text.split(EMBEDDED_OBJECT).zip(inner.into_iter().chain([None])) {
            whole.push_str(run);
            if let Some((inner, is_block)) = inner {
                if is_block && !whole.is_empty() {
                    whole.push('\n');
                }
                // An empty paragraph holds a line break only to keep its height.
                whole.push_str(if is_block { inner.trim_end_matches('\n') } else { &inner });
            }
        }
        Ok(whole)
    }
}
