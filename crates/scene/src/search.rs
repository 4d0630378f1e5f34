//! Which elements a selector matches, and which of them best.

use std::collections::HashSet;

use crate::{Affordances, Role, Scene, Selector, States, text};

/// Why a selector is being matched. The more is at stake, the closer a match must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// To act on one element: whole words of its label must match.
    Act(Affordances),
    /// To read or await something: words of a value count too.
    Read,
    /// To list what might be meant: parts of words and tooltips count too.
    Find,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    Label,
    ValueOrHint,
    LabelWords,
    ValueWords,
    Fragment,
}

/// Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    closeness: Closeness,
    unfit: bool,
    /// Behind a modal sheet, off screen, hidden.
    remoteness: u8,
    disabled: bool,
    kindred_role: bool,
    echo: bool,
}

impl Rank {
    /// Nothing that is off screen or hidden could rank higher, so there is no need to read it.
    pub fn is_unbeatable(self) -> bool {
        self.closeness == Closeness::Label && !self.unfit && self.remoteness <= 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Match {
    pub index: usize,
    pub rank: Rank,
}

impl Scene {
    /// Best first, equals in reading order.
    pub fn search(&self, selector: &Selector, purpose: Purpose) -> Vec<Match> {
        let label = selector.label.as_deref().map(text::fold);
        let modal = self.modal().map(|modal| self.subtree(modal));
        let rank_of = |index: usize| {
            let element = &self[index];
            let unfit = match purpose {
                Purpose::Act(wanted) => !self.affordances(index).intersects(wanted),
                Purpose::Read => {
                    element.spoken_by.is_some()
                        || (element.label.is_empty()
                            && element.value.as_deref() == Some("")
                            && element.states.contains(States::READONLY))
                }
                Purpose::Find => false,
            };
            let remoteness = match element.states {
                states if states.contains(States::HIDDEN) => 3,
                states if states.contains(States::OFFSCREEN) => 2,
                _ => u8::from(modal.as_ref().is_some_and(|modal| !modal.contains(&index))),
            };
            let acting = matches!(purpose, Purpose::Act(_));
            // The field inside a dropdown is more a dropdown than a field.
            let is_dropdowns_own =
                element.role.takes_text() && element.parent.is_some_and(|parent| self[parent].role == Role::Combobox);
            Some(Rank {
                closeness: label
                    .as_ref()
                    .map_or(Some(Closeness::Label), |label| self.closeness(index, label, purpose))?,
                unfit,
                remoteness,
                disabled: acting && element.states.contains(States::DISABLED),
                kindred_role: purpose != Purpose::Find
                    && (is_dropdowns_own
                        || (acting && label.is_some() && selector.role.is_some_and(|role| role != element.role))),
                echo: element.spoken_by.is_some(),
            })
        };
        // The window's title is no target for a bare label: a dialog named "Save" has a button named so too.
        let first = usize::from(selector.role.is_none());
        let of_role = (first..self.len()).filter(|at| selector.role.is_none_or(|role| self[*at].role.is_a(role)));
        let mut matches: Vec<_> = of_role.filter_map(|index| Some(Match { index, rank: rank_of(index)? })).collect();
        if let Some(scope) = &selector.within {
            self.keep_within(&mut matches, scope);
        }
        let matched: HashSet<_> = matches.iter().map(|found| (found.index, found.rank.closeness as u8)).collect();
        let is_echo = |found: &Match| {
            found.rank.unfit == (purpose != Purpose::Find)
                && self[found.index]
                    .spoken_by
                    .is_some_and(|owner| matched.contains(&(owner, found.rank.closeness as u8)))
        };
        matches.retain(|found| !is_echo(found));
        matches.sort_by_key(|found| found.rank);
        matches
    }

    /// The matches that share the best rank. More than one is a tie.
    pub fn best(&self, selector: &Selector, purpose: Purpose) -> Vec<Match> {
        let mut matches = self.search(selector, purpose);
        let best = matches.first().map(|found| found.rank);
        matches.retain(|found| Some(found.rank) == best);
        // A link alone in a cell alone in a row is one thing under three names: the innermost is meant.
        let wraps = |outer: usize, inner: usize| {
            selector.label.is_some()
                && self.descendants(outer).contains(&inner)
                && self[outer].label == self[inner].label
        };
        let wrappers: HashSet<_> =
            matches.windows(2).filter(|pair| wraps(pair[0].index, pair[1].index)).map(|pair| pair[0].index).collect();
        matches.retain(|found| !wrappers.contains(&found.index));
        matches
    }

    fn closeness(&self, index: usize, wanted: &str, purpose: Purpose) -> Option<Closeness> {
        let element = &self[index];
        let label = element.folded_label();
        if label == wanted {
            return Some(Closeness::Label);
        }
        let value = element.value.as_deref().map(text::fold).unwrap_or_default();
        let hints = [&element.node.placeholder, &element.node.help].into_iter().filter(|hint| !hint.is_empty());
        let mut hints = hints.map(|hint| text::fold(hint));
        let is_cell_of_row = || {
            let is_cell = |at: usize| self[at].spoken_by == Some(index) || self[at].role == Role::Link;
            element.role.is_row() && self.descendants(index).any(|at| is_cell(at) && self[at].folded_label() == wanted)
        };
        if wanted.is_empty() {
            None
        } else if value == wanted || hints.clone().any(|hint| hint == wanted) || is_cell_of_row() {
            Some(Closeness::ValueOrHint)
        } else if text::contains_words(label, wanted) {
            Some(Closeness::LabelWords)
        } else if !matches!(purpose, Purpose::Act(_)) && text::contains_words(&value, wanted) {
            Some(Closeness::ValueWords)
        } else {
            let holds = |text: &str| text.contains(wanted);
            (purpose == Purpose::Find && (holds(label) || holds(&value) || hints.any(|hint| holds(&hint))))
                .then_some(Closeness::Fragment)
        }
    }

    fn keep_within(&self, matches: &mut Vec<Match>, scope: &Selector) {
        let found = self.search(scope, Purpose::Act(Affordances::empty()));
        let containers = found.iter().filter(|found| !self.descendants(found.index).is_empty());
        let closest = found.iter().map(|found| found.rank.closeness).min();
        let containers: HashSet<_> =
            containers.filter(|found| Some(found.rank.closeness) == closest).map(|found| found.index).collect();
        // Many lists are plain boxes with no row role, so the text beside an element names its row too.
        let may_be_plain = scope.role.is_none_or(|role| role.is_row() || role == Role::Group) && scope.within.is_none();
        let caption = scope.label.as_deref().filter(|_| may_be_plain && containers.is_empty()).map(text::fold);
        let is_beside_caption = |index: usize| {
            let beside = || self.enclosing(index, Role::is_row).or_else(|| self.nearby_text(index));
            caption.as_ref().is_some_and(|caption| {
                beside().is_some_and(|at| text::contains_words(self[at].folded_label(), caption))
            })
        };
        matches.retain(|found| {
            self.ancestors(found.index).any(|at| containers.contains(&at)) || is_beside_caption(found.index)
        });
    }

    /// What the caller may have meant by a selector that matches nothing, likeliest first.
    pub fn near_misses(&self, selector: &Selector, limit: usize) -> Vec<usize> {
        let wanted = selector.label.as_deref().map(text::fold);
        let score = |index: usize| {
            let right_role = selector.role.is_some_and(|role| self[index].role.is_a(role));
            let spelling = wanted.as_ref().map_or(0.0, |wanted| text::likeness(wanted, self[index].folded_label()));
            let bonus = if right_role { 0.3 } else { 0.0 } + if self[index].is_shown() { 0.05 } else { 0.0 };
            (spelling >= 0.5 || right_role).then_some((spelling + bonus, index))
        };
        let named = self.descendants(Self::ROOT).filter(|at| self[*at].spoken_by.is_none());
        let mut scored: Vec<_> = named.filter_map(score).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().take(limit).map(|(_, index)| index).collect()
    }
}
