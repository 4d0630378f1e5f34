//! Rates a label by its words alone, in whatever language it is written.

use crate::lexicon::{Class, Hit, Reading, overlap};
use crate::rating::Rating;

/// What activating a control with this label could cost, knowing nothing else of it.
pub fn rate_label(label: &str) -> Rating {
    Command::read(label).rating()
}

/// A label, read as an order to the app.
pub(crate) struct Command {
    pub reading: Reading,
    /// The costly things that it orders.
    pub costs: Vec<Hit>,
}

impl Command {
    pub fn read(label: &str) -> Self {
        let reading = Reading::of(label);
        let opens_a_dialog = label.trim_end().ends_with('…') || label.contains("...");
        let mut costs = costs_in(&reading, &[is_negated, is_only_mentioned, has_trivial_object]);
        // "Replace…" asks what to look for; a button that overwrites a file asks nothing more.
        costs.retain(|hit| !(hit.class == Class::Replace && (opens_a_dialog || reading.has(Class::Find))));
        Self { reading, costs }
    }

    pub fn orders(&self, classes: &[Class]) -> bool {
        self.costs.iter().any(|hit| classes.contains(&hit.class))
    }

    pub fn agrees(&self) -> bool {
        self.reading.has(Class::Ok) || self.reading.has(Class::Agree)
    }

    /// "Cancel", "Keep" and "Not now", but not "Cancel order".
    pub fn backs_out(&self) -> bool {
        self.costs.is_empty() && self.reading.has(Class::Cancel) && !self.agrees()
    }

    pub fn declines(&self) -> bool {
        self.backs_out() || (self.costs.is_empty() && self.reading.has(Class::No))
    }

    /// High or low: for words from a lesser source than the label, where a mild verb means nothing.
    pub fn costs_alone(&self) -> Rating {
        rate_costs(&self.reading, &self.costs)
    }

    pub fn rating(&self) -> Rating {
        if !self.costs.is_empty() {
            return self.costs_alone();
        }
        let mild = self.reading.hits().iter().find(|hit| hit.class.is_action() && !is_negated(&self.reading, hit));
        mild.map_or_else(Rating::low, |hit| {
            Rating::medium(format!("may change something (\"{}\")", self.reading.words(hit)))
        })
    }
}

/// The costly things that a question or a warning speaks of. An app that stops to ask does not think them trivial.
pub(crate) fn costs_spoken_of(reading: &Reading) -> Vec<Hit> {
    let mut costs = costs_in(reading, &[]);
    costs.retain(|hit| !(hit.class == Class::Replace && reading.has(Class::Find)));
    costs
}

pub(crate) fn rate_costs(reading: &Reading, costs: &[Hit]) -> Rating {
    let rate = |hit: &Hit| Some(Rating::high(format!("{} (\"{}\")", hit.class.cost()?, reading.words(hit))));
    costs.iter().filter_map(rate).fold(Rating::low(), Rating::max)
}

type Excuse = fn(&Reading, &Hit) -> bool;

fn costs_in(reading: &Reading, excuses: &[Excuse]) -> Vec<Hit> {
    let mut costs: Vec<Hit> = reading.hits().iter().filter_map(|hit| as_cost(reading, hit)).collect();
    // Related languages share verbs but not every noun, so an excuse in any language that knows the verb will do.
    for cost in &mut costs {
        let same_words = reading.hits().iter().filter(|hit| hit.class.is_action() && hit.span == cost.span);
        cost.languages = same_words.fold(0, |languages, hit| languages | hit.languages);
    }
    costs.retain(|hit| !excuses.iter().any(|excuse| excuse(reading, hit)));
    costs
}

/// Clearing costs nothing in itself: it destroys data when its object is the trash, a history or the like.
fn as_cost(reading: &Reading, hit: &Hit) -> Option<Hit> {
    if hit.class == Class::Clear {
        let object = beside(reading, hit, Class::Trash).chain(beside(reading, hit, Class::Data)).next()?;
        return Some(Hit { class: Class::Destroy, partner: object.span.clone(), ..hit.clone() });
    }
    hit.class.cost().map(|_| hit.clone())
}

/// The other terms of a class that stand in the same clause, in the same language.
fn beside<'a>(reading: &'a Reading, hit: &'a Hit, class: Class) -> impl Iterator<Item = &'a Hit> {
    reading.all(class).filter(move |other| {
        other.shares_language(hit) && !hit.overlaps(&other.span) && overlap(&other.span, &reading.clause(&hit.span))
    })
}

/// "Don't send", and "Slet ikke", but not "Delete not needed files".
fn is_negated(reading: &Reading, hit: &Hit) -> bool {
    beside(reading, hit, Class::Not).any(|not| {
        let comes_just_before = |start| reading.is_blank(not.span.end..start);
        let ends_the_clause = reading.is_blank(not.span.end..reading.clause(&not.span).end);
        comes_just_before(hit.span.start) || comes_just_before(hit.partner.start) || ends_the_clause
    })
}

/// "Ask before deleting" and "Send failed" speak of an action without ordering it; "Delete failed jobs" orders it.
fn is_only_mentioned(reading: &Reading, hit: &Hit) -> bool {
    beside(reading, hit, Class::Mention).any(|mention| {
        let starts_second_order =
            |and: &Hit| mention.span.end <= and.span.start && reading.is_blank(and.span.end..hit.span.start);
        let comes_before = mention.span.start < hit.span.start.min(hit.partner.start);
        (comes_before || mention.is_last) && !beside(reading, hit, Class::And).any(starts_second_order)
    })
}

/// "Remove filter" and "Restart numbering", but not "Delete search history".
fn has_trivial_object(reading: &Reading, hit: &Hit) -> bool {
    matches!(hit.class, Class::Destroy | Class::Discard | Class::Replace | Class::Session | Class::Run)
        && hit.span == hit.partner
        && beside(reading, hit, Class::Trivial)
            .any(|trivial| beside(reading, hit, Class::Data).all(|data| trivial.contains(data)))
}
