//! Runs the role, id, diff and risk code over each recorded tree (`*.txt`) in the folder that it is given.

use std::collections::HashSet;
use std::error::Error;
use std::path::Path;
use std::{env, fs};

use tactum_desktop::{Reach, WindowId, recording};
use tactum_risk::{AppName, Level, Policy};
use tactum_scene::{Ids, Lookup, Role, Scene, diff};
use tactum_sim::Sim;

const APP: &str = "Recorded";
/// Each of these in a recording must come out as one control.
const CONTROLS: [&str; 9] = [
    "AXButton",
    "AXCheckBox",
    "AXDisclosureTriangle",
    "AXLink",
    "AXMenuButton",
    "AXPopUpButton",
    "AXRadioButton",
    "AXSlider",
    "AXTextArea",
];
const HARMLESS: [&str; 5] = ["Cancel", "Minimize", "Full Screen", "Zoom", "Clear search"];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args_os().nth(1).ok_or("name a folder of recorded trees")?;
    let mut files = fs::read_dir(&folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    files.sort();
    if files.is_empty() {
        return Err("the folder holds no .txt file".into());
    }
    for file in &files {
        print!("{}: ", file.file_name().unwrap_or_default().display());
        check(file)?;
    }
    println!("All {} trees passed.", files.len());
    Ok(())
}

fn scenes(sim: &Sim) -> Result<Vec<(WindowId, Scene)>, tactum_desktop::Error> {
    let desktop = sim.desktop();
    let mut windows: Vec<_> = desktop.windows()?.into_iter().filter(|window| window.app.name == APP).collect();
    windows.sort_by_key(|window| window.id);
    windows
        .iter()
        .map(|window| Ok((window.id, Scene::from_nodes(desktop.read(window.id, None, Reach::Shown)?))))
        .collect()
}

fn controls(scene: &Scene) -> impl Iterator<Item = usize> {
    scene.indices().filter(|at| scene[*at].role.is_control() && scene[*at].role != Role::Menu)
}

fn check(file: &Path) -> Result<(), Box<dyn Error>> {
    let (text, home) = (fs::read_to_string(file)?, tempfile::tempdir()?);
    let sim = Sim::start(home.path());
    sim.load_recording(APP, &text)?;
    let first = scenes(&sim)?;

    let is_control =
        |line: &&recording::Line| CONTROLS.contains(&&*line.role) && line.get("subrole") != Some("AXSortButton");
    let found: usize = first.iter().map(|(_, scene)| controls(scene).count()).sum();
    let recorded = recording::parse(&text)?.iter().filter(is_control).count();
    assert!(found >= recorded, "{recorded} controls were recorded, and {found} are read");

    sim.rebuild_elements(APP);
    let (mut ids, mut issued, mut followed) = (Ids::default(), HashSet::new(), 0);
    for ((window, before), (_, after)) in first.iter().zip(&scenes(&sim)?) {
        assert_eq!(diff(before, after), [], "a tree that is rebuilt as it was has not changed");
        let named: Vec<_> = controls(before).map(|at| (at, ids.id_of(window.0, before, at, &|_| false))).collect();
        for (at, id) in named {
            assert_eq!(ids.look_up(&id, before, &|_| false), Lookup::Found(at), "{id} names its element");
            assert!(issued.insert(id), "each id is given once");
        }
        for id in issued.iter().filter(|id| ids.window_of(id) == Some(window.0)).collect::<Vec<_>>() {
            let Lookup::Found(old) = ids.look_up(id, before, &|_| false) else { continue };
            if let Lookup::Found(new) = ids.look_up(id, after, &|handle| after.index_of(handle).is_none()) {
                assert_eq!(new, old, "{id} went over to another element");
                followed += 1;
            }
        }
    }

    if text.contains("value=bool:false") {
        let before = scenes(&sim)?;
        sim.load_recording(APP, &text.replacen("value=bool:false", "value=bool:true", 1))?;
        let changes: usize = before.iter().zip(&scenes(&sim)?).map(|((_, old), (_, new))| diff(old, new).len()).sum();
        assert_eq!(changes, 1, "one toggle is one change");
    }

    let (policy, app, mut held) = (Policy::default(), AppName::new(APP, APP), Vec::new());
    for (scene, at) in first.iter().flat_map(|(_, scene)| controls(scene).map(move |at| (scene, at))) {
        let (label, is_held) = (&scene[at].label, policy.rate_element(&app, scene, at).level == Level::High);
        assert!(is_held || !(scene[at].role == Role::Button && label.starts_with("Delete")), "{label:?} is not held");
        assert!(!is_held || !HARMLESS.contains(&label.as_str()), "{label:?} is held");
        held.extend((is_held && !held.contains(label)).then(|| label.clone()));
    }
    println!("{found} controls, {followed} ids follow a rebuild, held: {held:?}");
    Ok(())
}
