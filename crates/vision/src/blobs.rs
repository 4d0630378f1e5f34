//! Connected patches of pixels, found from their horizontal runs.

use tactum_scene::Rect;

/// The pixels `start..end` of row `y`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub y: i32,
    pub start: i32,
    pub end: i32,
}

impl Run {
    pub fn len(self) -> i32 {
        self.end - self.start
    }

    fn bounds(self) -> Rect {
        Rect::new(self.start, self.y, self.len(), 1)
    }
}

pub(crate) struct Blob {
    pub bounds: Rect,
    pub area: i64,
    /// From the top, and each row from the left.
    pub runs: Vec<Run>,
}

/// The stretches of `range` where `set` holds, carried across holes of up to `bridge`.
pub(crate) fn stretches(
    range: std::ops::Range<i32>,
    bridge: i32,
    set: impl Fn(i32) -> bool,
) -> Vec<std::ops::Range<i32>> {
    let mut found: Vec<std::ops::Range<i32>> = Vec::new();
    for at in range.filter(|&at| set(at)) {
        match found.last_mut() {
            Some(last) if at - last.end <= bridge => last.end = at + 1,
            _ => found.push(at..at + 1),
        }
    }
    found
}

/// The patches of `area` where `set` holds, carried across holes of up to `bridge` pixels in a row.
pub(crate) fn where_set(area: Rect, bridge: i32, set: impl Fn(i32, i32) -> bool) -> Vec<Blob> {
    let row = |y| {
        let found = stretches(area.x..area.right(), bridge, |x| set(x, y));
        found.into_iter().map(move |stretch| Run { y, start: stretch.start, end: stretch.end })
    };
    connect(&(area.y..area.bottom()).flat_map(row).collect::<Vec<_>>(), |_, _| true)
}

/// Groups runs, given in reading order, that touch (corners count) and are `alike`.
pub(crate) fn connect(runs: &[Run], alike: impl Fn(Run, Run) -> bool) -> Vec<Blob> {
    let mut parents: Vec<usize> = (0..runs.len()).collect();
    let mut first_above = 0;
    for (index, &run) in runs.iter().enumerate() {
        while (runs[first_above].y, runs[first_above].end) < (run.y - 1, run.start) {
            first_above += 1;
        }
        for above in (first_above..index).take_while(|&above| runs[above].y < run.y && runs[above].start <= run.end) {
            if alike(runs[above], run) {
                let (a, b) = (root(&mut parents, above), root(&mut parents, index));
                parents[a.max(b)] = a.min(b);
            }
        }
    }
    let mut blobs: Vec<Blob> = Vec::new();
    let mut blob_of = vec![0; runs.len()];
    for (index, &run) in runs.iter().enumerate() {
        let first = root(&mut parents, index);
        if first == index {
            blob_of[index] = blobs.len();
            blobs.push(Blob { bounds: run.bounds(), area: 0, runs: Vec::new() });
        }
        let blob = &mut blobs[blob_of[first]];
        blob.bounds = blob.bounds.union(run.bounds());
        blob.area += i64::from(run.len());
        blob.runs.push(run);
    }
    blobs
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}
