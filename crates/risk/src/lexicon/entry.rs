//! What the lexicon can say of a term. The build script shares this file.

/// The meaning of a term: the key of its line in a lexicon file, as docs/risk.md lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Destroy,
    Discard,
    Replace,
    Pay,
    Send,
    Publish,
    Grant,
    Install,
    Session,
    Run,
    Clear,
    Careful,
    Data,
    Trash,
    Trivial,
    Content,
    Harmless,
    Not,
    Mention,
    Filler,
    And,
    Ok,
    Agree,
    No,
    Cancel,
    Save,
    Exists,
    Warning,
    Asks,
    Access,
    Money,
    Edit,
    Find,
    Message,
    Subject,
    Paste,
}

/// Where in its clause a term must stand. Filler words do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Anywhere,
    First,
    Last,
    Alone,
}

/// One meaning that one language gives to a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    pub class: Class,
    pub place: Place,
    /// Zero for a term that counts by itself. The two sides of a `+` differ only in their lowest bit.
    pub pair: u16,
    /// One bit for each language that gives the term this meaning.
    pub languages: u128,
}
