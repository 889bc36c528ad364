//! The parts of files that follow from the table of operations. A test fails if its part is out of
//! date, and rewrites it if `SENN_UPDATE` is set.

mod manual;
mod routes;

use std::path::Path;
use std::{env, fs};

const HOW_TO_UPDATE: &str = "SENN_UPDATE=1 cargo test --workspace --test senn generated::";

/// Holds a file of the repository equal to what `rewrite` makes of it.
fn keep_current(file: &str, rewrite: impl FnOnce(&str) -> String) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    let found = fs::read_to_string(&path).unwrap();
    let wanted = rewrite(&found);
    if found != wanted {
        assert!(env::var_os("SENN_UPDATE").is_some(), "{file} is out of date. Run {HOW_TO_UPDATE}");
        fs::write(path, wanted).unwrap();
    }
}

/// `text` with `part` between the last of `marks`, each of which follows the one before, and `end`.
fn with_part(text: &str, marks: &[&str], end: &str, part: &str) -> String {
    let find = |from: usize, mark: &str| {
        from + text[from..].find(mark).unwrap_or_else(|| panic!("{mark:?} is missing"))
    };
    let start = marks.iter().fold(0, |from, mark| find(from, mark) + mark.len());
    [&text[..start], part, &text[find(start, end)..]].concat()
}
