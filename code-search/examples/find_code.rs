//! `cargo run --example find_code -- FOLDER TEXT`

use std::process::Command;

use code_search::{CodeIndex, Disk, Git, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, folder, text] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a folder and a text".into());
    };
    let options = Options::new().git(Git::new(Command::output));
    print!("{}", CodeIndex::load(Disk::open(folder)?, &options)?.search(text)?);
    Ok(())
}
