//! Contacts and places by the words of their names.

use std::collections::HashMap;

use senn_core::text::{is_one_of, plain};

use crate::Record;

/// Titles and legal forms, which people add or leave out.
const ORNAMENTS: &str = "dr med vet herr frau fam familie ta ag gmbh sa sarl co kg und";

/// An index of contacts or places in four tiers: the exact name, its words in any order, the firm,
/// and the surname. A tier is tried only if those before it have no match.
#[derive(Debug, Default)]
pub struct Directory([HashMap<String, Vec<usize>>; 4]);

impl Directory {
    pub fn of(records: &[Record]) -> Self {
        let mut directory = Self::default();
        for (row, record) in records.iter().enumerate() {
            let (name, firm) = (record.title(), record.text("organization").unwrap_or_default());
            let is_contact = record.collection.field("organization").is_some();
            let surname =
                name.split_whitespace().next_back().filter(|_| is_contact && name != firm);
            let beside = record.text("parcel_number").unwrap_or(firm);
            let keys = [
                vec![joined(name)],
                vec![unordered(name), unordered(&format!("{name} {beside}"))],
                vec![unordered(firm)],
                Vec::from_iter(surname.map(unordered)),
            ];
            for (tier, mut keys) in directory.0.iter_mut().zip(keys) {
                keys.dedup();
                keys.retain(|key| !key.is_empty());
                keys.into_iter().for_each(|key| tier.entry(key).or_default().push(row));
            }
        }
        directory
    }

    /// The rows of those that `text` may mean.
    pub fn find(&self, text: &str) -> &[usize] {
        let exact = self.0[0].get(&joined(text));
        let found = exact.or_else(|| {
            let key = unordered(text);
            self.0[1..].iter().find_map(|tier| tier.get(&key))
        });
        found.map_or(&[], Vec::as_slice)
    }
}

fn joined(text: &str) -> String {
    let letters: String = plain(text).chars().filter(|letter| letter.is_alphanumeric()).collect();
    if letters.is_empty() { text.trim().into() } else { letters }
}

/// The words of a name in one order, so that "Zaugg Rosmarie" is "Rosmarie Zaugg".
pub fn unordered(text: &str) -> String {
    let text = plain(text);
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    let mut words: Vec<_> =
        words.filter(|it| !it.is_empty() && !is_one_of(ORNAMENTS, it)).collect();
    words.sort_unstable();
    words.dedup();
    words.join(" ")
}
