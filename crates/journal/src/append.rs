//! Adds one record to the chain, rotating files and mending after a crash.
//!
//! Nothing is kept between appends. Each opens the files by name, so it sees what other daemons wrote, and notices a
//! folder that was removed or closed to writing.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::{FileExt, MetadataExt};

use jiff::Timestamp;

use crate::backwards;
use crate::clip;
use crate::folder::{Folder, if_present};
use crate::head::{Head, HeadFile};
use crate::record::{self, Body, Envelope, Link, VERSION};

/// How much is kept on disk.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// A file takes no more records once it is this long.
    pub file_bytes: u64,
    pub files: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { file_bytes: 4 << 20, files: 16 }
    }
}

/// Where the next record goes.
struct Place {
    last: Link,
    segment: u64,
    /// The files to drop once the record is written, and the oldest that stays.
    expired: Vec<u64>,
    oldest: Option<u64>,
}

pub fn append(folder: &Folder, limits: Limits, body: &Body, durable: bool) -> io::Result<Link> {
    let body = clip::encode(body)?;
    let head_file = HeadFile::lock_to_write(folder)?;
    let place = match head_file.read()? {
        Some(head) if head.length < limits.file_bytes && is_current(folder, &head) => {
            Place { last: head.last, segment: head.segment, expired: Vec::new(), oldest: None }
        }
        head => find_place(folder, limits, head)?,
    };
    let (mut file, before) =
        folder.create(&folder.segment_path(place.segment), OpenOptions::new().read(true).append(true))?;

    let after_tear = ends_mid_line(&file, before.len())?;
    let envelope = Envelope {
        v: VERSION,
        seq: place.last.seq.saturating_add(1),
        time: Timestamp::now(),
        prev: place.last.hash,
        oldest: place.oldest,
        after_tear,
    };
    let mut line = if after_tear { vec![b'\n'] } else { Vec::new() };
    let last = record::seal(&envelope, &body, &mut line)?;
    file.write_all(&line)?;
    if durable {
        file.sync_data()?;
        // The file may be new, and its name lives in the folder.
        File::open(folder.path())?.sync_all()?;
    }
    if file.metadata()?.nlink() == 0 {
        return Err(io::Error::other("its file was removed during the write"));
    }

    let head = Head { v: VERSION, last, segment: place.segment, length: before.len() + line.len() as u64 };
    head_file.write(&head)?;
    for number in place.expired {
        if_present(fs::remove_file(folder.segment_path(number)))?;
    }
    Ok(head.last)
}

fn is_current(folder: &Folder, head: &Head) -> bool {
    fs::metadata(folder.segment_path(head.segment)).is_ok_and(|file| file.len() == head.length)
}

/// Works from the files themselves: at the first append, at a rotation, and when the head disagrees with them.
fn find_place(folder: &Folder, limits: Limits, head: Option<Head>) -> io::Result<Place> {
    let segments = folder.segments()?;
    let on_disk = backwards::last_link(&segments)?;
    // A head that is ahead means that records were cut off. Going on from it keeps the gap in evidence.
    let last = head.map(|head| head.last).filter(|last| last.seq >= on_disk.seq).unwrap_or(on_disk);

    let mut numbers: Vec<_> = segments.iter().map(|segment| segment.first).collect();
    let has_room = match segments.last() {
        // A tear is mended in the file that has it.
        Some(newest) => newest.length < limits.file_bytes || ends_mid_line(&newest.file, newest.length)?,
        None => false,
    };
    let segment = match numbers.last() {
        Some(&newest) if has_room || newest > last.seq => newest,
        _ => {
            numbers.push(last.seq.saturating_add(1));
            last.seq.saturating_add(1)
        }
    };
    let kept = numbers.split_off(numbers.len().saturating_sub(limits.files.max(1)));
    let oldest = kept.first().copied().filter(|_| !numbers.is_empty());
    Ok(Place { last, segment, expired: numbers, oldest })
}

fn ends_mid_line(file: &File, length: u64) -> io::Result<bool> {
    let mut last = [b'\n'];
    if let Some(offset) = length.checked_sub(1) {
        file.read_exact_at(&mut last, offset)?;
    }
    Ok(last != [b'\n'])
}
