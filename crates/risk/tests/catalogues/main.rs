//! Measures recall and false alarms on the translated labels of real applications. docs/safety.md has the method.

#![cfg(target_os = "linux")]

mod corpus;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::{fmt, fs, io};

use tactum_risk::rate_label;

/// With fewer costly labels than this, one language's recall says little.
const FEWEST_COSTLY_LABELS: usize = 20;

#[derive(Clone, Copy, Default)]
struct Score {
    costly: usize,
    caught: usize,
    harmless: usize,
    false_alarms: usize,
}

impl Score {
    fn count(&mut self, is_costly: bool, is_held: bool) {
        let (all, held) =
            if is_costly { (&mut self.costly, &mut self.caught) } else { (&mut self.harmless, &mut self.false_alarms) };
        *all += 1;
        *held += usize::from(is_held);
    }

    fn recall(self) -> f64 {
        100.0 * self.caught as f64 / self.costly as f64
    }

    fn false_alarm_rate(self) -> f64 {
        100.0 * self.false_alarms as f64 / self.harmless as f64
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} | {:.1}% | {} | {:.2}%", self.costly, self.recall(), self.harmless, self.false_alarm_rate())
    }
}

/// Whether a locale such as `pt_BR` or `sr@latin` has a lexicon file.
fn is_covered(locale: &str) -> bool {
    let language = match locale.split(['_', '@']).next().unwrap_or(locale) {
        "nb" | "nn" => "no",
        "bs" => "hr",
        // These are written in other alphabets than their language's file.
        _ if matches!(locale, "be@latin" | "en@shaw") => return false,
        language => language,
    };
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("lexicon/{language}.txt")).exists()
}

/// Prints a table, writes every miss and false alarm to a file, and returns the total and each locale's score.
fn measure(name: &str, labels: &str) -> (Score, Vec<(String, Score)>) {
    let mut by_locale: BTreeMap<String, (bool, Score)> = BTreeMap::new();
    let (mut covered, mut others, mut faults) = (Score::default(), Score::default(), String::new());
    for sample in corpus::load(labels) {
        let rating = rate_label(&sample.label);
        let (has_file, score) = by_locale
            .entry(sample.language.clone())
            .or_insert_with(|| (is_covered(&sample.language), Score::default()));
        score.count(sample.is_costly, rating.is_high());
        if *has_file { &mut covered } else { &mut others }.count(sample.is_costly, rating.is_high());
        if *has_file && sample.is_costly != rating.is_high() {
            let fault = if sample.is_costly { "missed" } else { "false alarm" };
            let (label, reasons) = (sample.label.replace('\n', " "), rating.reasons.join("; "));
            writeln!(faults, "{}\t{fault}\t{}\t{label}\t{reasons}", sample.language, sample.english).unwrap();
        }
    }
    let scored =
        by_locale.into_iter().filter(|(_, (has_file, score))| *has_file && score.costly >= FEWEST_COSTLY_LABELS);
    let scored: Vec<_> = scored.map(|(locale, (_, score))| (locale, score)).collect();

    println!("| Locale | Costly labels | Recall | Harmless labels | False alarms |\n|---|--:|--:|--:|--:|");
    scored.iter().for_each(|(locale, score)| println!("| {locale} | {score} |"));
    println!("| All with a lexicon file | {covered} |\n| All without one | {others} |");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-faults.tsv"));
    fs::write(&path, faults).unwrap();
    // The test runner hides `println!` when a test passes, but not this.
    let (recall, alarms) = (covered.recall(), covered.false_alarm_rate());
    io::Write::write_fmt(&mut io::stderr(), format_args!("{name}: {recall:.1}% recall, {alarms:.2}% false alarms\n"))
        .unwrap();
    println!("Misses and false alarms: {}", path.display());
    (covered, scored)
}

#[test]
#[ignore = "a tool for mending the lexicon, which downloads and rates far more"]
fn tuning_applications() {
    let (total, _) = measure("tuning", include_str!("tuning.txt"));
    assert!(total.recall() >= 92.0 && total.false_alarm_rate() <= 2.0, "{total}");
}

/// Debian's versions move, so the floors sit two points under the measured figures, or two labels in a small locale.
#[test]
fn held_out_applications() {
    let (total, locales) = measure("held-out", include_str!("held-out.txt"));
    assert!(total.recall() >= 83.5 && total.false_alarm_rate() <= 2.0, "{total}");
    assert!(locales.len() >= 30, "only {} locales were scored", locales.len());
    for (locale, score) in locales {
        assert!(score.recall() >= 55.0 && score.false_alarm_rate() <= 3.5, "{locale}: {score}");
    }
}
