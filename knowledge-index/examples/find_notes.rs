//! Searches any folder of Markdown notes, without writing to it.
//!
//! `cargo run -p knowledge-index --example find_notes -- examples/pottery/knowledge billing AND webhooks`

use knowledge_index::{Disk, Index, Options, Origin, Query};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let folder = args.next().ok_or("usage: find_notes FOLDER QUERY...")?;
    let index = Index::load(Disk::open(folder)?, &Options::new().origin(Origin::FileOrLive))?;
    for warning in index.warnings() {
        eprintln!("warning: {warning}");
    }
    let query = Query::new(Vec::from_iter(args).join(" ")).limit(20);
    println!("{}", index.find(query)?.mark_missing());
    Ok(())
}
