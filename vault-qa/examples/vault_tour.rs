//! A tour of the crate: asking, searching, reading, a retriever, and a judge of your own.
//!
//! `cargo run -p vault-qa --example vault_tour`

use vault_qa::{Budget, Hit, Hits, Memory, Options, Question, Search, Status, Vault, Verdict};

const KILN: &str = "\
# Kiln

## Cooling

The kiln cools for 14 hours. Opening it sooner cracks the glaze.

## Loading

To load the kiln:

1. Brush each shelf with wash.
2. Leave a finger's width between pots.
3. Set the cones where you can see them.
";

fn main() -> Result<(), vault_qa::Error> {
    // A vault is any `Source` of pages. `Vault::open("some/folder")` reads a real one; this one is
    // in memory, so that the example runs anywhere.
    let files = Memory::new()
        .with("kiln.md", KILN)
        .with("wheel.md", "# Wheel\n\nGrease the wheel bearing every autumn.")
        .with("changes.md", "## 2.4.1\n\nFixed the basket.\n\n## 2.1.4\n\nFixed the picker.");

    // Options hold what is the same for every question, such as the team's own words.
    let options = Options::new().synonyms(["oven", "kiln"]);
    let vault = Vault::load(files.clone(), &options)?;

    // `ask` ranks the pages, reads the best within a budget, and quotes what answers.
    let answer = vault.ask("How long does the oven cool?")?;
    assert_eq!(answer.status, Status::Answered);
    println!("{answer}\n");

    // A quote is a whole unit, so a how-to comes with all its steps. A misspelt word is corrected
    // from the vault's own words, and the answer says so.
    let answer = vault.ask("How do I load the klin?")?;
    assert!(answer.text.contains("3. Set the cones"));
    assert_eq!(answer.corrections[0].corrected, "kiln");

    // Not knowing is no error. Look at `status`, and pass `needs` on to whoever can dig deeper.
    let answer = vault.ask("What was fixed in 2.4.2?")?;
    assert_eq!(answer.status, Status::NeedsDeepSession);
    println!("Needs: {:?}\n", answer.needs);

    // `search` ranks the same way, with no judge and no budget, and `read` gives a page's lines.
    // Together they let an agent look around, and neither reaches a file that is out of scope.
    let found = vault.search(Search::new("bearing").limit(1))?;
    let passage = &found.results[0].passage;
    println!("{}\n", vault.read(&passage.path, ..=passage.lines[1])?);

    // Words cannot find a page that shares none with the question. A host with embeddings hands in
    // what they found, as data here or through the `Retriever` trait, and it joins the ranking.
    let question = Question::new("When is lubrication due?");
    assert!(vault.ask(&question)?.leads.is_empty());
    let hits = Hits::new("my-embeddings", [Hit::new("wheel.md", 0.71).lines(3, 3)]);
    let question = question.with_hits(hits);

    // The default judge only quotes. To let a model answer, drive the inquiry yourself. It hands
    // out the text, so the model cannot pass the budget or cite a file that it was not shown.
    let mut inquiry = vault.inquire_within(question, Budget::new().tokens(500))?;
    let mut verdict = Verdict::stop("");
    while let Some(read) = inquiry.read_next() {
        // Here the model would see `read.passages`, and say whether they are enough.
        if read.passages[0].text.contains("autumn") {
            verdict = Verdict::answered("Every autumn.").cite(&read.path);
            break;
        }
    }
    let answer = inquiry.submit(verdict)?;
    assert_eq!(answer.citations, ["wheel.md"]);
    println!("{answer}");

    // A vault is a snapshot, cheap to clone and to share. `refresh` rereads only what changed.
    files.insert("van.md", "The guild insures the van.");
    assert_eq!(vault.refresh()?.ask("Who insures the van?")?.status, Status::Answered);
    Ok(())
}
