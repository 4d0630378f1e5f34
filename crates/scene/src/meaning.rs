//! What an element stands for: its role, its label, and the row or dialog that it sits in.

use std::collections::HashMap;
use std::ops::Range;

use crate::{Role, Scene, States};

/// How many of a row's texts, at most, tell it from the other rows.
const ROW_KEY_LIMIT: usize = 4;
/// How many elements away a caption is still looked for.
const CAPTION_REACH: usize = 40;
/// Past this many namesakes, a scene is not searched for the one element that a rebuilt widget became.
const FOLLOW_LIMIT: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Meaning {
    pub role: Role,
    pub label: String,
    pub(crate) context: Context,
    dialog: Option<String>,
    /// The tab or page. Titles change as people work, so this only keeps an id from following a rebuild elsewhere.
    page: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Context {
    None,
    /// The leading texts of its row, as many as set that row apart.
    Row(Vec<String>),
    /// The text that sets it apart from its twins.
    Twin(String),
    /// Text on the same line, which may name what it acts on or may merely be a status.
    Beside(String),
}

/// Counts over a whole scene, made when first needed.
#[derive(Debug)]
pub(crate) struct Census {
    namesakes: HashMap<(Role, String), Vec<usize>>,
    /// How many rows of one parent begin with these texts.
    row_starts: HashMap<(Option<usize>, Vec<String>), usize>,
}

impl Scene {
    fn census(&self) -> &Census {
        self.census.get_or_init(|| {
            let mut census = Census { namesakes: HashMap::new(), row_starts: HashMap::new() };
            for index in self.indices() {
                let element = &self[index];
                census.namesakes.entry((element.role, element.label.clone())).or_default().push(index);
                if element.role.is_row() {
                    let texts = self.row_texts(index);
                    for length in 1..=texts.len() {
                        *census.row_starts.entry((element.parent, texts[..length].to_vec())).or_default() += 1;
                    }
                }
            }
            census
        })
    }

    /// Every element with this role and label, shown or not.
    fn namesakes(&self, role: Role, label: &str) -> &[usize] {
        self.census().namesakes.get(&(role, label.to_owned())).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn has_twins(&self, index: usize) -> bool {
        let hidden = |at: usize| self[at].states.contains(States::HIDDEN);
        let namesakes = self.namesakes(self[index].role, &self[index].label);
        namesakes.iter().any(|other| *other != index && (hidden(index) || !hidden(*other)))
    }

    fn row_texts(&self, row: usize) -> Vec<String> {
        let names_row = |at: &usize| self[*at].spoken_by == Some(row) || self[*at].role == Role::Link;
        let pieces = self.descendants(row).take(CAPTION_REACH).filter(names_row).map(|at| &self[at].label);
        let others = pieces.filter(|label| **label != self[row].label);
        std::iter::once(&self[row].label)
            .chain(others)
            .filter(|text| !text.is_empty())
            .take(ROW_KEY_LIMIT)
            .cloned()
            .collect()
    }

    fn row_key(&self, row: usize) -> Vec<String> {
        let mut texts = self.row_texts(row);
        let sets_apart = |start: &[String]| {
            // A bare number may be a position, which the next row inherits.
            start.iter().any(|text| text.chars().any(char::is_alphabetic))
                && self.census().row_starts.get(&(self[row].parent, start.to_vec())) == Some(&1)
        };
        if let Some(length) = (1..texts.len()).find(|length| sets_apart(&texts[..*length])) {
            texts.truncate(length);
        }
        texts
    }

    fn is_free_text(&self, index: usize) -> bool {
        let element = &self[index];
        let speaks_for_itself = element.spoken_by.is_none_or(|owner| self[owner].role.is_field());
        (element.role.is_text() || element.role == Role::Link) && !element.label.is_empty() && speaks_for_itself
    }

    /// The text that a person would take to say what the element belongs to.
    pub fn nearby_text(&self, index: usize) -> Option<usize> {
        let names_it = |at: &usize| self.is_free_text(*at) && self[*at].label != self[index].label;
        for family in self.ancestors(index).take_while(|family| *family != Self::ROOT) {
            let nearby =
                index.saturating_sub(CAPTION_REACH).max(family + 1)..(index + CAPTION_REACH).min(self[family].end);
            let on_line = nearby.clone().filter(|at| names_it(at) && self.share_line(*at, index));
            let leftmost = on_line.min_by_key(|at| self[*at].node.bounds.map(|bounds| bounds.x));
            let titled = || Some(family).filter(|at| !self[*at].label.is_empty() && self[*at].role != Role::Document);
            let before = || (nearby.start..index).rev().find(names_it);
            let after = || (self[index].end..nearby.end).find(names_it);
            if let Some(found) = leftmost.or_else(titled).or_else(before).or_else(after) {
                return Some(found);
            }
        }
        None
    }

    /// Whether the text belongs to this twin rather than to the window at large.
    fn sets_apart(&self, text: usize, index: usize) -> bool {
        let Some((steps, family)) = self.ancestors(index).enumerate().find(|(_, at)| self.subtree(*at).contains(&text))
        else {
            return false;
        };
        let twins = self.namesakes(self[index].role, &self[index].label);
        let has_twin_in = |stretch: Range<usize>| {
            twins[twins.partition_point(|at| *at < stretch.start)..]
                .iter()
                .take(2)
                .any(|at| *at != index && stretch.contains(at))
        };
        !has_twin_in(self.subtree(family))
            || (steps <= 1 && (self.share_line(text, index) || (text < index && !has_twin_in(text..index))))
    }

    fn share_line(&self, a: usize, b: usize) -> bool {
        self[a].node.bounds.zip(self[b].node.bounds).is_some_and(|(a, b)| a.shares_line_with(b))
    }

    fn dialog_of(&self, index: usize) -> Option<String> {
        let dialog = self.ancestors(index).find(|at| self[*at].role.is_dialog())?;
        let asks = self[dialog].role == Role::AlertDialog && self[index].role.is_control();
        let question = self.descendants(dialog).find(|at| asks && self.is_free_text(*at) && self[*at].is_shown());
        Some(format!("{}\n{}", self[dialog].label, question.map_or("", |at| &self[at].label)))
    }

    /// Where an element of an `earlier` scene is now: the same native element, or else the one rebuilt in its image.
    pub fn successor(&self, earlier: &Scene, index: usize) -> Option<usize> {
        self.index_of(earlier[index].node.handle).or_else(|| self.sole_bearer(&earlier.meaning(index)))
    }

    pub(crate) fn sole_bearer(&self, meaning: &Meaning) -> Option<usize> {
        let namesakes = Some(self.namesakes(meaning.role, &meaning.label)).filter(|all| all.len() <= FOLLOW_LIMIT)?;
        let mut bearers =
            namesakes.iter().copied().filter(|at| meaning.holds_for(self, *at) && self.meaning(*at) == *meaning);
        bearers.next().filter(|_| bearers.next().is_none())
    }

    pub fn meaning(&self, index: usize) -> Meaning {
        let element = &self[index];
        let row_key = self.enclosing(index, Role::is_row).map(|row| self.row_key(row)).filter(|key| !key.is_empty());
        let context = match (row_key, self.nearby_text(index)) {
            (Some(key), _) => Context::Row(key),
            (None, Some(text)) if self.has_twins(index) && self.sets_apart(text, index) => {
                Context::Twin(self[text].label.clone())
            }
            (None, Some(text)) if self.share_line(text, index) => Context::Beside(self[text].label.clone()),
            (None, _) => Context::None,
        };
        let is_page = |at: &usize| matches!(self[*at].role, Role::Tab | Role::TabPanel | Role::Document);
        Meaning {
            role: element.role,
            label: element.label.clone(),
            context,
            dialog: self.dialog_of(index),
            page: self.ancestors(index).find(is_page).map(|at| self[at].label.clone()),
        }
    }
}

impl Meaning {
    /// Whether the element still stands for this, however many twins have come or gone.
    pub fn holds_for(&self, scene: &Scene, index: usize) -> bool {
        let same_context = match &self.context {
            Context::None | Context::Beside(_) => true,
            Context::Twin(_) => self.same_neighbour(scene, index),
            Context::Row(key) => scene.enclosing(index, Role::is_row).is_some_and(|row| {
                let texts = scene.row_texts(row);
                key.iter().all(|text| texts.contains(text))
            }),
        };
        (scene[index].role, &scene[index].label) == (self.role, &self.label)
            && same_context
            && scene.dialog_of(index) == self.dialog
    }

    /// Whether the text beside it is also unchanged. A costly action asks for that much.
    pub fn same_neighbour(&self, scene: &Scene, index: usize) -> bool {
        match &self.context {
            Context::Twin(text) | Context::Beside(text) => {
                scene.nearby_text(index).is_some_and(|at| scene[at].label == *text)
            }
            Context::None | Context::Row(_) => true,
        }
    }

    /// The words that say which row or twin this is.
    pub fn context_words(&self) -> Option<String> {
        match &self.context {
            Context::None => None,
            Context::Twin(text) | Context::Beside(text) => Some(text.clone()),
            Context::Row(key) => {
                let others: Vec<_> = key.iter().filter(|text| **text != self.label).map(String::as_str).collect();
                (!others.is_empty()).then(|| others.join(" "))
            }
        }
    }
}
