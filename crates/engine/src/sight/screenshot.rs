//! `screenshot`, the pictures of `observe`, and the way back from a pixel of one to a point of a window.

use std::collections::{HashMap, VecDeque};
use std::io::Write;
use std::path::Path;

use serde_json::json;
use tactum_scene::{Point, Rect, Scene, text};
use tactum_vision::{Budget, Encoded, Format, Mapping, Mark, Picture};

use super::camera::frame_of;
use crate::call::Call;
use crate::present::DEFAULT_BUDGET;
use crate::reply::{EncodedImage, Outcome, Reply};
use crate::request::{ImageFormat, Screenshot};
use crate::stop::{Result, Stop};
use crate::watch::{Need, View};
use crate::windows::Win;

/// Under Claude Desktop's 1 MB once in Base64, and under the size at which models' services shrink an image unasked.
const INLINE: Budget = Budget { bytes: 700_000, pixels: 1_150_000, longest_side: 1_568 };
const IMAGES_KEPT: usize = 64;
const USUAL_QUALITY: u8 = 80;

#[derive(Clone)]
struct ShownImage {
    name: String,
    mapping: Mapping,
    /// The window and its size then. `None` for the screen.
    window: Option<(u64, (i32, i32))>,
}

#[derive(Default)]
pub(crate) struct ShownImages {
    recent: VecDeque<ShownImage>,
    count: usize,
    /// The fingerprint of each region that was read, by window.
    pub(super) regions: HashMap<(u64, Rect), u64>,
}

fn format_of(shot: &Screenshot) -> Result<Format> {
    let is_named_jpeg = shot
        .save
        .as_ref()
        .and_then(|path| path.extension())
        .is_some_and(|end| end.eq_ignore_ascii_case("jpg") || end.eq_ignore_ascii_case("jpeg"));
    match (shot.format, shot.quality) {
        (_, Some(0 | 101..)) => Err(Stop::invalid("`quality` must be from 1 to 100")),
        (Some(ImageFormat::Png), Some(_)) => Err(Stop::invalid("`quality` is for JPEG; PNG has none")),
        (Some(ImageFormat::Png), None) => Ok(Format::Png),
        (None, None) if !is_named_jpeg => Ok(Format::Png),
        (_, quality) => Ok(Format::Jpeg { quality: quality.unwrap_or(USUAL_QUALITY) }),
    }
}

/// Numbers the controls of the outline in `reply`, both there and in the picture.
fn add_marks(picture: &mut Picture, reply: &mut Reply) {
    let area = picture.mapping().area();
    let markable =
        reply.elements.iter().flatten().filter(|element| element.actions.iter().any(|action| action != "scroll"));
    let marked: Vec<_> =
        markable.filter_map(|element| Some((element.id.clone(), element.bounds?.intersection(area)?))).collect();
    let marks: Vec<_> = marked
        .iter()
        .zip(1..)
        .map(|((_, bounds), number): (_, usize)| Mark { label: number.to_string(), bounds: *bounds })
        .collect();
    let drawn = picture.mark(&marks);
    let numbers: Vec<_> = marked
        .iter()
        .zip(&marks)
        .zip(drawn)
        .filter(|(_, label)| label.is_some())
        .map(|(((id, _), mark), _)| (id, &mark.label))
        .collect();
    let with_number = |line: &str| {
        let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
        let number = numbers.iter().find(|(id, _)| rest.split(' ').next() == Some(id.as_str()));
        number.map_or_else(|| line.to_owned(), |(_, number)| format!("{indent}[{number}] {rest}"))
    };
    reply.outline = reply.outline.lines().map(with_number).collect::<Vec<_>>().join("\n");
    reply.add_detail("marks", numbers.iter().map(|(id, number)| json!({"mark": number, "id": id})).collect::<Vec<_>>());
}

impl Call<'_> {
    pub fn screenshot(&self, shot: &Screenshot) -> Result<Reply> {
        let mut reply = Reply::default();
        let Some(display) = &shot.display else {
            let view = self.view(&self.window(shot.window.as_deref())?, Need::SHOWN)?;
            self.turn_to(&view.window);
            if shot.marks == Some(true) {
                self.outline(&self.seeing(&view), Scene::ROOT, DEFAULT_BUDGET, &mut reply);
            } else {
                self.presenter(&view).header(&mut reply);
            }
            self.add_picture(&view, shot, &mut reply)?;
            return Ok(reply);
        };
        if shot.window.is_some() || shot.marks == Some(true) {
            return Err(Stop::invalid("`display` goes with neither `window` nor `marks`"));
        }
        let whole = match display.trim().parse() {
            Ok(number) => self.display(number)?.bounds,
            Err(_) if display.trim() == "all" => {
                self.desktop().displays()?.iter().map(|display| display.bounds).reduce(Rect::union).unwrap_or_default()
            }
            Err(_) => return Err(Stop::invalid("`display` is a number from `list what=displays`, or all")),
        };
        let area =
            shot.region.map_or(Some(whole), |region| Rect::from(region).moved_by(whole.x, whole.y).intersection(whole));
        let area = area.ok_or_else(|| {
            Stop::invalid(format!("`region` lies outside the display, which is {}×{}", whole.w, whole.h))
        })?;
        self.deliver_picture(self.picture_of_screen(area)?, None, shot, &mut reply)?;
        Ok(reply)
    }

    /// With `shot.marks`, the outline must be in `reply` already.
    pub fn add_picture(&self, view: &View, shot: &Screenshot, reply: &mut Reply) -> Result<()> {
        let picture = self.picture_of(&view.window, &view.scene)?;
        let picture = match shot.region {
            Some(region) => picture.crop(region.into())?,
            None => picture,
        };
        self.deliver_picture(picture, Some(&view.window), shot, reply)
    }

    fn deliver_picture(
        &self,
        mut picture: Picture,
        window: Option<&Win>,
        shot: &Screenshot,
        reply: &mut Reply,
    ) -> Result<()> {
        let format = format_of(shot)?;
        let pixels_to_a_point = f64::from(picture.mapping().width()) / f64::from(picture.mapping().area().w);
        let factor = shot.scale.map_or(1.0 / pixels_to_a_point, |scale| scale / pixels_to_a_point);
        if factor != 1.0 {
            picture = picture.scale(factor)?;
        }
        // A scale that was asked for is kept for as long as the bytes allow.
        let budget =
            if shot.scale.is_some() { Budget { pixels: u64::MAX, longest_side: 8_000, ..INLINE } } else { INLINE };
        if shot.marks == Some(true) {
            picture = if shot.save.is_some() { picture } else { picture.fit(budget)?.into_owned() };
            add_marks(&mut picture, reply);
        }
        let Encoded { bytes, mapping } =
            if shot.save.is_some() { picture.encode(format)? } else { picture.encode_within(format, budget)? };
        let saved =
            shot.save.as_ref().map(|path| self.save(&self.client.working_dir.join(path), &bytes)).transpose()?;
        let images = &mut self.session.lock().images;
        images.count += 1;
        let (name, area) = (format!("i{}", images.count), mapping.area());
        let window = window.map(|window| (window.number, (window.bounds.w, window.bounds.h)));
        images.recent.push_front(ShownImage { name: name.clone(), mapping, window });
        images.recent.truncate(IMAGES_KEPT);
        let (width, height) = (mapping.width(), mapping.height());
        let saved_as = saved.as_ref().map(|path| format!(", saved as {}", text::quote(path))).unwrap_or_default();
        reply.add_line(format!("image {name}: {width}×{height} pixels of box {:?}{saved_as}. Pass image={name} with an x and y read off it", <[i32; 4]>::from(area)));
        reply.add_detail("image", json!({"id": name, "width": width, "height": height, "box": area, "scale": f64::from(width) / f64::from(area.w), "path": saved}));
        reply.images.extend(saved.is_none().then(|| EncodedImage { mime_type: format.media_type(), bytes }));
        Ok(())
    }

    /// Never over another file.
    fn save(&self, path: &Path, bytes: &[u8]) -> Result<String> {
        let shown = path.to_string_lossy().into_owned();
        self.check_may_act().and_then(|()| self.check_path(&shown))?;
        let refused = |error: std::io::Error| match error.kind() {
            std::io::ErrorKind::AlreadyExists => {
                Stop::invalid(format!("{} exists and was left as it is; `save` needs a new name", text::quote(&shown)))
            }
            _ => Stop::new(Outcome::Failed, format!("cannot write {}: {error}", text::quote(&shown))),
        };
        std::fs::File::create_new(path).and_then(|mut file| file.write_all(bytes)).map_err(refused)?;
        Ok(shown)
    }

    /// The window that a pixel of an image shows, and the point in it.
    pub fn point_in_image(&self, name: &str, x: f64, y: f64) -> Result<(Win, Point)> {
        let image = self.session.lock().images.recent.iter().find(|image| image.name == name.trim()).cloned();
        let unknown = || {
            Stop::new(
                Outcome::NotFound,
                format!(
                    "{} is no recent image of this client's; take a `screenshot`",
                    text::quote(&text::shorten(name, 40))
                ),
            )
        };
        let ShownImage { name, mapping, window } = image.ok_or_else(unknown)?;
        let outside =
            || Stop::invalid(format!("{x},{y} is outside {name}, which is {}×{}", mapping.width(), mapping.height()));
        let point = mapping.to_point(Point { x: x.floor() as i32, y: y.floor() as i32 }).ok_or_else(outside)?;
        if let Some((number, size)) = window {
            let window = self.choose(&self.windows()?, Some(&format!("w{number}")))?.clone();
            if (window.bounds.w, window.bounds.h) != size {
                return Err(Stop::new(
                    Outcome::Stale,
                    format!("{} has been resized since {name} was taken; take another", window.id_text()),
                ));
            }
            return Ok((window, point));
        }
        let front = self
            .windows()?
            .into_iter()
            .find(|window| !window.minimized && !window.elsewhere && window.bounds.contains(point));
        let window =
            front.ok_or_else(|| Stop::new(Outcome::NotFound, format!("no window lies at {x},{y} of {name}")))?;
        let scale =
            f64::from(frame_of(&window, &self.view(&window, Need::SHOWN)?.scene).w) / f64::from(window.bounds.w);
        let inside = |global: i32, origin: i32| (f64::from(global - origin) * scale) as i32;
        let point = Point { x: inside(point.x, window.bounds.x), y: inside(point.y, window.bounds.y) };
        Ok((window, point))
    }
}
