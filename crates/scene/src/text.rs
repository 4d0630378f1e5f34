//! Screen text made comparable, nameable and safe to print.

use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// Stands in a paragraph's text for an inline child.
pub const EMBEDDED_OBJECT: char = '\u{fffc}';
const SLUG_LIMIT: usize = 28;

/// A label on one line, with runs of white space closed up.
pub fn tidy(raw: &str) -> String {
    let words = raw.split(|c: char| c.is_whitespace() || c == EMBEDDED_OBJECT).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// The form in which labels are compared: no case, mnemonics, quote style, invisible marks or trailing `…` and `:`.
pub fn fold(raw: &str) -> String {
    let plain: String = if raw.is_ascii() {
        raw.to_ascii_lowercase()
    } else {
        raw.nfkc().filter(|c| !is_invisible(*c)).flat_map(char::to_lowercase).map(plain_form).collect()
    };
    let tidied = tidy(&plain.replace('"', "'"));
    let bare = without_mnemonic(without_trailer(&tidied));
    if bare.is_empty() { tidied } else { bare }
}

fn is_invisible(c: char) -> bool {
    c.general_category() == GeneralCategory::Format || ('\u{fe00}'..='\u{fe0f}').contains(&c)
}

fn plain_form(c: char) -> char {
    match c {
        '‘' | '’' | '‚' | '“' | '”' | '„' | '«' | '»' | '「' | '」' | 'ʼ' => '\'',
        '‐' | '‑' | '–' | '—' | '−' => '-',
        'ς' => 'σ',
        other => other,
    }
}

fn without_trailer(text: &str) -> &str {
    let text = text.trim_end_matches([':', ' ']);
    text.strip_suffix("...").unwrap_or(text).trim_end()
}

/// Drops `_` or `&` before a letter, and the `(D)` that labels in other scripts carry for the same purpose.
fn without_mnemonic(text: &str) -> String {
    let mut bare = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        if !(matches!(c, '_' | '&') && chars.peek().is_some_and(|next| next.is_alphabetic())) {
            bare.push(c);
        }
    }
    if let [.., before, b'(', letter, b')'] = bare.as_bytes()
        && letter.is_ascii_alphabetic()
        && !before.is_ascii()
    {
        bare.truncate(bare.len() - 3);
    }
    bare
}

/// Whether `needle` stands in `haystack` without cutting a word or number in two. Both must be folded.
pub fn contains_words(haystack: &str, needle: &str) -> bool {
    let joined = |a: Option<char>, b: Option<char>| a.is_some_and(is_spaced_letter) && b.is_some_and(is_spaced_letter);
    !needle.is_empty()
        && haystack.match_indices(needle).any(|(at, _)| {
            !joined(haystack[..at].chars().next_back(), needle.chars().next())
                && !joined(needle.chars().next_back(), haystack[at + needle.len()..].chars().next())
        })
}

/// A letter or digit of a script that puts spaces between its words.
fn is_spaced_letter(c: char) -> bool {
    let unspaced = matches!(c, '\u{0e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{9fff}');
    c.is_alphanumeric() && !unspaced
}

/// The label's part of an id. It keeps the label's own script and needs no quoting in a shell.
pub fn slug(label: &str) -> String {
    // A trailing "(Ctrl+T)" adds tokens and no meaning.
    let short = label
        .rsplit_once(' ')
        .filter(|(_, last)| {
            last.starts_with(['(', '[']) && last.ends_with([')', ']']) && last.chars().any(char::is_uppercase)
        })
        .map_or(label, |(rest, _)| rest);
    let folded = fold(&short.replace('_', " "));
    let is_word = |c: char| c.is_alphanumeric() || c.general_category_group() == GeneralCategoryGroup::Mark;
    let mut words: Vec<String> =
        folded.split(|c| !is_word(c)).filter(|word| !word.is_empty()).map(Into::into).collect();
    if words.is_empty() {
        words = folded.chars().filter_map(symbol_name).collect();
    }
    let mut slug = String::new();
    for word in words {
        if slug.is_empty() {
            slug.extend(word.chars().take(SLUG_LIMIT));
        } else if slug.chars().count() + word.chars().count() < SLUG_LIMIT {
            slug = format!("{slug}_{word}");
        } else {
            break;
        }
    }
    slug
}

fn symbol_name(symbol: char) -> Option<String> {
    let name = match symbol {
        '+' => "plus",
        '-' => "minus",
        '×' | '*' => "times",
        '÷' | '/' => "divide",
        '=' => "equals",
        '.' => "dot",
        ',' => "comma",
        '%' => "percent",
        '(' => "lparen",
        ')' => "rparen",
        '<' => "less",
        '>' => "greater",
        '?' => "question",
        _ => return (!symbol.is_ascii() && !needs_escape(symbol)).then(|| symbol.to_string()),
    };
    Some(name.into())
}

fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}')
}

fn push_printable(out: &mut String, c: char) {
    match c {
        '\n' => out.push_str("\\n"),
        '\t' => out.push_str("\\t"),
        _ if needs_escape(c) => _ = write!(out, "\\u{{{:x}}}", u32::from(c)),
        _ => out.push(c),
    }
}

/// One line that can move no terminal's cursor and reorder nothing around it.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|c| push_printable(&mut out, c));
    out
}

/// [`printable`] and in quotes, so that it cannot pass for words of ours.
pub fn quote(text: &str) -> String {
    format!("\"{}\"", printable(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// At most `limit` characters, and `…` if there were more.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// The option closest to a misspelt `word`, if any is close.
pub fn nearest<'a>(word: &str, options: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored = options.into_iter().map(|option| (likeness(&word, &option.to_lowercase()), option));
    scored.filter(|(score, _)| *score >= 0.55).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, option)| option)
}

/// From 0 for nothing in common to 1 for the same.
pub fn likeness(a: &str, b: &str) -> f64 {
    const COMPARED: usize = 60;
    let spelling = strsim::normalized_damerau_levenshtein(&shorten(a, COMPARED), &shorten(b, COMPARED));
    let nested = a.len().min(b.len()) >= 3 && (a.contains(b) || b.contains(a));
    if nested { spelling.max(0.7) } else { spelling }
}
