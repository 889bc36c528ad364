//! The steps of a [`Draft`](super::draft::Draft) that know what the collections mean.

mod animals;
mod backlink;
mod contacts;
mod gather;
mod letters;
mod listings;
mod names;
mod output;
mod places;
mod work;
