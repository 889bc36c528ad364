//! Chooses how much of a tool's schema to show, so that it fits a model's context.

use serde_json::value::RawValue;

use super::outline::{MAX_SCHEMA_BYTES, Outline};
use super::write::{Detail, write};
use super::{Id, Schemas};
use crate::Error;

/// The bytes of a description on an argument, on its fields, and deeper: from best to barest.
const GENEROUS: [[usize; 3]; 4] = [[1000, 600, 400], [500, 200, 120], [300, 120, 60], [300, 80, 0]];
const SPARING: [[usize; 3]; 2] = [[200, 0, 0], [60, 0, 0]];

/// The object `root` as a self-contained schema. If it is too large, descriptions are shortened,
/// and then the most distant shapes are left open: they keep only their type.
pub fn input_schema(schemas: &mut Schemas, root: Id) -> Result<Box<RawValue>, Error> {
    let outline = Outline::new(schemas, root)?;
    let attempt = |descriptions, shown, has_long_keywords| {
        let detail = Detail { descriptions, shown, has_long_keywords };
        write(schemas, &outline, detail, MAX_SCHEMA_BYTES)
    };
    let all = outline.shapes.len();
    let most_shapes = |descriptions| {
        let mut best = attempt(descriptions, 1, false)?;
        let (mut fitting, mut too_many) = (1, all + 1);
        while too_many - fitting > 1 {
            // Often all fit, so that is tried first.
            let shown = if too_many > all { all } else { fitting.midpoint(too_many) };
            match attempt(descriptions, shown, false) {
                Some(json) => (best, fitting) = (json, shown),
                None => too_many = shown,
            }
        }
        Some(best)
    };
    let barest = Detail { descriptions: [0; 3], shown: 1, has_long_keywords: false };
    let json = (GENEROUS.into_iter().find_map(|descriptions| attempt(descriptions, all, true)))
        .or_else(|| SPARING.into_iter().find_map(most_shapes))
        // Every argument is listed, however many there are.
        .or_else(|| write(schemas, &outline, barest, usize::MAX))
        .unwrap_or_default();
    RawValue::from_string(json).map_err(|error| Error(format!("Its schema is not JSON: {error}.")))
}
