//! Prints what is made out in PNG files: `cargo run -p tactum-vision --example read -- charts FILE...`.

#[cfg(target_os = "linux")]
#[path = "../tests/support/models.rs"]
mod models;
#[cfg(target_os = "linux")]
#[path = "../tests/support/png_file.rs"]
mod png_file;

#[cfg(target_os = "linux")]
fn main() {
    use tactum_vision::{Picture, Structure, ocr::Ocr};

    let mut arguments = std::env::args().skip(1);
    let wanted = arguments.next().expect("name any of text,shapes,zones,cards,charts,overlay and then the files");
    let mut ocr = Ocr::new(models::folder());
    for file in arguments {
        println!("{file}");
        let image = png_file::decode(&std::fs::read(file).unwrap());
        let lines = ocr.read(&image).unwrap();
        let area = tactum_scene::Rect::new(0, 0, image.width as i32, image.height as i32);
        let picture = Picture::new(image, area).unwrap();
        let structure = Structure::new(&picture, &lines);
        for kind in wanted.split(',') {
            match kind {
                "text" => lines.iter().for_each(|line| println!("{:?} {:?}", <[i32; 4]>::from(line.bounds), line.text)),
                "shapes" => structure.shapes().iter().for_each(|shape| println!("{shape}")),
                "zones" => println!("{}", structure.zones()),
                "cards" => structure.cards().iter().for_each(|card| println!("{card}")),
                "charts" => structure.charts().iter().for_each(|chart| println!("{chart}")),
                "overlay" => structure.overlay().iter().for_each(|overlay| println!("{overlay}")),
                _ => panic!("{kind} is none of text, shapes, zones, cards, charts and overlay"),
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {}
