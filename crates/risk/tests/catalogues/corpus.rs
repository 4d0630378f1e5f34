//! Fetches Debian's translation catalogues and labels their strings as the English ones are labelled.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tactum_scene::text;

const MOST_WORDS: usize = 4;
/// Older catalogues keep strings that the application has dropped; those are found in only a few languages.
const FEWEST_TRANSLATIONS: usize = 15;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Sample {
    pub language: String,
    pub english: String,
    pub label: String,
    pub is_costly: bool,
}

/// `labels` is the text of a file with the sections `[packages]`, `[high]` and `[unclear]`.
pub fn load(labels: &str) -> BTreeSet<Sample> {
    let (high, unclear) = (section(labels, "[high]"), section(labels, "[unclear]"));
    let mut translations: BTreeMap<String, BTreeSet<(String, String)>> = BTreeMap::new();
    for package in section(labels, "[packages]") {
        for path in catalogues_in(&unpacked(package)) {
            let locale = path.ancestors().nth(2).and_then(Path::file_name).expect("LOCALE/LC_MESSAGES/NAME.mo");
            let language = locale.to_string_lossy().into_owned();
            for (english, label) in messages(&path) {
                let Some(key) = key_of(&english).filter(|key| !unclear.contains(key.as_str())) else { continue };
                let known = translations.entry(key).or_default();
                // A string left in English would count as a success of that language.
                if text::fold(&label.replace('~', "")) != text::fold(&english.replace('~', "")) {
                    known.insert((language.clone(), label));
                }
                known.insert(("en".to_owned(), english));
            }
        }
    }
    let is_current = |known: &BTreeSet<(String, String)>| {
        known.iter().map(|(language, _)| language).collect::<BTreeSet<_>>().len() > FEWEST_TRANSLATIONS
    };
    let mut samples = BTreeSet::new();
    for (english, known) in translations.into_iter().filter(|(_, known)| is_current(known)) {
        let is_costly = high.contains(english.as_str());
        samples.extend(known.into_iter().map(|(language, label)| Sample {
            language,
            english: english.clone(),
            label,
            is_costly,
        }));
    }
    samples
}

fn section<'a>(labels: &'a str, heading: &str) -> BTreeSet<&'a str> {
    labels.lines().skip_while(|line| *line != heading).skip(1).take_while(|line| !line.is_empty()).collect()
}

/// The form in which a string is listed, if it could be a control's label: a few words, with no placeholder.
fn key_of(english: &str) -> Option<String> {
    let plain = english.replace(['_', '~'], "").replace("...", "…").replace('’', "'");
    let words = plain.trim().strip_suffix('…').unwrap_or(plain.trim());
    let is_label = words.len() > 1
        && words.starts_with(|c: char| c.is_ascii_uppercase())
        && words.chars().all(|c| c.is_ascii_alphabetic() || "'&,/ -".contains(c))
        && words.split_whitespace().count() <= MOST_WORDS;
    is_label.then(|| plain.trim().to_lowercase())
}

/// The package's files, downloaded on first use into Cargo's folder for test data.
fn unpacked(package: &str) -> PathBuf {
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("catalogues");
    let folder = cache.join(package);
    if !folder.exists() {
        fs::create_dir_all(&cache).unwrap();
        let scratch = tempfile::tempdir_in(&cache).unwrap();
        run(Command::new("apt-get").args(["download", package]).current_dir(&scratch));
        let archive = fs::read_dir(&scratch).unwrap().next().expect("apt-get left a package").unwrap().path();
        run(Command::new("dpkg-deb").arg("-x").arg(archive).arg(scratch.path().join("files")));
        fs::rename(scratch.path().join("files"), &folder).unwrap();
    }
    folder
}

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?} needs Debian's tools: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed; try `apt-get update` first: {errors}");
}

fn catalogues_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let found = entries.flat_map(|entry| match entry.file_type().unwrap() {
        kind if kind.is_dir() => catalogues_in(&entry.path()),
        kind if kind.is_file() && entry.path().extension().is_some_and(|extension| extension == "mo") => {
            vec![entry.path()]
        }
        _ => Vec::new(),
    });
    found.collect()
}

/// Each English string with its translation, in the singular and without its context.
///
/// The crates that read this format either cannot list a catalogue or mistake a context for its string.
fn messages(path: &Path) -> Vec<(String, String)> {
    let bytes = fs::read(path).unwrap();
    let number = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!(number(0), 0x9504_12DE, "{} is not a little-endian catalogue", path.display());
    let (count, originals, translations) = (number(8), number(12), number(16));
    let string = |table: usize, index: usize| {
        let (length, start) = (number(table + 8 * index), number(table + 8 * index + 4));
        let forms = str::from_utf8(&bytes[start..start + length]).ok()?;
        Some(forms.split('\0').next()?.rsplit('\u{4}').next()?.to_owned())
    };
    (0..count).filter_map(|index| string(originals, index).zip(string(translations, index))).collect()
}
