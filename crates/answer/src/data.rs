//! The lists under `data/`.

/// What stands before each ` : `, and the words after it. An indented line goes on with the one before.
pub fn entries(file: &'static str) -> Vec<(&'static str, Vec<&'static str>)> {
    let mut entries: Vec<(_, Vec<_>)> = Vec::new();
    for line in file.lines().filter(|line| !line.starts_with('#')) {
        match (line.split_once(" : "), entries.last_mut()) {
            (Some((meaning, words)), _) => {
                entries.push((meaning, words.split_whitespace().collect()))
            }
            (None, Some((_, words))) => words.extend(line.split_whitespace()),
            (None, None) => {}
        }
    }
    entries
}
