//! Checks the hash chain, and names the first place where it breaks.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::folder::{Folder, Segment};
use crate::head::Head;
use crate::record::{self, Envelope, Link, VERSION};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verification {
    /// How many records were found in order, up to the break if there is one.
    pub records: u64,
    /// Half-written lines that a crash left. They are no part of the chain.
    pub torn_lines: u64,
    /// The hash of the last good record. Kept elsewhere, it shows later whether the past was rewritten.
    pub last_hash: String,
    pub broken: Option<Break>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Break {
    /// The number of the first record that is not as it was written.
    pub seq: u64,
    pub fault: Fault,
    pub file: PathBuf,
    pub line: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    #[error("does not match its hash: it was edited or damaged")]
    Edited,
    #[error("is not in its place: records were removed, added or reordered")]
    Misplaced,
    #[error("is not the one that the chain goes on from: it was replaced")]
    Replaced,
    #[error("is missing: the oldest records were removed, and not by rotation")]
    CutStart,
    #[error("is missing: the newest records were cut off")]
    CutTail,
    #[error("may be missing: the head file, which says where the journal ends, is gone or damaged")]
    NoHead,
    #[error("is in a newer format: update Tactum to check it")]
    NewerFormat,
}

impl Verification {
    pub fn is_intact(&self) -> bool {
        self.broken.is_none()
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Break { seq, fault, file, line }) = &self.broken {
            return write!(f, "The journal is broken. Record {seq} {fault} ({}, line {line}).", file.display());
        }
        write!(f, "The journal is intact. Records: {}.", self.records)?;
        if self.torn_lines > 0 {
            write!(f, " Lines left half written by a crash: {}.", self.torn_lines)?;
        }
        Ok(())
    }
}

pub fn verify(folder: &Folder) -> io::Result<Verification> {
    let snapshot = folder.snapshot()?;
    let mut walk = Walk { head: snapshot.head, ..Walk::default() };
    let mut broken = None;
    for segment in &snapshot.segments {
        broken = walk.through(segment)?;
        if broken.is_some() {
            break;
        }
    }
    let broken = broken.or_else(|| walk.check_tail(&folder.head_path())).or_else(|| walk.check_start());
    Ok(Verification { records: walk.records, torn_lines: walk.torn_lines, last_hash: walk.last.hash, broken })
}

#[derive(Default)]
struct Walk {
    head: Option<Head>,
    records: u64,
    torn_lines: u64,
    last: Link,
    /// The first record found, and the oldest that rotation says it kept.
    first: Option<(u64, PathBuf)>,
    oldest_kept: Option<u64>,
    /// The line being looked at.
    file: PathBuf,
    line: u64,
}

impl Walk {
    fn through(&mut self, segment: &Segment) -> io::Result<Option<Break>> {
        (self.file, self.line) = (segment.path.clone(), 0);
        if self.first.is_none() {
            self.last.seq = segment.first.saturating_sub(1);
        }
        let mut reader = BufReader::new((&segment.file).take(segment.length));
        // A line that is no record stands accused until the next record vouches that it was found torn.
        let mut suspect: Option<Break> = None;
        let mut bytes = Vec::new();
        while reader.read_until(b'\n', &mut bytes)? > 0 {
            self.line += 1;
            let whole = bytes.strip_suffix(b"\n");
            match record::unseal(whole.unwrap_or(&bytes)) {
                Some((envelope, link)) => {
                    let is_excused = envelope.after_tear && (self.records == 0 || envelope.prev == self.last.hash);
                    let broken = suspect.take().filter(|_| !is_excused).or_else(|| self.accept(&envelope, link));
                    if broken.is_some() {
                        return Ok(broken);
                    }
                }
                None => {
                    self.torn_lines += 1;
                    // An unfinished last line is what a crash leaves, even a crash while mending an earlier tear.
                    suspect = whole.and(suspect.or_else(|| Some(self.at_next(Fault::Edited))));
                }
            }
            bytes.clear();
        }
        Ok(suspect)
    }

    fn accept(&mut self, envelope: &Envelope, link: Link) -> Option<Break> {
        if envelope.v > VERSION {
            return Some(self.at_next(Fault::NewerFormat));
        }
        if self.first.is_none() {
            self.first = Some((link.seq, self.file.clone()));
        } else if link.seq != self.last.seq.saturating_add(1) {
            return Some(self.at_next(Fault::Misplaced));
        } else if envelope.prev != self.last.hash {
            return Some(Break { seq: self.last.seq, ..self.at_next(Fault::Replaced) });
        }
        if self.head.as_ref().is_some_and(|head| head.last.seq == link.seq && head.last != link) {
            return Some(self.at_next(Fault::Replaced));
        }
        self.oldest_kept = envelope.oldest.or(self.oldest_kept);
        self.last = link;
        self.records += 1;
        None
    }

    fn check_tail(&self, head_path: &Path) -> Option<Break> {
        let fault = match &self.head {
            Some(head) if head.last.seq > self.last.seq => Fault::CutTail,
            // The head follows its record, so a kill during the very first append leaves none.
            None if self.records > 1 => Fault::NoHead,
            _ => return None,
        };
        Some(Break { file: head_path.into(), line: 1, ..self.at_next(fault) })
    }

    /// Comes last, since it is the newest records that say how much rotation has dropped.
    fn check_start(&self) -> Option<Break> {
        let oldest = self.oldest_kept.unwrap_or(1);
        let (_, file) = self.first.as_ref().filter(|(first, _)| *first > oldest)?;
        Some(Break { seq: oldest, fault: Fault::CutStart, file: file.clone(), line: 1 })
    }

    fn at_next(&self, fault: Fault) -> Break {
        Break { seq: self.last.seq.saturating_add(1), fault, file: self.file.clone(), line: self.line }
    }
}
