//! Answers a farm's questions from its records, its tables, its papers and the law.
//!
//! A `Desk` is all that one caller may read. The router puts a question to each kind of source on
//! it, and a model, if there is one, works with the same sources as tools.

mod agenda;
pub mod check;
mod consult;
mod data;
mod desk;
mod dialogue;
mod follow_up;
mod format;
mod frames;
mod gates;
mod held;
mod law;
mod library;
mod lookup;
mod operations;
mod question;
mod quote;
mod refusals;
mod release;
mod reply;
mod research;
mod router;
mod shelf;
mod tables;

pub use crate::dialogue::{Answered, Asked};
pub use crate::format::{label, measure, number};
pub use crate::gates::MayRead;
pub use crate::library::Library;
pub use crate::question::prepare;
pub use crate::quote::{Quoted, Weights, quote, trial};
pub use crate::reply::Reply;
pub use crate::research::Researcher;
pub use crate::router::ask_records;
