//! Compiles `lexicon/*.txt` into a static automaton, so that a process pays nothing to load it.

#[path = "src/lexicon/entry.rs"]
mod entry;
#[path = "src/lexicon/spelling.rs"]
mod spelling;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use entry::{Class, Entry, Place};
use spelling::{is_in_word, is_spaceless, respell};

#[rustfmt::skip]
const CLASSES: [Class; 36] = {
    use Class::*;
    [
        Destroy, Discard, Replace, Pay, Send, Publish, Grant, Install, Session, Run, Clear, Careful, Data, Trash,
        Trivial, Content, Harmless, Not, Mention, Filler, And, Ok, Agree, No, Cancel, Save, Exists, Warning, Asks, Access,
        Money, Edit, Find, Message, Subject, Paste,
    ]
};

/// A line of a lexicon file: `key: term, term, …`.
struct Line<'a> {
    number: usize,
    class: Class,
    terms: Vec<&'a str>,
}

#[derive(Default)]
struct Lexicon {
    entries: BTreeMap<String, Vec<Entry>>,
    pairs: u16,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=lexicon");
    let mut files = fs::read_dir("lexicon")?.map(|file| Ok(file?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    files.sort();

    let mut lexicon = Lexicon::default();
    for (index, path) in (0..).zip(&files) {
        let language = 1u128.checked_shl(index).ok_or("the lexicon holds at most 128 languages")?;
        if let Err((line, cause)) = lexicon.add_language(&fs::read_to_string(path)?, language) {
            println!("cargo::error={}:{line}: {cause}", path.display());
        }
    }
    lexicon.write(&PathBuf::from(env::var("OUT_DIR")?))
}

impl Lexicon {
    fn add_language(&mut self, source: &str, language: u128) -> Result<(), (usize, String)> {
        let lines = parse_lines(source)?;
        for line in &lines {
            for term in &line.terms {
                self.add_term(term, line.class, language, &lines).map_err(|cause| (line.number, cause))?;
            }
        }
        Ok(())
    }

    fn add_term(&mut self, term: &str, class: Class, languages: u128, lines: &[Line]) -> Result<(), String> {
        let sides = match term.split('+').collect::<Vec<_>>()[..] {
            [whole] => vec![(whole, 0)],
            [left, right] => {
                self.pairs += 1;
                vec![(left, self.pairs * 2), (right, self.pairs * 2 + 1)]
            }
            _ => return Err(format!("`{term}` has more than one `+`")),
        };
        for (side, pair) in sides {
            for spelling in alternatives(side, lines)? {
                let (key, place) = parse_spelling(spelling)?;
                let entries = self.entries.entry(key).or_default();
                match entries.iter_mut().find(|entry| (entry.class, entry.place, entry.pair) == (class, place, pair)) {
                    Some(shared) => shared.languages |= languages,
                    None => entries.push(Entry { class, place, pair, languages }),
                }
            }
        }
        Ok(())
    }

    /// Writes the automaton, which maps a term to its range of entries, and the entries as Rust source.
    fn write(&self, folder: &Path) -> Result<(), Box<dyn Error>> {
        let mut terms = fst::MapBuilder::memory();
        let mut source = String::from("&[\n");
        let mut first = 0;
        for (key, entries) in &self.entries {
            let count = u8::try_from(entries.len())?;
            terms.insert(key, first << u8::BITS | u64::from(count))?;
            first += u64::from(count);
            for Entry { class, place, pair, languages } in entries {
                let meaning = format!("class: Class::{class:?}, place: Place::{place:?}");
                writeln!(source, "Entry {{ {meaning}, pair: {pair}, languages: {languages} }},")?;
            }
        }
        fs::write(folder.join("terms.fst"), terms.into_inner()?)?;
        Ok(fs::write(folder.join("entries.rs"), source + "]")?)
    }
}

fn parse_lines(source: &str) -> Result<Vec<Line<'_>>, (usize, String)> {
    let mut lines = Vec::new();
    for (number, text) in (1..).zip(source.trim_start_matches('\u{FEFF}').lines()) {
        let text = text.split_once('#').map_or(text, |(before, _comment)| before).trim();
        if text.is_empty() {
            continue;
        }
        let (key, terms) = text.split_once(':').ok_or((number, "expected `key: term, term`".to_owned()))?;
        let class = class_named(key.trim()).map_err(|cause| (number, cause))?;
        let terms = terms.split(',').map(str::trim).filter(|term| !term.is_empty()).collect();
        lines.push(Line { number, class, terms });
    }
    Ok(lines)
}

fn class_named(key: &str) -> Result<Class, String> {
    let named = CLASSES.into_iter().find(|class| format!("{class:?}").eq_ignore_ascii_case(key));
    named.ok_or_else(|| format!("`{key}` is not a key; docs/risk.md lists them"))
}

/// Splits `a|b|@key`, where `@key` stands for that key's plain terms in the same file.
fn alternatives<'a>(side: &'a str, lines: &[Line<'a>]) -> Result<Vec<&'a str>, String> {
    let mut spellings = Vec::new();
    for alternative in side.split('|').map(str::trim) {
        let Some(key) = alternative.strip_prefix('@') else {
            spellings.push(alternative);
            continue;
        };
        let class = class_named(key)?;
        let terms = lines.iter().filter(|line| line.class == class).flat_map(|line| &line.terms);
        spellings.extend(terms.filter(|term| !term.contains(['+', '@'])).flat_map(|term| term.split('|')));
    }
    Ok(spellings)
}

/// The bytes to look for in respelt text, where a space at either end demands a word's edge, and their place.
fn parse_spelling(spelling: &str) -> Result<(String, Place), String> {
    let spelling = spelling.trim();
    let (place, stem) = [
        (Place::Alone, spelling.strip_prefix('=')),
        (Place::First, spelling.strip_prefix('^')),
        (Place::Last, spelling.strip_suffix('$')),
    ]
    .into_iter()
    .find_map(|(place, stem)| Some((place, stem?)))
    .unwrap_or((Place::Anywhere, spelling));

    let inner = stem.trim_matches('*');
    let respelt = respell(inner);
    let words = respelt.trim();
    if words.is_empty()
        || words.contains(|current| current != ' ' && !is_in_word(current))
        || inner.contains(['*', '=', '^', '$', '@'])
    {
        return Err(format!("`{spelling}` must be words, with `*` only at an end and at most one of `=`, `^` and `$`"));
    }
    let before = if stem.starts_with('*') || words.starts_with(is_spaceless) { "" } else { " " };
    let after = if stem.ends_with('*') || words.ends_with(is_spaceless) { "" } else { " " };
    Ok((format!("{before}{words}{after}"), place))
}
