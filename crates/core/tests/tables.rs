//! The step of adding an operation that the compiler cannot ask for.

use std::fs;
use std::path::Path;

use senn_core::{agent, owner};

#[test]
fn every_declared_operation_is_in_a_table() {
    let rows: Vec<_> = agent::OPERATIONS.iter().chain(owner::OPERATIONS).collect();
    for folder in ["agent", "owner", "gateway"] {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder);
        for file in fs::read_dir(folder).unwrap() {
            let source = fs::read_to_string(file.unwrap().path()).unwrap();
            let declarations = source.split("Operation::new(").skip(1);
            let names = declarations.filter_map(|arguments| {
                arguments.trim_start().strip_prefix('"')?.split('"').next()
            });
            for name in names {
                assert!(rows.iter().any(|row| row.name == name), "Add {name} to OPERATIONS.");
            }
        }
    }
}
