//! Rates key chords and typed text by where they land.

use tactum_scene::{Chord, Key, Modifiers, NamedKey, Role, States, text};

use crate::Context;
use crate::app::Kind;
use crate::open::{is_runnable_file, scheme_of};
use crate::rating::Rating;

const RETURN: Chord = Chord::plain(NamedKey::Return);
const COMMAND_KEYS: Modifiers = Modifiers::CTRL.union(Modifiers::CMD);

impl Context<'_> {
    pub fn rate_keys(self, focus: Option<usize>, fires: Option<usize>, chord: &Chord) -> Rating {
        if ends_the_session(chord) {
            return Rating::high(format!("{chord} ends or locks the session, or kills an app"));
        }
        let in_text = focus.is_some_and(|at| self.takes_text(at));
        if only_moves(chord) {
            return Rating::low();
        }
        if self.is_command_line(focus) {
            let fired = fires.map(|at| self.rate_activation(at)).unwrap_or_default();
            return if enters_a_command(chord) {
                Rating::high(format!("{chord} in a terminal runs a command"))
            } else {
                fired
            };
        }
        // A text field takes these keys before any menu does.
        let fires = fires.filter(|_| !(in_text && erases(chord) && !chord.modifiers.intersects(COMMAND_KEYS)));
        let fired =
            fires.map(|at| self.rate_activation(at).found_in(&format!("{chord} fires {}", self.scene[at].describe())));
        let direct = match focus {
            Some(field) if in_text => self.rate_keys_in_text(field, chord, fires.is_some()),
            _ => self.rate_keys_on_things(focus, chord, fires.is_some()),
        };
        fired.unwrap_or_default().max(direct)
    }

    pub fn rate_typing(self, focus: Option<usize>, typed: &str) -> Rating {
        if typed.is_empty() {
            return Rating::low();
        }
        if self.is_command_line(focus) && typed.contains(|c: char| c.is_control() && c != '\t') {
            return Rating::high("a typed line break in a terminal runs a command");
        }
        let before = focus.and_then(|at| self.scene[at].value.as_deref()).unwrap_or_default();
        let mut rating = self.rate_overtyping(focus);
        for address in [typed, &format!("{before}{typed}")] {
            rating = rating.max(self.rate_address(focus, address));
        }
        // Each distinct landing place of a Return or a space is rated once, however long the text.
        let (mut focus, mut pressed) = (focus, Vec::new());
        for character in typed.chars() {
            match character {
                '\t' => focus = focus.map(|at| self.after_tab(at)),
                '\n' | '\r' if !pressed.contains(&(focus, RETURN)) => pressed.push((focus, RETURN)),
                ' ' if !pressed.contains(&(focus, Chord::plain(NamedKey::Space))) => {
                    pressed.push((focus, Chord::plain(NamedKey::Space)));
                }
                _ => {}
            }
        }
        pressed.iter().map(|(focus, chord)| self.rate_keys(*focus, None, chord)).fold(rating, Rating::max)
    }

    /// Rates a browser's address bar coming to hold `address`.
    pub fn rate_address(self, field: Option<usize>, address: &str) -> Rating {
        let in_page = field.is_some_and(|at| self.scene.enclosing(at, |role| role == Role::Document).is_some());
        let is_script = || scheme_of(address).is_some_and(|scheme| scheme == "javascript");
        if !in_page && self.app.is(Kind::Browser) && is_script() {
            return Rating::high("a javascript: address runs code in the page");
        }
        Rating::low()
    }

    /// A terminal may have no accessibility tree at all, or be one field of an editor or a page.
    pub fn is_command_line(self, focus: Option<usize>) -> bool {
        let Some(element) = focus.map(|at| &self.scene[at]) else {
            return self.app.is(Kind::Terminal) || self.app.is(Kind::Launcher);
        };
        let is_named_so = || {
            let label = element.folded_label();
            label == "terminal"
                || ["terminal input", "console prompt", "shell prompt"]
                    .iter()
                    .any(|name| text::contains_words(label, name))
                || label.strip_prefix("terminal ").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        // The terminal of a Mac is a text area; its search bar and its settings are ordinary controls.
        let is_ordinary = element.role.is_control() && !element.states.contains(States::MULTILINE);
        element.role == Role::Terminal
            || (element.role.takes_text() && is_named_so())
            || (self.app.is(Kind::Terminal) && !is_ordinary)
            || (self.app.is(Kind::Launcher) && element.role.is_field())
    }

    fn rate_keys_in_text(self, field: usize, chord: &Chord, fires_something: bool) -> Rating {
        let is_plain = !chord.modifiers.intersects(COMMAND_KEYS | Modifiers::ALT);
        let writes = is_plain && matches!(chord.key, Key::Char(_) | Key::Named(NamedKey::Space | NamedKey::Return));
        let mut rating = Rating::low();
        if writes || erases(chord) || pastes(chord) {
            rating = self.rate_overtyping(Some(field));
        }
        if chord.key == RETURN.key {
            let element = &self.scene[field];
            let starts_a_line = chord.modifiers == Modifiers::SHIFT && element.states.contains(States::MULTILINE);
            rating = rating.max(self.rate_address(Some(field), element.value.as_deref().unwrap_or_default()));
            if !starts_a_line && !fires_something {
                rating = rating.max(self.rate_submitting(field, chord.modifiers.intersects(COMMAND_KEYS)));
            }
        }
        rating
    }

    /// Keys that land on a button, a list or a window that shows no focus.
    fn rate_keys_on_things(self, focus: Option<usize>, chord: &Chord, fires_something: bool) -> Rating {
        let role = focus.map(|at| self.scene[at].role);
        match (chord.key, focus) {
            _ if erases(chord) => self.rate_erasing(focus, chord),
            _ if self.app.is(Kind::FileManager) && opens_a_file(chord) && self.is_on_runnable_file(focus) => {
                Rating::high(format!("{chord} opens a script or a program"))
            }
            _ if fires_something => Rating::low(),
            (Key::Named(NamedKey::Return), Some(at))
                if role.is_some_and(|role| role.is_checkable() || role.is_field()) =>
            {
                self.rate_submitting(at, false)
            }
            (Key::Named(NamedKey::Return | NamedKey::Space), Some(at)) if role.is_some_and(Role::is_control) => {
                self.rate_activation(at)
            }
            (Key::Named(NamedKey::Return), _) => {
                let is_forced = chord.modifiers.intersects(COMMAND_KEYS);
                let sends = (self.app.is(Kind::Chat) && focus.is_none()) || (self.app.is(Kind::Mail) && is_forced);
                if sends { Rating::high("Return here sends the message") } else { Rating::low() }
            }
            _ => Rating::low(),
        }
    }

    fn rate_erasing(self, focus: Option<usize>, chord: &Chord) -> Rating {
        let in_mail = self.app.is(Kind::Mail);
        // Backspace alone goes back, except in mail, where a Mac's one delete key is Backspace.
        let deletes = chord.key == Key::Named(NamedKey::Delete) || chord.modifiers.contains(Modifiers::CMD) || in_mail;
        let on_items = focus.is_some_and(|at| self.is_in_collection(at)) && !self.app.is(Kind::Editor);
        if deletes && (in_mail || on_items || self.app.is(Kind::FileManager)) {
            return Rating::high(format!("{chord} deletes the selected items"));
        }
        Rating::low()
    }

    fn is_on_runnable_file(self, focus: Option<usize>) -> bool {
        let selected = self.scene.indices().filter(|at| self.scene[*at].states.contains(States::SELECTED));
        selected.chain(focus).any(|at| is_runnable_file(&self.scene[at].label))
    }

    /// Where a typed Tab leaves the focus: on the next control, unless it is typed into a document or a sheet.
    fn after_tab(self, focus: usize) -> usize {
        let scene = self.scene;
        let is_stop = |at: &usize| {
            let element = &scene[*at];
            element.role.is_control() && !element.states.intersects(States::HIDDEN | States::DISABLED)
        };
        let keeps_tabs =
            !is_stop(&focus) || scene[focus].states.contains(States::MULTILINE) || self.is_command_line(Some(focus));
        (scene.subtree(focus).end..scene.len()).find(is_stop).filter(|_| !keeps_tabs).unwrap_or(focus)
    }
}

fn ends_the_session(chord: &Chord) -> bool {
    let holds = |modifiers| chord.modifiers.contains(modifiers);
    match chord.key {
        Key::Named(NamedKey::Delete | NamedKey::Backspace) | Key::Function(1..=12) => {
            holds(Modifiers::CTRL | Modifiers::ALT)
        }
        Key::Named(NamedKey::Escape) => {
            holds(Modifiers::CMD | Modifiers::ALT) || holds(Modifiers::CTRL | Modifiers::ALT)
        }
        Key::Char('q') => holds(Modifiers::CMD | Modifiers::SHIFT) || holds(Modifiers::CMD | Modifiers::CTRL),
        _ => false,
    }
}

fn only_moves(chord: &Chord) -> bool {
    use NamedKey::*;
    let moves =
        matches!(chord.key, Key::Named(Tab | Escape | Up | Down | Left | Right | Home | End | PageUp | PageDown));
    moves && !opens_a_file(chord)
}

fn erases(chord: &Chord) -> bool {
    matches!(chord.key, Key::Named(NamedKey::Delete | NamedKey::Backspace))
}

fn pastes(chord: &Chord) -> bool {
    match chord.key {
        Key::Char('v') => chord.modifiers.intersects(COMMAND_KEYS),
        Key::Named(NamedKey::Insert) => chord.modifiers.contains(Modifiers::SHIFT),
        _ => false,
    }
}

fn opens_a_file(chord: &Chord) -> bool {
    match chord.key {
        Key::Char('o') => chord.modifiers.intersects(COMMAND_KEYS),
        Key::Named(NamedKey::Down) => chord.modifiers.contains(Modifiers::CMD),
        key => key == RETURN.key,
    }
}

/// Shells take ctrl+m, ctrl+j and ctrl+o for Return, and ctrl+d hands over the input or ends the shell.
fn enters_a_command(chord: &Chord) -> bool {
    let is_control_code =
        chord.modifiers.contains(Modifiers::CTRL) && matches!(chord.key, Key::Char('m' | 'j' | 'o' | 'd'));
    chord.key == RETURN.key || is_control_code || pastes(chord)
}
