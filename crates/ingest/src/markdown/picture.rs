//! Scans and photos, made ready for a recogniser: upright, grey, evenly lit and of a bounded size.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, GrayImage, ImageDecoder, ImageError, ImageReader};
use senn_core::messages;
use serde::{Deserialize, Serialize};
use tiff::decoder::Decoder;
use tiff::tags::ByteOrder;

use super::DAMAGED;
use super::blocks::{self, Block};

/// In pixels: that of A4 at 300 to the inch.
pub const LONGEST_SIDE: u32 = 3508;
/// In a text, a smaller picture is a logo or an illustration, and needs no warning.
pub const LARGE_SQUARE_CM: f64 = 100.0;
pub const LARGE_PICTURES: &str = messages::UNREAD_PICTURES;
pub const JPEG_QUALITY: u8 = 88;
/// One file gets no more than this recognised.
const MOST_PICTURES: usize = 100;
const MOST_BYTES: usize = 60 << 20;
/// No stroke of a letter is wider than twice this share of the longer side.
const STROKES_ALONG_SIDE: usize = 150;
const DARK: usize = 80;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    /// What a warning calls it.
    pub place: String,
    #[serde(with = "base64_text")]
    pub jpeg: Vec<u8>,
    /// Markdown of the little text that is printed on it, to keep if it is not read.
    pub stamp: String,
}

/// How much of one file has gone to the recogniser.
#[derive(Default)]
pub struct Allowance {
    pictures: usize,
    bytes: usize,
}

impl Allowance {
    /// The picture that `draw` gives, or why there is none.
    pub fn take(
        &mut self,
        place: String,
        stamp: Vec<Block>,
        draw: impl FnOnce() -> Option<DynamicImage>,
    ) -> Block {
        if self.pictures == MOST_PICTURES || self.bytes > MOST_BYTES {
            let reason = messages::TOO_MANY_SCANS;
            return Block::Unread(messages::unread_part(&place, reason));
        }
        let Some(jpeg) = draw().and_then(prepared) else {
            return Block::Unread(messages::damaged_part(&place));
        };
        (self.pictures, self.bytes) = (self.pictures + 1, self.bytes + jpeg.len());
        Block::Picture(Picture { place, jpeg, stamp: blocks::to_markdown(&stamp) })
    }
}

/// A JPEG, a PNG, or a TIFF with all its pages.
pub fn read(mut file: Vec<u8>, allowance: &mut Allowance) -> Result<Vec<Block>, String> {
    if is_cut_off_jpeg(&file) {
        return Err(DAMAGED.into());
    }
    let starts = tiff_pages(&file);
    if starts.len() < 2 {
        let image = decode(&file)?;
        return Ok(vec![allowance.take(messages::THE_PICTURE.into(), Vec::new(), || Some(image))]);
    }
    let mut blocks = Vec::new();
    for (number, start) in (1..).zip(starts) {
        // The decoder reads only the page to which the header points.
        file[4..8].copy_from_slice(&start);
        let page = allowance.take(messages::page(number), Vec::new(), || decode(&file).ok());
        blocks.extend([Block::Page, page]);
    }
    Ok(blocks)
}

/// The decoder would paint the rest grey. Such a file ends within a scan, which has no markers.
fn is_cut_off_jpeg(file: &[u8]) -> bool {
    let is_marker = |pair: &[u8]| pair[0] == 0xff && !matches!(pair[1], 0 | 0xd0..=0xd7);
    file.starts_with(b"\xff\xd8")
        && file.windows(2).rfind(|pair| is_marker(pair)) == Some(b"\xff\xda")
}

/// Where each page of a TIFF starts, as its header would say it.
fn tiff_pages(file: &[u8]) -> Vec<[u8; 4]> {
    let Ok(mut decoder) = Decoder::new(Cursor::new(file)) else { return Vec::new() };
    let mut starts = Vec::new();
    while let Some(start) = decoder.ifd_pointer().and_then(|start| u32::try_from(start.0).ok()) {
        let is_big_endian = decoder.byte_order() == ByteOrder::BigEndian;
        starts.push(if is_big_endian { start.to_be_bytes() } else { start.to_le_bytes() });
        if !decoder.more_images() {
            break;
        }
        if decoder.next_image().is_err() {
            // A page that starts nowhere is reported as damaged.
            starts.push([0; 4]);
            break;
        }
    }
    starts
}

fn decode(file: &[u8]) -> Result<DynamicImage, String> {
    let decode = || {
        let mut decoder =
            ImageReader::new(Cursor::new(file)).with_guessed_format()?.into_decoder()?;
        let orientation = decoder.orientation()?;
        let mut image = DynamicImage::from_decoder(decoder)?;
        image.apply_orientation(orientation);
        Ok(image)
    };
    decode().map_err(|error| match error {
        ImageError::Limits(_) => messages::TOO_MANY_PIXELS.into(),
        ImageError::Unsupported(_) => messages::RARE_PICTURE.into(),
        _ => DAMAGED.into(),
    })
}

fn prepared(image: DynamicImage) -> Option<Vec<u8>> {
    let mut grey = DynamicImage::from(on_white(&image)?);
    if grey.width().max(grey.height()) > LONGEST_SIDE {
        grey = grey.resize(LONGEST_SIDE, LONGEST_SIDE, FilterType::Triangle);
    }
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY)
        .encode_image(&evenly_lit(grey.into_luma8()))
        .ok()?;
    Some(jpeg)
}

/// In grey. What is transparent is paper.
fn on_white(image: &DynamicImage) -> Option<GrayImage> {
    if !image.has_alpha() {
        return Some(image.to_luma8());
    }
    let pixels = image.to_luma_alpha8();
    let blend =
        |[grey, alpha]: &[u8; 2]| 255 - (u32::from(255 - grey) * u32::from(*alpha) / 255) as u8;
    GrayImage::from_raw(
        image.width(),
        image.height(),
        pixels.as_chunks().0.iter().map(blend).collect(),
    )
}

/// Lifts shadows, and the desk around the paper, which a recogniser would take for ink.
fn evenly_lit(mut grey: GrayImage) -> GrayImage {
    // A screen in dark mode has light type on one flat colour.
    let mut counts = [0; 256];
    grey.iter().for_each(|pixel| counts[usize::from(*pixel)] += 1);
    if counts[..DARK].iter().any(|count| count * 2 > grey.len()) {
        image::imageops::invert(&mut grey);
    }
    let (width, height) = (grey.width() as usize, grey.height() as usize);
    let reach = (width.max(height) / STROKES_ALONG_SIDE).max(4);
    // Estimates the bare paper: light pixels grow over the thin strokes of letters, and then shrink
    // back from wider shadows.
    let mut paper = grey.to_vec();
    spread(&mut paper, width, reach, u8::max);
    spread(&mut paper, width, reach, u8::min);
    for (pixel, paper) in grey.iter_mut().zip(paper) {
        *pixel = ((u32::from(*pixel) + 1) * 255 / (u32::from(paper) + 1)) as u8;
    }
    grey
}

/// Gives each pixel what `choose` prefers of those that are at most `reach` away.
fn spread(pixels: &mut [u8], width: usize, reach: usize, choose: impl Fn(u8, u8) -> u8) {
    let mut reached = 0;
    while reached < reach {
        let step = (reached * 2 + 1).min(reach - reached);
        for distance in [step, step * width] {
            let before = pixels.to_vec();
            let shifted = before.get(distance..).unwrap_or_default();
            pixels.iter_mut().zip(shifted).for_each(|(own, other)| *own = choose(*own, *other));
            let rest = pixels.get_mut(distance..).unwrap_or_default();
            rest.iter_mut().zip(&before).for_each(|(own, other)| *own = choose(*own, *other));
        }
        reached += step;
    }
}

pub(super) mod base64_text {
    use base64::Engine;
    use base64::prelude::BASE64_STANDARD;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        BASE64_STANDARD.decode(<&str>::deserialize(deserializer)?).map_err(Error::custom)
    }
}
