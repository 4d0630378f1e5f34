//! Each test ends by checking that every object was released exactly as often as it was retained.

use std::sync::{Arc, mpsc};

use objc2_application_services::AXUIElement;
use tactum_desktop::APP_DEADLINE;
use tactum_scene::Point;

use crate::accessibility::{CHILDREN, DEAD, GLOBAL_TIMEOUT, PERFORMED, WRITTEN, notify};
use crate::ax::NativeAx;
use crate::objects::Ref;
use crate::seam::{Ax, AxError, Element, Notice, Value};

const PID: u32 = 70;

fn balanced(test: impl FnOnce(&NativeAx, Element)) {
    let ax = NativeAx::new(None, |task| task());
    test(&ax, ax.application(PID));
    drop(ax);
    WRITTEN.take().into_values().for_each(Ref::release);
    assert_eq!(Ref::living().into_iter().map(Ref::describe).collect::<Vec<_>>(), [""; 0], "these leaked");
}

fn at(ax: &NativeAx, app: Element, token: u32) -> Element {
    ax.element_at(app, Point { x: token as i32, y: 0 }).unwrap()
}

#[test]
fn the_timeout_is_set_for_the_whole_process() {
    balanced(|ax, app| {
        assert_eq!(GLOBAL_TIMEOUT.get(), APP_DEADLINE.as_secs_f32());
        assert_eq!((ax.is_trusted(), ax.pid_of(app), ax.pid_of(ax.system_wide())), (true, Some(PID), None));
    });
}

#[test]
fn each_slot_has_its_own_value_or_error() {
    balanced(|ax, app| {
        let text = |text: &str| Ok(Value::Text(text.into()));
        let (names, expected): (Vec<_>, Vec<_>) = [
            ("AXTitle", text("a title that is longer than one buffer: 删除 😀")),
            ("AXHelp", text("a\u{fffd}b")),
            ("AXUnheardOf", Err(AxError::ATTRIBUTE_UNSUPPORTED)),
            ("AXDescription", Err(AxError::NO_VALUE)),
            ("AXEnabled", Ok(Value::Bool(true))),
            ("AXValue", Ok(Value::Number(0.25))),
            ("AXPosition", Ok(Value::Point(Point { x: -1280, y: 25 }))),
            ("AXSize", Ok(Value::Size { w: i32::MAX, h: 0 })),
            ("AXSelectedTextRange", Err(AxError::NO_VALUE)),
            ("AXURL", text("file:///files/7")),
        ]
        .into_iter()
        .unzip();
        assert_eq!(ax.attributes(app, &names), Ok(expected));
    });
}

#[test]
fn equal_references_are_one_element_and_rereading_keeps_nothing_more() {
    balanced(|ax, app| {
        let children = ax.page(app, "AXChildren", 0..usize::MAX).unwrap();
        let held = Ref::living().len();
        assert_eq!(ax.attributes(app, &["AXChildren"]), Ok(vec![Ok(Value::Elements(children.clone()))]));
        assert_eq!(ax.attributes(children[0], &["AXParent"]), Ok(vec![Ok(Value::Element(app))]));
        assert_eq!(ax.page(app, "AXChildren", 1..3).unwrap(), children[1..3]);
        assert_eq!((at(ax, app, 2), ax.count(app, "AXChildren")), (children[1], Ok(CHILDREN as usize)));
        assert_eq!(Ref::living().len(), held);
    });
}

#[test]
fn every_kind_of_value_is_written_as_it_is_read() {
    balanced(|ax, app| {
        let values = [
            Value::Text(String::new()),
            Value::Text("nul \0 and 😀".into()),
            Value::Bool(false),
            Value::Number(-2.5),
            Value::Element(app),
            Value::Elements(vec![app, at(ax, app, 3)]),
            Value::Point(Point { x: -4, y: 9 }),
            Value::Size { w: 640, h: 480 },
            Value::Range(3..8),
        ];
        for value in values {
            ax.set(app, "AXValue", &value).unwrap();
            assert_eq!(ax.attributes(app, &["AXValue"]), Ok(vec![Ok(value)]));
        }
        assert_eq!((ax.is_settable(app, "AXValue"), ax.is_settable(app, "AXRole")), (Ok(true), Ok(false)));
    });
}

#[test]
fn an_action_is_listed_and_performed_once() {
    balanced(|ax, app| {
        assert_eq!((ax.actions(app), ax.perform(app, "AXPress")), (Ok(vec!["AXPress".into()]), Ok(())));
        assert_eq!(PERFORMED.take(), ["AXPress"]);
    });
}

#[test]
fn failures_keep_their_codes_and_leak_nothing() {
    balanced(|ax, app| {
        let dead = at(ax, app, DEAD);
        assert_eq!(ax.attributes(dead, &["AXTitle"]), Err(AxError::INVALID_ELEMENT));
        assert_eq!(ax.set(dead, "AXValue", &Value::Text("x".into())), Err(AxError::INVALID_ELEMENT));
        assert_eq!(ax.page(app, "AXChildren", usize::MAX - 1..usize::MAX), Err(AxError::ILLEGAL_ARGUMENT));
        assert_eq!(ax.element_at(app, Point { x: -1, y: 0 }), Err(AxError::NO_VALUE));
        assert_eq!(ax.window_number(app), Err(AxError::NOT_IMPLEMENTED));
    });
}

#[test]
fn the_private_call_gives_the_window_number() {
    extern "C" fn get_window(_element: &AXUIElement, number: &mut u32) -> i32 {
        *number = 31;
        0
    }
    let ax = NativeAx::new(Some(get_window), |task| task());
    assert_eq!(ax.window_number(ax.application(PID)), Ok(31));
}

#[test]
fn a_released_element_is_dead_and_its_number_is_never_used_again() {
    balanced(|ax, app| {
        let (held, old) = (Ref::living().len(), at(ax, app, 3));
        ax.release(old);
        assert_eq!((Ref::living().len(), ax.actions(old)), (held, Err(AxError::INVALID_ELEMENT)));
        assert_ne!(at(ax, app, 3), old);
    });
}

#[test]
fn notifications_arrive_until_their_process_is_released() {
    balanced(|ax, app| {
        let (sender, notices) = mpsc::channel();
        ax.listen(Arc::new(move |notice| sender.send(notice).unwrap()));
        let known = at(ax, app, 3);
        assert_eq!([ax.observe(app, "AXValueChanged"), ax.observe(app, "AXValueChanged")], [Ok(()); 2]);
        notify(PID as i32, 3, "AXValueChanged");
        notify(PID as i32, 4, "AXValueChanged");
        ax.release_process(PID);
        notify(PID as i32, 3, "AXValueChanged");
        let notice = |element| Notice::Ax { pid: PID, element, name: "AXValueChanged".into() };
        assert_eq!(notices.try_iter().collect::<Vec<_>>(), [notice(known), notice(Element::UNKNOWN)]);
        assert_eq!(Ref::living().len(), 1, "only the system-wide element is left");
    });
}
