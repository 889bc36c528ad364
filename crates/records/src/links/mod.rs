//! Links as people write them: "Flora 4150", "Kalb v. Nora", "alle Gusti", "Zaugg Rosmarie".

pub mod classes;
mod directory;
mod group;
mod herd;
mod phrase;
mod tokens;

pub(crate) use self::directory::{Directory, unordered};
pub(crate) use self::group::Fit;
pub use self::group::Group;
pub(crate) use self::herd::{Herd, Traits};
pub use self::phrase::Named;
pub(crate) use self::phrase::{Phrase, pen_in};
