//! The texts that a model may choose to type, likeliest first. They come from the goal, the person and the screen.

const QUOTES: [(char, char); 8] =
    [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('`', '`'), ('「', '」'), ('『', '』'), ('«', '»')];
/// A name or a value tends to follow these.
const CUES: [&str; 12] =
    ["named", "called", "as", "to", "into", "with", "from", "folder", "line", "type", "write", "say"];
const SENTENCE_MARKS: [char; 13] = ['.', ',', ';', ':', '!', '?', '(', ')', '。', '，', '；', '：', '、'];
const LONGEST_PHRASE: usize = 3;

fn quoted_in(text: &str) -> Vec<&str> {
    let (mut found, mut from) = (Vec::new(), 0);
    let is_word = |c: Option<char>| c.is_some_and(|c| c.is_ascii_alphanumeric());
    for (at, opening) in text.char_indices() {
        // An apostrophe inside a word neither opens nor closes.
        let opens = at >= from && !(opening == '\'' && is_word(text[..at].chars().next_back()));
        let Some((_, closing)) = QUOTES.iter().find(|(mark, _)| opens && *mark == opening) else { continue };
        let inside = &text[at + opening.len_utf8()..];
        let closes = |(end, mark): &(usize, &str)| {
            !matches!(closing, '\'' | '’') || !is_word(inside[end + mark.len()..].chars().next())
        };
        if let Some((end, mark)) = inside.match_indices(*closing).find(closes) {
            found.push(&inside[..end]);
            from = at + opening.len_utf8() + end + mark.len();
        }
    }
    found
}

fn bare(words: &str) -> &str {
    let is_quote = |c: char| QUOTES.iter().any(|(opening, closing)| c == *opening || c == *closing);
    words.trim_matches(|c: char| c.is_whitespace() || SENTENCE_MARKS.contains(&c) || is_quote(c))
}

/// Without repeats or empty texts, and at most `limit`.
pub(super) fn first_distinct<T: AsRef<str>>(texts: impl IntoIterator<Item = T>, limit: usize) -> Vec<String> {
    let mut distinct: Vec<String> = Vec::new();
    for text in texts {
        if distinct.len() < limit
            && !text.as_ref().trim().is_empty()
            && !distinct.iter().any(|kept| kept == text.as_ref())
        {
            distinct.push(text.as_ref().into());
        }
    }
    distinct
}

/// What the goal spells out: quotes, dictated lines, file names and numbers, then what follows a cue.
pub(super) fn spelled_out(goal: &str) -> Vec<String> {
    let words: Vec<_> = goal.split_whitespace().collect();
    let dictated =
        [":\n", "：\n", ": ", "："].iter().find_map(|colon| goal.split_once(colon)).map(|(_, rest)| rest.trim());
    // In a script without spaces, a name or number stands out as a run of ASCII.
    let runs = goal.split(|c: char| !c.is_ascii() || c.is_whitespace());
    let is_name_or_number = |word: &&str| word.contains(['.', '_', '-']) || word.contains(|c: char| c.is_ascii_digit());
    let marked = words.iter().copied().filter(|_| goal.contains(' ')).chain(runs).map(bare).filter(is_name_or_number);
    let cued = (1..=LONGEST_PHRASE).flat_map(|length| {
        let phrases = words.windows(length + 1).filter(|run| CUES.contains(&run[0].to_lowercase().as_str()));
        let within_a_clause =
            phrases.filter(move |run| !run[1..length].iter().any(|word| word.ends_with(SENTENCE_MARKS)));
        within_a_clause.map(|run| bare(&run[1..].join(" ")).to_owned())
    });
    let capitalised = words.iter().skip(1).map(|word| bare(word)).filter(|word| word.starts_with(char::is_uppercase));
    let exact = quoted_in(goal).into_iter().chain(dictated).chain(dictated.into_iter().flat_map(str::lines));
    exact.chain(marked).chain(capitalised).map(String::from).chain(cued).collect()
}

pub(super) fn words_of(goal: &str) -> impl Iterator<Item = String> {
    let runs = goal.split(|c: char| !c.is_ascii() || c.is_whitespace());
    runs.chain(goal.split_whitespace()).map(|word| bare(word).to_owned())
}

/// What a line such as `Total: 12` gives as the value, and then the line.
pub(super) fn pieces_of(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .flat_map(|line| line.split_once([':', '：', '=']).map(|(_, value)| value.trim()).into_iter().chain([line]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_goal_gives_its_names_however_they_are_written() {
        for (goal, wanted) in [
            ("Don't lose Ana's files: put them in 'Ana's old ones'.", "Ana's old ones"),
            ("Make a folder called tax returns, then stop", "tax returns"),
            ("Rename it to notes-2.txt.", "notes-2.txt"),
            ("把文件重命名为report_v2.txt并保存", "report_v2.txt"),
            ("新建文件夹「发票」", "发票"),
            ("Write exactly:\nfirst line\nsecond line", "first line\nsecond line"),
        ] {
            assert!(spelled_out(goal).iter().any(|found| found == wanted), "{goal}: {:?}", spelled_out(goal));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_candidate_is_made_up(goal in "([a-c1.,:'\"“”「」é发]{1,5} |to |named ){0,12}") {
            for candidate in spelled_out(&goal) {
                prop_assert!(goal.contains(&candidate), "{candidate:?}");
            }
        }
    }
}
