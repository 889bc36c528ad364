//! Prints what Senn reads of each file that is named, as one line of JSON, without a server.

use std::error::Error;
use std::time::Instant;

use senn_ingest::{Parser, markdown, parse_if_child};
use serde_json::json;

fn main() -> Result<(), Box<dyn Error>> {
    parse_if_child();
    let parser = Parser::this_program()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    for name in std::env::args().skip(1) {
        let start = Instant::now();
        let file = std::fs::read(&name)?;
        let outcome = match runtime.block_on(markdown::from_file(&parser, &name, file.into()))? {
            Ok(reading) => json!({
                "markdown": reading.markdown,
                "title": reading.title,
                "date": reading.date,
                "warnings": reading.warnings,
                "is_recognised": reading.is_recognised,
                "seconds": start.elapsed().as_secs_f64(),
            }),
            Err(reason) => json!({"error": reason}),
        };
        println!("{outcome}");
    }
    Ok(())
}
