//! Which actions an element offers, and where a click on it is safe.

use bitflags::bitflags;

use crate::{Abilities, Point, Rect, Role, Scene, States};

bitflags! {
    /// Named after the tools that take them up.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Affordances: u8 {
        const CLICK = 1;
        const SET = 1 << 1;
        const TYPE = 1 << 2;
        const MENU = 1 << 3;
        const SCROLL = 1 << 4;
    }
}

impl Affordances {
    pub fn names(self) -> Vec<String> {
        self.iter_names().map(|(name, _)| name.to_ascii_lowercase()).collect()
    }
}

impl Scene {
    /// What the element offers when it is enabled.
    pub fn affordances(&self, index: usize) -> Affordances {
        let element = &self[index];
        let (role, abilities) = (element.role, element.node.abilities);
        let writable = !element.states.contains(States::READONLY);
        let takes_text = writable && (role.takes_text() || abilities.contains(Abilities::SET_TEXT));
        let holds_choice = role.is_checkable()
            || matches!(
                role,
                Role::Combobox | Role::Slider | Role::Listbox | Role::Tab | Role::TabList | Role::RadioGroup
            )
            || abilities.intersects(Abilities::TOGGLE | Abilities::SET_NUMBER | Abilities::SELECT);
        let mut offered = Affordances::empty();
        let reacts = abilities.intersects(Abilities::PRESS | Abilities::SELECT | Abilities::EXPAND);
        offered.set(Affordances::CLICK, role.is_control() || reacts);
        offered.set(Affordances::TYPE, takes_text);
        offered.set(Affordances::SET, (takes_text && role != Role::Terminal) || (holds_choice && writable));
        offered.set(Affordances::MENU, role == Role::Menu || role.is_menu_item());
        offered.set(Affordances::SCROLL, matches!(role, Role::ScrollArea | Role::Document));
        offered
    }

    /// The element that reacts to a click on `index`: itself, or the control that it is a part of.
    pub fn click_receiver(&self, index: usize) -> Option<usize> {
        let clickable = |at: &usize| self.affordances(*at).contains(Affordances::CLICK);
        // A GTK tab is the parent of its whole page, yet a click in the page is no click on the tab.
        let around = self.ancestors(index).take_while(|at| !matches!(self[*at].role, Role::Tab | Role::Document));
        Some(index)
            .filter(clickable)
            .or(self[index].spoken_by.filter(clickable))
            .or_else(|| around.into_iter().find(clickable))
    }

    /// A visible point of the element that none of the controls inside it would take for itself.
    pub fn click_point(&self, index: usize) -> Option<Point> {
        const CONTROLS_CONSIDERED: usize = 200;
        // Outside its name, a row may count as the background of its list.
        let is_name = |at: &usize| {
            self[*at].spoken_by.is_some() && self[*at].label == self[index].label && self[*at].visible.is_some()
        };
        let name = self
            .descendants(index)
            .take(CONTROLS_CONSIDERED)
            .filter(is_name)
            .last()
            .filter(|_| self[index].role.is_row());
        let visible = self[name.unwrap_or(index)].visible?;
        let inner = self.descendants(index).filter(|at| self[*at].role.is_control()).filter_map(|at| self[at].visible);
        let free = visible.without_all(inner.take(CONTROLS_CONSIDERED));
        if free.iter().any(|part| part.contains(visible.center())) {
            return Some(visible.center());
        }
        free.into_iter().max_by_key(|part| (part.w.min(part.h), part.area())).map(Rect::center)
    }
}
