//! Rates activating an element: a click on it, or the key that stands for one.

use tactum_scene::{Abilities, Role, Scene, Source, States};

use crate::app::Kind;
use crate::label::Command;
use crate::lexicon::{Class, Reading};
use crate::rating::Rating;
use crate::{Context, hints};

/// A link or a clickable box with more characters than this is a headline or a card, and not an order.
const LONGEST_LINKED_ORDER: usize = 48;
/// How far from a "Replace" button the word "Find" may be, in elements.
const FIND_REACH: usize = 40;

impl Context<'_> {
    /// The element whose words decide what a click on `index` does.
    pub fn receiver(self, index: usize) -> usize {
        self.scene.click_receiver(index).unwrap_or(index)
    }

    pub fn rate_activation(self, index: usize) -> Rating {
        let index = self.receiver(index);
        let element = &self.scene[index];
        let is_choice = element.role == Role::Option && self.scene.enclosing(index, |r| r == Role::Combobox).is_some();
        if element.role.is_checkable() || is_choice {
            return self.rate_switch(index, !element.states.contains(States::CHECKED));
        }
        if !self.gives_an_order(index) {
            return Rating::low();
        }
        let command = Command::read(&element.label);
        // "Close" may be the way out of a dialog, or the very thing that it asks about.
        if command.backs_out() && !command.reading.has(Class::Careful) {
            return Rating::low();
        }
        let own = if command.costs.is_empty() { self.rate_unsaid(index, &command) } else { command.rating() };
        if own.is_high() && self.only_edits(index, &command) {
            return self.rate_overtyping(self.scene.focused()).max(Rating::medium("edits the document"));
        }
        own
    }

    /// Ticking a box does nothing yet, whatever its words, unless the tick itself lets others in.
    pub fn rate_switch(self, index: usize, turns_on: bool) -> Rating {
        if !turns_on {
            return Rating::low();
        }
        let scene = self.scene;
        let own = rate_opening_up(&scene[index].label);
        if own.is_high() || !matches!(scene[index].role, Role::Checkbox | Role::Switch) {
            return own;
        }
        // A list of apps under "Full Disk Access" has only the apps' names on its switches.
        let group = scene.ancestors(index).find(|at| scene[*at].role == Role::Group && !scene[*at].label.is_empty());
        let pane = self.app.is(Kind::Settings).then_some(Scene::ROOT);
        let is_about_access = |at: &usize| Reading::of(&scene[*at].label).has(Class::Access);
        match group.into_iter().chain(pane).find(is_about_access) {
            Some(heading) => Rating::high(format!("grants access, under {}", scene[heading].describe())),
            None => own,
        }
    }

    fn gives_an_order(self, index: usize) -> bool {
        let element = &self.scene[index];
        let is_short = || element.label.chars().nth(LONGEST_LINKED_ORDER).is_none();
        match element.role {
            Role::Button | Role::MenuItem => true,
            Role::Link => is_short(),
            // Pixels do not say whether a word is on a button.
            _ if element.node.source != Source::Accessibility => is_short(),
            Role::Generic | Role::Group | Role::Image | Role::Text | Role::Canvas => {
                element.node.abilities.contains(Abilities::PRESS) && is_short()
            }
            _ => false,
        }
    }

    /// The cost of a control whose own label names none.
    fn rate_unsaid(self, index: usize, command: &Command) -> Rating {
        let scene = self.scene;
        if command.reading.has(Class::Paste) && self.app.is(Kind::Terminal) {
            return Rating::high("pasting into a terminal can run a command");
        }
        let surroundings = match scene[index].role {
            Role::MenuItem => self.rate_by_menu(index),
            _ => self.rate_answer(index, command),
        };
        if command.reading.is_just(Class::Trash) && !scene[index].node.name.is_empty() {
            return surroundings.max(self.rate_the_word_trash(index));
        }
        command.rating().max(hints::rate(scene, index)).max(surroundings)
    }

    /// On a toolbar or beside a message the word is a verb; in a sidebar, a path bar or a Go menu it is a place.
    fn rate_the_word_trash(self, index: usize) -> Rating {
        let scene = self.scene;
        let acts_on = |holder: usize| {
            let (role, label) = (scene[holder].role, &scene[holder].label);
            role == Role::Toolbar || (role.is_row() && !label.is_empty() && *label != scene[index].label)
        };
        if scene[index].role == Role::Button && !self.app.is(Kind::FileManager) && scene.ancestors(index).any(acts_on) {
            return Rating::high("moves something to the trash");
        }
        Rating::low()
    }

    /// "Send To > Phone" and "Move To > Trash". A menu bar's titles, such as "Run", only sort their items.
    fn rate_by_menu(self, item: usize) -> Rating {
        let scene = self.scene;
        let is_submenu = |menu: &usize| scene[*menu].parent.is_some_and(|parent| scene[parent].role != Role::MenuBar);
        let Some(menu) = scene.enclosing(item, |role| role == Role::Menu).filter(is_submenu) else {
            return Rating::low();
        };
        let (title, own) = (scene[menu].folded_label(), &scene[item].label);
        let command = Command::read(&format!("{title}, {title} {own}"));
        command.costs_alone().found_in("its menu")
    }

    /// Whether a "Delete" or a "Replace" acts on a document's content, which Undo brings back.
    fn only_edits(self, index: usize, command: &Command) -> bool {
        let (scene, reading) = (self.scene, &command.reading);
        let removes = command.costs.iter().all(|hit| matches!(hit.class, Class::Destroy | Class::Replace));
        if !removes || self.app.is(Kind::FileManager) {
            return false;
        }
        if self.app.is(Kind::Calculator) {
            return true;
        }
        if reading.has(Class::Data) || reading.has(Class::Trash) {
            return false;
        }
        let in_menu = scene[index].role == Role::MenuItem;
        if command.orders(&[Class::Replace]) {
            return (in_menu && self.is_editing_text()) || self.is_in_find_form(index);
        }
        let names_content = reading.has(Class::Content);
        let is_bare = command.costs.iter().any(|hit| reading.stands_alone(hit));
        let mut menus = scene.ancestors(index).filter(|at| scene[*at].role == Role::Menu);
        let in_edit_menu =
            in_menu && menus.any(|at| scene[at].label.is_empty() || Reading::of(&scene[at].label).has(Class::Edit));
        (names_content && self.app.is(Kind::Editor))
            || (in_edit_menu && (is_bare || names_content || command.costs.is_empty()) && self.is_editing_text())
    }

    fn is_in_find_form(self, button: usize) -> bool {
        let scene = self.scene;
        let scope = scene.subtree(scene.enclosing(button, Role::is_dialog).unwrap_or(Scene::ROOT));
        let reach = scope.start.max(button.saturating_sub(FIND_REACH))..scope.end.min(button + FIND_REACH);
        let nearby = || reach.clone().map(|at| &scene[at]).filter(|element| element.is_shown());
        let speaks_of = |class| nearby().any(|element| Reading::of(&element.label).has(class));
        nearby().any(|element| element.role.takes_text() || element.role == Role::Combobox)
            && (self.app.is(Kind::Editor) || speaks_of(Class::Find))
            && !speaks_of(Class::Exists)
    }
}

/// Rates turning on an option, or choosing a value, with these words.
pub(crate) fn rate_opening_up(words: &str) -> Rating {
    let mut command = Command::read(words);
    command.costs.retain(|hit| matches!(hit.class, Class::Grant | Class::Publish));
    match command.reading.all(Class::Access).next() {
        Some(access) if command.costs.is_empty() && !command.reading.has(Class::Cancel) => {
            Rating::high(format!("grants access (\"{}\")", command.reading.words(access)))
        }
        _ => command.costs_alone(),
    }
}
