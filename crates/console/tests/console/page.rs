//! The page as a person uses it, in Chromium.

use std::time::Duration;

use serde_json::{Value, json};
use tactum_consent::{Answer, TITLE_MARK};
use tactum_desktop::Cancel;

use crate::browser::Browser;
use crate::desk::{Desk, approved, question};

const NO_FAULTS: [Value; 0] = [];

fn button(id: &str, answer: &str) -> String {
    format!("[data-key='{id}'] [value={answer}]")
}

fn armed(id: &str, answer: &str) -> String {
    format!("{}[aria-disabled=false]", button(id, answer))
}

fn answer(browser: &mut Browser, id: &str, answer: &str) {
    browser.until_present(&armed(id, answer));
    browser.click(&button(id, answer));
}

#[test]
fn person_approves_denies_and_stops_everything() {
    let desk = Desk::open();
    let mut browser = Browser::at(desk.console.url());
    browser.until_text("Nothing needs your approval");
    let [pay, delete, send] = ["Pay now", "Delete", "Send"].map(|summary| desk.raise(summary));
    browser.until(&format!("document.title == '{TITLE_MARK} 3 waiting'"));

    answer(&mut browser, &pay, "approve");
    browser.until_text("Approved");
    assert_eq!(desk.consent.ask(question("Pay now")), approved());
    answer(&mut browser, &delete, "deny");
    browser.until_text("Denied");
    assert_eq!(desk.consent.ask(question("Delete")), Answer::Denied);

    let work = Cancel::default();
    let _running = desk.consent.track(&work);
    desk.consent.grant(2, "Invoices", 5, Duration::from_secs(300), "terminal");
    browser.until_text("Steps left: 5");
    browser.click("#stop");
    browser.until_text("Stopped.");
    assert!(work.is_cancelled() && !desk.is_waiting(&send) && desk.consent.grants().is_empty());
    assert_eq!(browser.faults, NO_FAULTS);
}

#[test]
fn markup_stays_text_and_pictures_and_steps_arrive_live() {
    const MARKUP: &str = "\"></li><b id=made>x</b><script>document.title='ran'</script>";
    let desk = Desk::open();
    let mut browser = Browser::at(desk.console.url());
    let id = desk.raise(&format!("{MARKUP}\u{202e}"));
    desk.consent.grant(2, MARKUP, 5, Duration::from_secs(300), MARKUP);
    desk.journal.note(MARKUP, MARKUP).unwrap();
    browser.until_present("#steps summary");
    browser.until_present("#grants li");
    assert_eq!(browser.eval("document.querySelector('h3').textContent"), format!("{MARKUP}\\u{{202e}}"));
    assert_eq!(browser.eval("document.querySelectorAll('#made, body script').length"), 0);

    browser.click("#steps summary");
    desk.consent.attach_picture(&id, include_bytes!("target.png").into());
    desk.journal.note("clerk", "later").unwrap();
    browser.until("document.querySelector('.card img').naturalWidth == 40");
    browser.until_present("#steps li + li");
    assert_eq!(browser.eval("[...document.querySelectorAll('details')].map(step => step.open)"), json!([false, true]));
    assert_eq!(browser.faults, NO_FAULTS);
}

#[test]
fn no_card_slides_under_the_pointer() {
    let desk = Desk::open();
    let [first, second] = ["Archive", "Pay now"].map(|summary| desk.raise(summary));
    let mut browser = Browser::at(desk.console.url());
    browser.until_present(&armed(&second, "approve"));
    let (aimed_at, below) = (browser.centre(&button(&first, "approve")), browser.centre(&button(&second, "approve")));
    browser.hover(aimed_at);

    desk.consent.void_where(1, |subject, _| subject != "Archive");
    let third = desk.raise("Send");
    browser.until_present(&button(&third, "approve"));
    assert_eq!(browser.centre(&button(&second, "approve")), below);

    // The list closes up once the pointer leaves. The page clicks in that instant, which no real input could be sure to.
    let hasty = format!("document.querySelector({:?}).click()", button(&second, "approve"));
    browser.eval(&format!("document.querySelector('#pending').addEventListener('pointerleave', () => {hasty})"));
    browser.hover([1.0, 1.0]);
    browser.until_text("only just come or moved");
    browser.until_present(&armed(&second, "approve"));
    assert_eq!(browser.centre(&button(&second, "approve")), aimed_at);
    assert!(desk.is_waiting(&second));
}

#[test]
fn token_leaves_the_address_and_serves_only_its_tab() {
    let desk = Desk::open();
    desk.raise("Pay now");
    let (bare, token) = desk.console.url().split_once("?token=").unwrap();
    let mut browser = Browser::at(desk.console.url());
    browser.until_text("Pay now");
    assert_eq!(browser.eval("location.href"), bare);
    assert_eq!(
        browser.eval(&format!("(document.documentElement.outerHTML + document.cookie).includes('{token}')")),
        false
    );
    browser.reload();
    browser.until_text("Pay now");

    browser.open_tab(bare);
    browser.until_text("This page is locked");
    assert_eq!(browser.eval("document.title"), TITLE_MARK);
}

#[test]
fn many_tabs_leave_room_for_an_answer_and_a_stopped_console_says_so() {
    let desk = Desk::open();
    let id = desk.raise("Pay now");
    let mut browser = Browser::at(desk.console.url());
    for _ in 0..6 {
        browser.until_text("Pay now");
        browser.open_tab(desk.console.url());
    }
    answer(&mut browser, &id, "approve");
    browser.until_text("Approved");
    drop(desk.console);
    browser.until_text("The console does not answer");
}
