//! Respells a label or a lexicon term as plain words, so that the two compare byte for byte.
//!
//! The build script shares this file. Unlike the folding that selectors use, it keeps the accents that tell words
//! apart (Vietnamese `bán`, sell, and `bản`, copy), and it keeps the bounds of clauses and of quoted names.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_properties::{GeneralCategory, UnicodeGeneralCategory};

/// Stands, as a word of its own, where punctuation ended a clause.
pub const CLAUSE_BREAK: char = '|';
/// Stands, as a word of its own, for a quotation mark of any style.
pub const QUOTE: char = '"';

/// Lower-case words with one space before, between and after them. Digits, symbols and mnemonics are gone.
pub fn respell(text: &str) -> String {
    let chars = plain_chars(text);
    let mut words = String::with_capacity(text.len() + 8);
    words.push(' ');
    let mut index = 0;
    while let Some(&current) = chars.get(index) {
        let between_words = || index > 0 && is_word_part(chars[index - 1]) && followed_by_word(&chars, index);
        match current {
            _ if is_letter(current) => push_letter(&mut words, current),
            '(' if is_mnemonic_suffix(&chars[index..]) => index += 2,
            // `/usr/share` is a place, and not the verb.
            '/' if starts_a_path(&chars, index) => {
                end_word(&mut words);
                index += rest_of_path(&chars, index).count();
            }
            // `delete.txt` is one name, and not the verb.
            '.' if between_words() && chars[index - 1].is_ascii_alphabetic() => words.push('.'),
            // The raised dot is all that tells Catalan `cancel·la`, cancel, from Italian `cancella`, delete.
            '·' if between_words() && chars[index - 1] == 'l' => words.push('·'),
            '.' | ',' if between_words() && chars[index - 1].is_numeric() => end_word(&mut words),
            '\'' | '’' if between_words() => end_word(&mut words),
            '"' | '\'' | '‘' | '’' | '“' | '”' | '„' | '«' | '»' | '「' | '」' | '『' | '』' => {
                push_mark(&mut words, QUOTE);
            }
            '.' | ',' | ';' | ':' | '!' | '?' | '&' | '+' | '/' | '(' | ')' | '|' | '—' | '–' | '\n' | '。' | '、'
            | '،' | '؟' | '।' => push_mark(&mut words, CLAUSE_BREAK),
            _ => end_word(&mut words),
        }
        index += 1;
    }
    end_word(&mut words);
    words
}

/// Whether a character of respelt text belongs to a word.
pub fn is_in_word(current: char) -> bool {
    !matches!(current, ' ' | CLAUSE_BREAK | QUOTE)
}

/// Whether a script writes its words, or a word and its particles, without spaces between them.
pub fn is_spaceless(letter: char) -> bool {
    matches!(letter,
        '\u{0E00}'..='\u{0EFF}' // Thai, Lao
        | '\u{1000}'..='\u{109F}' // Myanmar
        | '\u{1780}'..='\u{17FF}' // Khmer
        | '\u{3005}'..='\u{9FFF}' // kana, Han
        | '\u{AC00}'..='\u{D7AF}' // Hangul
    )
}

fn plain_chars(text: &str) -> Vec<char> {
    let mut chars = Vec::with_capacity(text.len());
    let mut push = |current: char| {
        // A mnemonic's marker is known by the letter that follows it.
        if matches!(chars.last(), Some('_' | '&' | '~')) && current.is_alphanumeric() {
            chars.pop();
        }
        match current {
            // Keyboards lack the visarga of `पुनः`, "again", so writers put a colon.
            ':' if matches!(chars[..], [.., 'प', 'ु', 'न'] | [.., 'પ', 'ુ', 'ન']) => {}
            _ => match malayalam_consonant(current) {
                Some(consonant) => chars.extend([consonant, '\u{0D4D}']),
                None => chars.push(current),
            },
        }
    };
    if text.is_ascii() {
        text.chars().for_each(|current| push(current.to_ascii_lowercase()));
    } else if text.chars().all(|current| current.is_ascii() || is_plain_letter(current)) {
        text.chars().flat_map(char::to_lowercase).filter_map(common_form).for_each(push);
    } else {
        let visible = text.chars().filter(|&current| !is_invisible(current));
        visible.nfkc().flat_map(char::to_lowercase).filter_map(common_form).for_each(push);
    }
    chars
}

/// Latin, Greek, Cyrillic, kana, Han and Hangul letters that need no look-up in Unicode's slow tables.
fn is_plain_letter(current: char) -> bool {
    matches!(current,
        'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ı' | 'Ĵ'..='ľ' | 'Ł'..='ň' | 'Ŋ'..='ž' | 'Σ'..='ώ' | 'Ѐ'..='џ'
        | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー' | '\u{4E00}'..='\u{9FFF}' | '가'..='힣'
    )
}

fn is_invisible(current: char) -> bool {
    matches!(current, '\u{034F}' | '\u{3164}' | '\u{FE00}'..='\u{FE0F}')
        || (!current.is_ascii() && current.general_category() == GeneralCategory::Format)
}

/// Merges letters that writers, or a change to capitals, use in place of each other, and drops optional marks.
fn common_form(letter: char) -> Option<char> {
    Some(match letter {
        '\u{0307}' | '\u{0591}'..='\u{05BD}' | '\u{05BF}'..='\u{05C7}' | '\u{0640}' | '\u{064B}'..='\u{065F}' => {
            return None;
        }
        '\u{0903}' | '\u{093C}' | '\u{09BC}' | '\u{0A3C}' | '\u{0A83}' | '\u{0B3C}' => return None,
        'ı' => 'i',
        'ş' => 'ș',
        'ţ' => 'ț',
        'ё' => 'е',
        'ʼ' => '’',
        'ά' => 'α',
        'έ' => 'ε',
        'ή' => 'η',
        'ί' => 'ι',
        'ό' => 'ο',
        'ύ' => 'υ',
        'ώ' => 'ω',
        'ς' => 'σ',
        'أ' | 'إ' | 'آ' => 'ا',
        'ی' | 'ى' => 'ي',
        'ک' => 'ك',
        'ँ' => 'ं',
        'ी' => 'ि',
        'ू' => 'ु',
        'ી' => 'િ',
        'ૂ' => 'ુ',
        other => other,
    })
}

/// The consonant of a Malayalam chillu letter, which older text spells as that consonant and a virama.
fn malayalam_consonant(letter: char) -> Option<char> {
    Some(match letter {
        'ൺ' => 'ണ',
        'ൻ' => 'ന',
        'ർ' => 'ര',
        'ൽ' => 'ല',
        'ൾ' => 'ള',
        _ => return None,
    })
}

fn is_letter(current: char) -> bool {
    is_plain_letter(current) || current.is_alphabetic() || (!current.is_ascii() && is_combining_mark(current))
}

fn is_word_part(current: char) -> bool {
    is_letter(current) || current.is_numeric()
}

fn followed_by_word(chars: &[char], index: usize) -> bool {
    chars.get(index + 1).is_some_and(|&next| is_word_part(next))
}

/// Whether the slash at `index` starts `/a/b`, `~/a/b` or the `//a` of a URL, unlike that of "Send/Receive".
fn starts_a_path(chars: &[char], index: usize) -> bool {
    let follows_a_word = chars[..index].last().is_some_and(|&before| is_word_part(before) && !is_spaceless(before));
    !follows_a_word && rest_of_path(chars, index).any(|current| current == '/')
}

fn rest_of_path(chars: &[char], slash: usize) -> impl Iterator<Item = char> {
    let is_in_path = |current: &char| "/.-_".contains(*current) || (is_word_part(*current) && !is_spaceless(*current));
    chars[slash + 1..].iter().copied().take_while(is_in_path)
}

/// The `(D)` of `删除(D)`.
fn is_mnemonic_suffix(rest: &[char]) -> bool {
    matches!(rest, ['(', key, ')', ..] if key.is_ascii_alphanumeric())
}

fn push_letter(words: &mut String, letter: char) {
    let mut before = words.chars().rev();
    match (before.next(), is_spaceless(letter)) {
        // Spaces mean nothing within these scripts: some toolkits pad a short label as `删 除`.
        (Some(' '), true) if before.next().is_some_and(is_spaceless) => {
            words.pop();
        }
        (Some(last), spaceless) if last != ' ' && is_spaceless(last) != spaceless => words.push(' '),
        _ => {}
    }
    words.push(letter);
}

fn push_mark(words: &mut String, mark: char) {
    end_word(words);
    words.extend([mark, ' ']);
}

fn end_word(words: &mut String) {
    if !words.ends_with(' ') {
        words.push(' ');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_letters_need_no_normalising() {
        for letter in ('\0'..='\u{FFFF}').filter(|letter| is_plain_letter(*letter)) {
            assert!(letter.is_alphabetic() && letter.nfkc().eq([letter]), "{letter:?}");
        }
    }
}
