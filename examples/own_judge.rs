//! A judge of your own for the vault: `cargo run --example own_judge`.
//!
//! This one answers only with a sentence that holds a number. One that calls a model has the same
//! shape, and is held to the same budget.

use orienteer::vault_qa::{Error, Inquiry, Judge, JudgeError, Vault, Verdict};

struct WantsANumber;

impl Judge for WantsANumber {
    fn judge(&mut self, inquiry: &Inquiry) -> Result<Verdict, JudgeError> {
        for passage in inquiry.passages() {
            let mut sentences = passage.text.split_inclusive('.');
            if let Some(sentence) = sentences.find(|text| has_number(text)) {
                return Ok(Verdict::answered(sentence.trim()).cite(&passage.path));
            }
        }
        Ok(Verdict::read_on("").need("A sentence with a number"))
    }
}

fn has_number(text: &str) -> bool {
    text.split_whitespace().any(|word| word.parse::<u32>().is_ok())
}

fn main() -> Result<(), Error> {
    let vault = Vault::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/pottery"))?;
    println!(
        "{}",
        vault.ask_with("How many times is a failed webhook retried?", &mut WantsANumber)?
    );
    Ok(())
}
