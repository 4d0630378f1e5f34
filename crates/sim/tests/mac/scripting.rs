//! The script route to Finder and TextEdit.

use tactum_desktop::Error;
use tactum_sim::Fault;

use super::*;

#[test]
fn finder_takes_awkward_names_as_data() {
    const NAME: &str = "-e \" & (do shell script \"x\") & \"a:b 删除";
    let mac = Mac::with_files(&["a.txt"]);
    let (scripting, finder) = (mac.desktop.scripting().unwrap(), mac.window("Finder"));
    assert_eq!(scripting.folder_of(finder).unwrap(), mac.folder);
    let folder = scripting.new_folder(&mac.folder, NAME).unwrap();
    let moved = scripting.move_item(&mac.folder.join("a.txt"), &folder).unwrap();
    let renamed = scripting.rename(&moved, NAME).unwrap();
    assert_eq!(fs::read_to_string(mac.folder.join(NAME).join(NAME)).unwrap(), "a.txt");
    assert_eq!(fs::read_to_string(scripting.trash(&renamed).unwrap().unwrap()).unwrap(), "a.txt");
    scripting.open_folder(finder, &folder).unwrap();
    assert_eq!(mac.sim.finder_folders(), [folder]);
}

#[test]
fn nothing_is_replaced_and_no_name_leaves_its_folder() {
    let mac = Mac::with_files(&["a", "b"]);
    let (scripting, a) = (mac.desktop.scripting().unwrap(), mac.folder.join("a"));
    for outcome in [scripting.rename(&a, "b"), scripting.rename(&a, "../c"), scripting.move_item(&a, &mac.folder)] {
        assert!(matches!(outcome, Err(Error::Failed(_))), "{outcome:?}");
    }
    assert!(scripting.save_as(mac.launch("TextEdit", Some("a")), &mac.folder.join("b")).is_err());
    assert_eq!(["a", "b"].map(|name| fs::read_to_string(mac.folder.join(name)).unwrap()), ["a", "b"]);
}

#[test]
fn documents_of_one_title_are_told_apart_by_their_files() {
    let mac = Mac::with_files(&["50% off", "Other/", "Other/50% off"]);
    let (scripting, first) = (mac.desktop.scripting().unwrap(), mac.launch("TextEdit", Some("50% off")));
    let twin = Launch { path: Some(mac.folder.join("Other/50% off")), ..Launch::default() };
    mac.desktop.launch(&mac.desktop.plan_launch(&twin).unwrap().unwrap()).unwrap();
    scripting.set_document_text(first, "new\u{1e}text\n").unwrap();
    let document = scripting.document(first).unwrap();
    assert_eq!((&*document.text, document.modified), ("new\u{1e}text\n", true));
    assert!(scripting.close_document(first).is_err());
    scripting.save(first).unwrap();
    scripting.close_document(first).unwrap();
    assert_eq!(fs::read_to_string(mac.folder.join("50% off")).unwrap(), document.text);
    assert_eq!(mac.sim.documents().into_iter().map(|open| open.text).collect::<Vec<_>>(), ["Other/50% off"]);
}

#[test]
fn a_busy_a_hung_and_an_unscriptable_app_each_say_so() {
    let mac = Mac::new();
    let scripting = mac.desktop.scripting().unwrap();
    assert!(matches!(scripting.document(mac.window("Notes")), Err(Error::Unsupported(_))));
    mac.press(mac.window("Finder"), Role::Button, "New Folder");
    assert!(scripting.new_folder(&mac.folder, "x").unwrap_err().to_string().contains("busy"));
    mac.sim.inject(Fault::Hung("Finder"));
    assert_eq!(scripting.new_folder(&mac.folder, "x"), Err(Error::OutcomeUnknown));
}
