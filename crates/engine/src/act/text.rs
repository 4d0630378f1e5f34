//! `type`, and the text half of `set`.

use tactum_desktop::{Act, Input};
use tactum_risk::{Rating, Step};
use tactum_scene::{Abilities, Affordances, Chord, Element, Key, Modifiers, NamedKey, Node, Role, Scene, States, text};

use crate::call::Call;
use crate::reply::Outcome;
use crate::request::{Common, Press, Request, Type};
use crate::resolve::Whereabouts;
use crate::step::{Hands, Plan, Planned, Proof, Sight};
use crate::stop::{Result, Stop};
use crate::watch::View;

/// How much of a text a person is shown when asked about it.
const SHOWN_TO_APPROVER: usize = 2_000;
/// In points, with the usual padding.
const TWO_LINES: i32 = 44;
const UNREADABLE: &str = "the field's text cannot be read";

pub(super) fn with_plain_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub(super) fn quote_unless_secret(text: &str, is_secret: bool) -> String {
    match text.chars().count() {
        _ if is_secret => "a hidden text".into(),
        length if length > SHOWN_TO_APPROVER => {
            format!("{} ({length} characters)", text::quote(&text::shorten(text, SHOWN_TO_APPROVER)))
        }
        _ => text::quote(text),
    }
}

/// The one place where text could go, for a window that does not say where its focus is.
fn sole_field(scene: &Scene) -> Option<usize> {
    let mut fields = scene.subtree(scene.modal().unwrap_or(Scene::ROOT)).filter(|at| {
        scene[*at].is_shown()
            && !scene[*at].states.contains(States::DISABLED)
            && scene.affordances(*at).contains(Affordances::TYPE)
    });
    fields.next().filter(|_| fields.next().is_none())
}

/// Return and Tab as steps of their own.
fn split_at_keys(typing: &Type, text: &str) -> Vec<Request> {
    let mut parts = Vec::new();
    let common =
        Common { window: typing.common.window.clone(), reason: typing.common.reason.clone(), ..Common::default() };
    for piece in text.split_inclusive(['\n', '\t']) {
        let words = piece.trim_end_matches(['\n', '\t']);
        if !words.is_empty() {
            parts.push(Request::Type(Type {
                text: words.into(),
                target: typing.target.clone().filter(|_| parts.is_empty()),
                common: common.clone(),
            }));
        }
        if words.len() < piece.len() {
            let keys = if piece.ends_with('\n') { "return" } else { "tab" }.into();
            parts.push(Request::Press(Press {
                keys,
                target: typing.target.clone().filter(|_| parts.len() <= usize::from(!words.is_empty())),
                repeat: None,
                common: common.clone(),
            }));
        }
    }
    parts
}

fn holds_instead(element: &Element) -> Sight {
    Sight::NotSeen(match &element.value {
        Some(value) => format!("{} holds {}", element.describe(), text::quote(&text::shorten(value, 200))),
        None => format!("{} did not take it", element.describe()),
    })
}

/// Whether the element holds `wanted`, as far as its shortened value can tell.
pub(super) fn holds_text(element: &Element, wanted: &str) -> Sight {
    let length = wanted.chars().count();
    // Some toolkits count UTF-16 units.
    let is_as_long = [length, wanted.encode_utf16().count()].contains(&element.node.text_length);
    let unify = |text: &str| text.replace(['\u{2028}', '\u{2029}'], "\n").replace('\u{a0}', " ");
    match &element.value {
        None if element.states.contains(States::SECRET) && is_as_long => Sight::Seen,
        None if !element.states.contains(States::SECRET) => Sight::Unknowable(UNREADABLE.into()),
        // Its length may be withheld too, or be yet to come.
        None if element.node.text_length == 0 => Sight::Altered(UNREADABLE.into()),
        Some(value) if element.node.value_is_cut() && is_as_long && unify(wanted).starts_with(&unify(value)) => {
            Sight::Seen
        }
        Some(value) if !element.node.value_is_cut() && unify(value) == unify(wanted) => Sight::Seen,
        _ => holds_instead(element),
    }
}

fn proof_of_typing(view: &View, index: usize, typed: String) -> Proof {
    let before = view.scene[index].node.clone();
    let replaced = before.selection.clone().unwrap_or(before.text_length..before.text_length);
    let is_whole = !before.value_is_cut() && before.text_length + typed.len() <= Node::VALUE_LIMIT;
    Proof::element(view, index, move |element| {
        let (old, now) = (before.value.as_deref().unwrap_or_default(), element.value.as_deref().unwrap_or_default());
        let grew_by_it = [typed.chars().count(), typed.encode_utf16().count()]
            .contains(&(element.node.text_length + replaced.len()).saturating_sub(before.text_length));
        let expected: String =
            old.chars().take(replaced.start).chain(typed.chars()).chain(old.chars().skip(replaced.end)).collect();
        if element.value.is_none() && element.node.text_length == 0 {
            holds_text(element, &typed)
        } else if element.value.is_none() || !is_whole {
            if grew_by_it { Sight::Seen } else { holds_instead(element) }
        } else if now == expected
            || now.matches(&typed).count() > old.matches(&typed).count()
            || (now != old && now.contains(&typed))
        {
            Sight::Seen
        } else if now == old {
            holds_instead(element)
        } else {
            Sight::Altered(format!(
                "{} now holds {}, which is not just what was typed",
                element.describe(),
                text::quote(&text::shorten(now, 200))
            ))
        }
    })
}

impl Call<'_> {
    pub(super) fn plan_typing(&self, typing: &Type, at: Whereabouts) -> Result<Planned<'_>> {
        let typed = with_plain_newlines(&typing.text);
        let (view, target) = self.keyboard_target(typing.target.as_deref(), Affordances::TYPE, at, sole_field)?;
        let scene = &view.scene;

        let element = target.map(|index| &scene[index]);
        let is_field = element.is_some_and(|e| {
            e.role.takes_text()
                || e.node.abilities.contains(Abilities::SET_TEXT)
                || (e.role == Role::Combobox && e.node.selection.is_some())
        });
        if let Some(element) = element.filter(|e| e.states.contains(States::READONLY) && typing.target.is_some()) {
            return Err(Stop::new(Outcome::Blocked, format!("{} is read-only", element.describe())));
        }
        if let Some(element) =
            element.filter(|e| !is_field && typing.target.is_some() && e.role.is_control() && !e.role.is_field())
        {
            return Err(Stop::invalid(format!("{} takes no text; use `click` or `set`", element.describe())));
        }
        let has_lines = element.is_some_and(|e| e.states.contains(States::MULTILINE));
        let inserts = element.is_some_and(|e| e.node.abilities.contains(Abilities::SET_TEXT) && e.role != Role::Cell);
        // A text view that is one line tall, such as a calculator's display, means something else by Return.
        let is_one_line_tall = inserts && element.and_then(|e| e.visible).is_some_and(|visible| visible.h < TWO_LINES);
        let keeps_keys = element.is_none_or(|e| matches!(e.role, Role::Terminal | Role::Canvas))
            || (has_lines && !is_one_line_tall && (inserts || !typed.contains('\t')));
        if typed.contains(['\n', '\t']) && !keeps_keys {
            return Ok(Planned::Parts(split_at_keys(typing, &typed)));
        }
        if !has_lines {
            self.check_path(&typed)?;
        }
        let mut rating = self.rate(&view, Step::Type { target, text: &typed });
        if !is_field {
            rating = typed
                .chars()
                .collect::<std::collections::BTreeSet<_>>()
                .into_iter()
                .map(|c| self.rate_stray_key(&view, target, &chord_of(c)))
                .fold(rating, Rating::max);
        }
        let is_secret = element.is_none_or(|e| e.states.contains(States::SECRET));
        let verb = format!(
            "type {}{}",
            quote_unless_secret(&typed, element.is_some() && is_secret),
            if target.is_some() { " into" } else { "" }
        );
        let planned = view.clone();
        let plan = Plan::new(&view, target, verb, rating, move |hands| {
            let Some(index) = target else {
                hands.send(&Input::Text(typed))?;
                return Ok(Proof::any_change());
            };
            if !(inserts && hands.try_act(planned.handle(index), Act::InsertText(typed.clone()))?) {
                hands.focus(&planned, index)?;
                hands.type_keys(&planned, index, &typed)?;
            }
            let is_readable =
                is_field && planned.scene[index].role != Role::Terminal && planned.scene[index].role != Role::Cell;
            Ok(if is_readable { proof_of_typing(&planned, index, typed) } else { Proof::any_change() })
        });
        Ok(Planned::Step(Plan { secret: is_secret, ..plan }))
    }
}

fn chord_of(character: char) -> Chord {
    match character {
        ' ' => Chord::plain(NamedKey::Space),
        '\n' => Chord::plain(NamedKey::Return),
        other => Chord { modifiers: Modifiers::empty(), key: Key::Char(other.to_ascii_lowercase()) },
    }
}

impl Hands<'_> {
    fn type_keys(&mut self, view: &View, index: usize, text: &str) -> Result<()> {
        let (handle, input) = (view.handle(index), Input::Text(text.to_owned()));
        let before = self.node(handle)?;
        // Keys are sent again only where that cannot do anything twice.
        if text.contains(['\n', '\t'])
            || before.value.is_none()
            || before.role == Role::Terminal
            || !before.role.takes_text()
        {
            return self.send(&input);
        }
        self.send_watching(&input, handle, |now| {
            (&now.value, now.text_length, &now.selection) != (&before.value, before.text_length, &before.selection)
        })
    }

    /// Replaces a field's text without ever pressing the Return that would submit it.
    pub(super) fn write_text(&mut self, view: &View, index: usize, value: &str) -> Result<Proof> {
        let (element, handle, wanted) = (&view.scene[index], view.handle(index), value.to_owned());
        let proof = Proof::element(view, index, move |element| holds_text(element, &wanted));
        // A password's length may match though its text does not, and a cut value may hide a difference.
        if element.value.is_some() && !element.node.value_is_cut() && matches!(holds_text(element, value), Sight::Seen)
        {
            return Ok(Proof::Needless);
        }
        let takes_writes = element.node.abilities.contains(Abilities::SET_TEXT) && !self.habits.echoes_writes;
        if takes_writes && self.try_act(handle, Act::SetText(value.into()))? {
            return Ok(proof);
        }
        if value.contains('\t') {
            return Err(Stop::invalid(format!(
                "{} is filled by keys, and a tab would move the focus out of it",
                element.describe()
            )));
        }
        self.focus(view, index)?;
        if element.node.text_length > 0 || element.value.as_ref().is_none_or(|value| !value.is_empty()) {
            self.send(&Input::Keys {
                chord: Chord { modifiers: self.call.desktop().primary_modifier(), key: Key::Char('a') },
                repeat: 1,
            })?;
            self.send(&Input::Keys { chord: Chord::plain(NamedKey::Backspace), repeat: 1 })?;
        }
        for (number, line) in value.split('\n').enumerate() {
            if number > 0 {
                self.send(&Input::Keys {
                    chord: Chord { modifiers: Modifiers::SHIFT, key: Key::Named(NamedKey::Return) },
                    repeat: 1,
                })?;
            }
            if !line.is_empty() {
                self.send(&Input::Text(line.into()))?;
            }
        }
        // An address bar completes what is typed, and leaves its addition selected.
        if element.value.is_some() && view.scene.enclosing(index, |role| role == Role::Document).is_none() {
            self.send(&Input::Keys { chord: Chord::plain(NamedKey::Delete), repeat: 1 })?;
        }
        Ok(proof)
    }
}
