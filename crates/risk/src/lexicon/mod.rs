//! Finds the lexicon's terms, of every language at once, in a piece of text.

mod entry;
mod spelling;

use std::ops::Range;
use std::sync::LazyLock;

use fst::raw::{Fst, Output};

pub use entry::Class;
use entry::{Entry, Place};
use spelling::{CLAUSE_BREAK, QUOTE, is_in_word, is_spaceless, respell};

static ENTRIES: &[Entry] = include!(concat!(env!("OUT_DIR"), "/entries.rs"));
static TERMS: LazyLock<Fst<&[u8]>> = LazyLock::new(|| {
    let bytes = include_bytes!(concat!(env!("OUT_DIR"), "/terms.fst"));
    Fst::new(bytes.as_slice()).expect("the build script wrote a valid automaton")
});

/// Of a longer text, only this many bytes at each end are read: that is where a label or a question has its verb.
const BYTES_READ_AT_EACH_END: usize = 600;

/// A term found in the text.
#[derive(Clone, Debug)]
pub struct Hit {
    pub class: Class,
    /// One bit for each language in which the term has this meaning.
    pub languages: u128,
    /// The words matched. For a pair, those of its left side.
    pub span: Range<usize>,
    /// The words of a pair's right side; otherwise the same as `span`.
    pub partner: Range<usize>,
    /// Whether the lexicon has the term as one that ends its clause.
    pub is_last: bool,
}

/// Respelt text and the terms in it.
pub struct Reading {
    text: String,
    hits: Vec<Hit>,
}

impl Hit {
    pub fn shares_language(&self, other: &Hit) -> bool {
        self.languages & other.languages != 0
    }

    pub fn contains(&self, other: &Hit) -> bool {
        self.span.start <= other.span.start && other.span.end <= self.span.end
    }

    /// Whether either side of this hit touches those words.
    pub fn overlaps(&self, words: &Range<usize>) -> bool {
        overlap(&self.span, words) || overlap(&self.partner, words)
    }
}

impl Reading {
    pub fn of(text: &str) -> Self {
        let text = if text.len() > 2 * BYTES_READ_AT_EACH_END {
            let head = &text[..text.floor_char_boundary(BYTES_READ_AT_EACH_END)];
            let tail = &text[text.ceil_char_boundary(text.len() - BYTES_READ_AT_EACH_END)..];
            respell(&format!("{head}\n{tail}"))
        } else {
            respell(text)
        };
        let mut reading = Self { text, hits: Vec::new() };
        let mut found = reading.occurrences();
        reading.drop_quoted(&mut found);
        reading.hits = reading.placed_and_paired(&found);
        reading.drop_harmless();
        reading
    }

    pub fn hits(&self) -> &[Hit] {
        &self.hits
    }

    pub fn all(&self, class: Class) -> impl Iterator<Item = &Hit> {
        self.hits.iter().filter(move |hit| hit.class == class)
    }

    pub fn has(&self, class: Class) -> bool {
        self.all(class).next().is_some()
    }

    /// The words of a hit, to show in a reason. They are letters and spaces only, so safe to print.
    pub fn words(&self, hit: &Hit) -> String {
        let (left, right) = (&self.text[hit.span.clone()], &self.text[hit.partner.clone()]);
        if hit.span.start < hit.partner.start {
            format!("{left} {right}")
        } else if hit.partner.start < hit.span.start {
            format!("{right} {left}")
        } else {
            left.to_owned()
        }
    }

    /// The clause that holds those words.
    pub fn clause(&self, words: &Range<usize>) -> Range<usize> {
        let start = self.text[..words.start].rfind(CLAUSE_BREAK).map_or(0, |at| at + 1);
        let end = self.text[words.end..].find(CLAUSE_BREAK).map_or(self.text.len(), |at| words.end + at);
        start..end
    }

    /// Whether that stretch of the text holds no word.
    pub fn is_blank(&self, stretch: Range<usize>) -> bool {
        self.text.get(stretch).is_some_and(|text| !text.contains(is_in_word))
    }

    /// Whether some clause is a term of that class and nothing else.
    pub fn is_just(&self, class: Class) -> bool {
        self.all(class).any(|hit| self.stands_alone(hit))
    }

    pub fn stands_alone(&self, hit: &Hit) -> bool {
        let clause = self.clause(&hit.span);
        self.is_blank(clause.start..hit.span.start) && self.is_blank(hit.span.end..clause.end)
    }

    /// Every term's every occurrence, widened to whole words.
    fn occurrences(&self) -> Vec<(Range<usize>, &'static Entry)> {
        let terms = &*TERMS;
        let root = terms.root();
        let mut found = Vec::new();
        for (start, _) in self.text.char_indices() {
            let (mut node, mut output) = (root, Output::zero());
            for (end, byte) in (start + 1..).zip(self.text[start..].bytes()) {
                let Some(index) = node.find_input(byte) else { break };
                let transition = node.transition(index);
                (node, output) = (terms.node(transition.addr), output.cat(transition.out));
                if node.is_final() {
                    let packed = output.cat(node.final_output()).value() as usize;
                    let entries = &ENTRIES[packed >> u8::BITS..][..packed & usize::from(u8::MAX)];
                    let span = self.whole_words(start..end);
                    found.extend(entries.iter().map(|entry| (span.clone(), entry)));
                }
            }
        }
        found
    }

    fn whole_words(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        let matched = &self.text[start..end];
        let start = match matched.starts_with(is_spaceless) {
            true => start,
            false if matched.starts_with(' ') => start + 1,
            false => self.text[..start].rfind(' ').map_or(0, |at| at + 1),
        };
        let end = match matched.ends_with(is_spaceless) {
            true => end,
            false if matched.ends_with(' ') => end - 1,
            false => self.text[end..].find(' ').map_or(self.text.len(), |at| end + at),
        };
        start..end
    }

    /// A quoted name is not part of the command: neither `Open “delete me”` nor `Delete “cancel”` means what it holds.
    fn drop_quoted(&self, found: &mut Vec<(Range<usize>, &Entry)>) {
        let mut marks = self.text.match_indices(QUOTE).map(|(at, _)| at);
        while let (Some(open), Some(close)) = (marks.next(), marks.next()) {
            if !(self.is_blank(0..open) && self.is_blank(close..self.text.len())) {
                let is_place = |entry: &Entry| entry.class == Class::Trash || entry.pair % 2 == 1;
                found.retain(|(span, entry)| is_place(entry) || !overlap(span, &(open..close)));
            }
        }
    }

    fn placed_and_paired(&self, found: &[(Range<usize>, &Entry)]) -> Vec<Hit> {
        let placed = |(span, entry): &&(Range<usize>, &Entry)| self.is_in_place(span, entry, found);
        let mut hits = Vec::new();
        for (span, entry) in found.iter().filter(|(_, entry)| entry.pair % 2 == 0).filter(placed) {
            let hit = |partner: &Range<usize>| Hit {
                class: entry.class,
                languages: entry.languages,
                span: span.clone(),
                partner: partner.clone(),
                is_last: entry.place == Place::Last,
            };
            if entry.pair == 0 {
                hits.push(hit(span));
                continue;
            }
            let clause = self.clause(span);
            let partners = found.iter().filter(|(words, other)| {
                other.pair == entry.pair + 1 && overlap(words, &clause) && !overlap(words, span)
            });
            hits.extend(partners.filter(placed).map(|(words, _)| hit(words)));
        }
        hits
    }

    fn is_in_place(&self, span: &Range<usize>, entry: &Entry, found: &[(Range<usize>, &Entry)]) -> bool {
        if entry.place == Place::Anywhere {
            return true;
        }
        let spans_of = |class| {
            let own = move |other: &Entry| other.class == class && other.languages & entry.languages != 0;
            found.iter().filter(move |(_, other)| own(other)).map(|(words, _)| words)
        };
        let only_fillers = |stretch: Range<usize>| {
            let mut letters = self.text[stretch.clone()].char_indices().filter(|(_, letter)| is_in_word(*letter));
            letters.all(|(at, _)| spans_of(Class::Filler).any(|filler| filler.contains(&(stretch.start + at))))
        };
        let clause = self.clause(span);
        // "Review and pay" has two verbs, each first in its own part.
        let after_and = spans_of(Class::And).map(|and| and.end).filter(|&end| end <= span.start);
        let before_and = spans_of(Class::And).map(|and| and.start).filter(|&start| start >= span.end);
        let is_first = only_fillers(after_and.fold(clause.start, usize::max)..span.start);
        let is_last = only_fillers(span.end..before_and.fold(clause.end, usize::min));
        match entry.place {
            Place::First => is_first,
            Place::Last => is_last,
            Place::Alone | Place::Anywhere => is_first && is_last,
        }
    }

    /// A harmless phrase hides the terms that lie within it, whatever their language.
    fn drop_harmless(&mut self) {
        let harmless: Vec<Hit> = self.all(Class::Harmless).cloned().collect();
        let hides =
            |hit: &Hit| harmless.iter().any(|phrase| phrase.overlaps(&hit.span) && phrase.overlaps(&hit.partner));
        self.hits.retain(|hit| !((hit.class.is_action() || hit.class == Class::Save) && hides(hit)));
    }
}

impl Class {
    /// What an action of this class does, if that needs a person's yes.
    pub fn cost(self) -> Option<&'static str> {
        Some(match self {
            Self::Destroy => "destroys data",
            Self::Discard => "discards unsaved work",
            Self::Replace => "replaces existing data",
            Self::Pay => "spends or moves money",
            Self::Send => "sends something",
            Self::Publish => "publishes or shares",
            Self::Grant => "grants access",
            Self::Install => "installs or removes software",
            Self::Session => "ends a session, a process or the machine",
            Self::Run => "runs a command",
            _ => return None,
        })
    }

    pub fn is_action(self) -> bool {
        self.cost().is_some() || matches!(self, Self::Clear | Self::Careful)
    }
}

pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}
