//! What Senn tells people about files, rows and changes. A message has a code and arguments, and
//! is worded once in English and once in German.
//!
//! It is stored and passed on as its English sentence, from which [`german`] reads its code and
//! arguments back. So what any release has stored can be shown in either language.

/// Declares messages: a constant for each without arguments, and a function for each with some.
/// A German argument may name its kind after a colon: see `translation::Kind`.
macro_rules! catalogue {
    ($($code:ident $(($($argument:ident),+))?: $english:literal, $german:literal;)+) => {
        $(catalogue!(@item $code $(($($argument),+))? $english);)+

        pub(super) const WORDINGS: &[super::Wording] =
            &[$(super::Wording { english: $english, german: $german }),+];
    };
    (@item $code:ident $english:literal) => {
        #[doc = $english]
        pub const $code: &str = $english;
    };
    (@item $code:ident ($($argument:ident),+) $english:literal) => {
        #[doc = $english]
        pub fn $code($($argument: impl std::fmt::Display),+) -> String {
            format!($english, $($argument = $argument),+)
        }
    };
}

mod codes;
mod files;
mod requests;
mod rows;
mod tables;
mod translation;
mod writes;

pub use self::codes::german_of;
pub use self::files::*;
pub use self::requests::*;
pub use self::rows::*;
pub use self::tables::*;
pub use self::translation::german;
pub use self::writes::*;

struct Wording {
    english: &'static str,
    german: &'static str,
}

fn wordings() -> impl Iterator<Item = &'static Wording> {
    [files::WORDINGS, tables::WORDINGS, requests::WORDINGS, writes::WORDINGS, rows::WORDINGS]
        .into_iter()
        .flatten()
}
