//! Colours: how far apart they are, and what to call them.

use std::collections::HashMap;
use std::fmt;

use serde::{Serialize, Serializer};

/// Serialized as `"#rrggbb"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    pub const BLACK: Self = Self([0; 3]);
    pub const WHITE: Self = Self([255; 3]);

    /// The largest difference in any channel.
    pub fn distance(self, other: Self) -> u8 {
        let ([r, g, b], [r2, g2, b2]) = (self.0, other.0);
        r.abs_diff(r2).max(g.abs_diff(g2)).max(b.abs_diff(b2))
    }

    pub(crate) fn brightest(self) -> u8 {
        self.distance(Self::BLACK)
    }

    /// 0 for a grey.
    pub(crate) fn chroma(self) -> u8 {
        self.brightest() - (255 - self.distance(Self::WHITE))
    }

    /// `self` with `alpha` 255ths of `ink` laid over it.
    pub(crate) fn blend(self, ink: Self, alpha: u8) -> Self {
        let mix = |under: u8, over: u8| {
            (u32::from(under) * u32::from(255 - alpha) + u32::from(over) * u32::from(alpha) + 127) / 255
        };
        Self(std::array::from_fn(|channel| mix(self.0[channel], ink.0[channel]) as u8))
    }

    /// How much of `ink` over `paper` gives this colour, if any amount does.
    pub(crate) fn share_of(self, ink: Self, paper: Self) -> Option<f64> {
        let from_paper = |colour: Self| [0, 1, 2].map(|at| f64::from(colour.0[at]) - f64::from(paper.0[at]));
        let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        let (seen, full) = (from_paper(self), from_paper(ink));
        let share = (dot(seen, full) / dot(full, full).max(1.0)).clamp(0.0, 1.0);
        (self.distance(paper.blend(ink, (share * 255.0) as u8)) <= 20).then_some(share)
    }

    /// Each distinct colour with its count, the commonest first.
    pub(crate) fn tally(colours: impl IntoIterator<Item = Self>) -> Vec<(Self, usize)> {
        let mut counts: HashMap<Self, usize> = HashMap::new();
        colours.into_iter().for_each(|colour| *counts.entry(colour).or_default() += 1);
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(colour, count)| (std::cmp::Reverse(count), colour));
        counts
    }

    pub(crate) fn commonest(colours: impl IntoIterator<Item = Self>) -> Option<Self> {
        Self::tally(colours).first().map(|&(colour, _)| colour)
    }

    /// The everyday word for it.
    pub fn name(self) -> &'static str {
        if self.chroma() < 24 {
            return match self.brightest() {
                0..48 => "black",
                48..232 => "grey",
                _ => "white",
            };
        }
        let [r, g, b] = self.0.map(f32::from);
        let hue = (3f32.sqrt() * (g - b)).atan2(2.0 * r - g - b).to_degrees().rem_euclid(360.0);
        match hue as u32 {
            8..45 if self.brightest() < 170 => "brown",
            15..42 => "orange",
            42..70 => "yellow",
            70..165 => "green",
            165..195 => "teal",
            195..255 => "blue",
            255..305 => "purple",
            305..350 => "pink",
            _ => "red",
        }
    }

    fn hex(self) -> String {
        let [r, g, b] = self.0;
        format!("#{r:02x}{g:02x}{b:02x}")
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} {}", self.name(), self.hex())
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.hex())
    }
}
