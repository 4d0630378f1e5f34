//! Reads what a control says of itself apart from its label: its help, identifier and icon.

use tactum_scene::{Role, Scene, text};

use crate::label::Command;
use crate::lexicon::Class;
use crate::rating::Rating;

/// Icons whose names are pictures, and not verbs.
const PICTURES: [(&str, &str); 5] =
    [("trash", "delete"), ("trashcan", "delete"), ("bin", "delete"), ("paperplane", "send"), ("power", "power off")];
/// A control holds a few pieces of text and an icon; what holds more is a container.
const PIECES_READ: usize = 6;

/// The costly effect, if any, that a control's label does not own up to.
pub(crate) fn rate(scene: &Scene, index: usize) -> Rating {
    let (element, node) = (&scene[index], &scene[index].node);
    let pieces = || scene.descendants(index).take(PIECES_READ).map(|at| &scene[at]);
    let images = || pieces().filter(|piece| piece.role == Role::Image);
    let is_worded = element.label.contains(char::is_alphabetic)
        && (!node.name.is_empty() || pieces().any(|piece| piece.role.is_text() && !piece.label.is_empty()));

    let mut rating = Rating::low();
    if !node.help.is_empty() && node.help != element.label {
        rating = rate_help(&node.help).found_in("its help");
    }
    for piece in pieces().filter(|piece| piece.role.is_text() && !element.label.contains(&piece.label)) {
        rating = rating.max(costs_of(&piece.label).found_in("the text in it"));
    }
    if !is_worded && element.label.contains('🗑') {
        rating = rating.max(Rating::high("its icon: destroys data (a wastebasket)"));
    }
    // A worded link's identifier names its subject, as `post-12` does.
    if is_worded && element.role == Role::Link {
        return rating;
    }
    let icons = images().flat_map(|image| [&image.label, &image.node.icon]).chain([&node.icon]);
    for (source, name) in icons.map(|icon| ("its icon", icon)).chain([("its identifier", &node.identifier)]) {
        let words = significant_words(name);
        // `checkout-next` on "Next", or `user-trash` on "Trash", only adds where the control is.
        let repeats_label = || is_worded && text::contains_words(&words, element.folded_label());
        if !words.is_empty() && !repeats_label() {
            rating = rating.max(rate_developer_words(&words).found_in(source));
        }
    }
    rating
}

/// `deleteAllBtn` as `delete all`. Developers write their names in ASCII.
pub(crate) fn significant_words(name: &str) -> String {
    let mut words = String::with_capacity(name.len());
    let mut word_start = 0;
    let mut previous = b' ';
    for current in name.bytes().chain([b' ']) {
        let is_new_hump = current.is_ascii_uppercase() && previous.is_ascii_lowercase();
        if is_new_hump || (previous.is_ascii_alphabetic() && !current.is_ascii_alphabetic()) {
            if is_noise(&words[word_start..]) {
                words.truncate(word_start);
            } else {
                words.push(' ');
                word_start = words.len();
            }
        }
        if current.is_ascii_alphabetic() {
            words.push(char::from(current.to_ascii_lowercase()));
        }
        previous = current;
    }
    words.pop();
    words
}

/// Words of identifiers and icon names that say nothing of the effect.
#[rustfmt::skip]
fn is_noise(word: &str) -> bool {
    matches!(word,
        "btn" | "button" | "action" | "item" | "menu" | "icon" | "ic" | "img" | "symbolic" | "gtk" | "fa" | "fas" | "md"
        | "mdi" | "fill" | "filled" | "circle" | "outline" | "solid" | "system" | "user" | "edit" | "document" | "app"
        | "win" | "do" | "on" | "handle"
    )
}

fn rate_developer_words(words: &str) -> Rating {
    let last = words.rsplit(' ').next().unwrap_or(words);
    if matches!(last, "cancel" | "close" | "dismiss" | "back" | "toggle") {
        return Rating::low();
    }
    let first = words.split(' ').next().unwrap_or(words);
    let pictured = PICTURES.iter().find(|(picture, _)| *picture == first || *picture == last);
    // Developers put the verb at either end: `pay-invoice`, `invoice-pay`.
    match pictured.map_or(last, |(_, verb)| verb) {
        verb if verb == words => costs_of(words),
        verb => costs_of(&[words, verb].join(", ")),
    }
}

fn rate_help(help: &str) -> Rating {
    let command = Command::read(help);
    match command.reading.all(Class::Warning).next() {
        Some(warning) if command.costs.is_empty() && !command.reading.has(Class::Trivial) => {
            Rating::high(format!("warns of a cost (\"{}\")", command.reading.words(warning)))
        }
        _ => command.costs_alone(),
    }
}

fn costs_of(words: &str) -> Rating {
    Command::read(words).costs_alone()
}
