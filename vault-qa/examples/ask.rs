//! Asks one question of a folder, and shows what was read.
//!
//! `cargo run -p vault-qa --example ask -- examples/pottery "How long is a pot reserved?"`

use vault_qa::{Disk, Options, Vault};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let (folder, question) = args.next().zip(args.next()).ok_or("usage: ask FOLDER QUESTION")?;
    // One question is quicker without an index.
    let vault = Vault::load(Disk::open(folder)?, &Options::new().preload(false))?;
    let answer = vault.ask(question)?;
    println!("{answer}");
    for passage in &answer.passages {
        println!("\n{passage}");
    }
    Ok(())
}
