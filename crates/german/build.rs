//! Turns the word lists under `data/` into one table that is searched where it lies, so that a
//! cold start has nothing to read or stem. `src/thesaurus.rs` describes the table.

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs, io};

/// The crate's own rules for making terms, of which this needs a part.
#[allow(dead_code)]
#[path = "src"]
mod german {
    pub mod lexicon;
    pub mod relation;
    pub mod stem;
    pub mod words;

    use stem::stem;
    use words::{fold, split_words};
}

use german::lexicon::entries_of;
use german::relation::{ADJECTIVE_MARK, NOUN_MARK, ROOT_MARK, Relation, VERB_MARK};
use german::stem::{root, stem, terms};
use german::words::{fold, split_words};

const THESAURUS: &str = include_str!("data/thesaurus.txt");
const PARAPHRASES: &str = include_str!("data/paraphrases.txt");

/// For each term of a question, what a text may have in its place.
#[derive(Default)]
struct Table(BTreeMap<String, BTreeMap<String, Relation>>);

impl Table {
    fn relate(&mut self, asked: &str, written: &str, relation: Relation) {
        let written = terms(written);
        for term in &written {
            self.0.entry(term.clone()).or_default();
        }
        for term in terms(asked) {
            let by_root = (root(&term) != term).then(|| format!("{ROOT_MARK}{}", root(&term)));
            for key in by_root.into_iter().chain([term.clone()]) {
                let related = self.0.entry(key).or_default();
                for other in written.iter().filter(|other| **other != term) {
                    let known = related.entry(other.clone()).or_insert(relation);
                    *known = relation.min(*known);
                }
            }
        }
    }

    /// The lists are spelt as German is, so a capital shows a noun.
    fn classify(&mut self, list: &str) {
        for word in entries_of(list).flat_map(split_words) {
            let folded = fold(word);
            let is_verb = ["en", "ln", "rn"].iter().any(|ending| word.ends_with(ending));
            let key = match (word.starts_with(char::is_lowercase), is_verb) {
                (false, _) => format!("{NOUN_MARK}{folded}"),
                (true, true) => format!("{VERB_MARK}{}", stem(&folded)),
                (true, false) => format!("{ADJECTIVE_MARK}{}", stem(&folded)),
            };
            self.0.entry(key).or_default();
        }
    }

    fn lines(&self) -> String {
        let line = |(key, related): (&String, &BTreeMap<String, Relation>)| {
            let related = related.iter().map(|(term, how)| format!(" {}{term}", *how as u8));
            format!("{key}{}\n", related.collect::<String>())
        };
        self.0.iter().map(line).collect()
    }
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut table = Table::default();
    for line in entries_of(THESAURUS) {
        let (own, broader) = line.split_once('>').unwrap_or((line, ""));
        if !own.contains(',') {
            table.relate(own, own, Relation::Synonym);
        }
        table.relate(own, broader, Relation::Broader);
    }
    for line in entries_of(PARAPHRASES) {
        let (written, asked) = line.split_once(':').ok_or_else(|| io::Error::other(line))?;
        let (same, hints) = asked.split_once('|').unwrap_or((asked, ""));
        table.relate(same, written, Relation::Paraphrase);
        table.relate(hints, written, Relation::Hint);
        table.relate(written, same, Relation::Hint);
    }
    for list in [THESAURUS, PARAPHRASES, include_str!("data/no-nouns.txt")] {
        table.classify(list);
    }
    let folder = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    let lines = table.lines();
    let starts = [0].into_iter().chain(lines.match_indices('\n').map(|(at, _)| at as u32 + 1));
    let starts: Vec<u8> = starts.take(table.0.len()).flat_map(u32::to_le_bytes).collect();
    fs::write(Path::new(&folder).join("thesaurus-starts"), starts)?;
    fs::write(Path::new(&folder).join("thesaurus"), lines)
}
