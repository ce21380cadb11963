//! Whether we read the tags that each note has, and find each tag's notes again through the index file.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use anyhow::{Result, ensure};
use jiff::civil::date;
use knowledge_index::{Disk, Index, Notes, Options, Query, Rebuild, Scope};
use unicode_normalization::UnicodeNormalization;

use super::Args;

const EXPECTED: &str = "expected-tags.json";
/// A site's `index.md` may be one of its pages.
const INDEX_FILE: &str = "eval-tag-index.md";

pub(super) fn run(args: &Args) -> Result<()> {
    let mut wrong = 0;
    println!(
        "| Set | Notes with the right tags | Tags that find exactly their notes | Warnings |\n|---|---|---|---|"
    );
    for (name, set) in args.sets(EXPECTED)? {
        let expected: BTreeMap<String, Vec<String>> =
            serde_json::from_slice(&fs::read(set.join(EXPECTED))?)?;
        let options = Options::new().scope(Scope::All).index_file(INDEX_FILE);
        let disk = Disk::open(set.join("notes"))?;

        let notes = Notes::load(disk.clone(), &options)?;
        let read =
            BTreeMap::from_iter(notes.iter().map(|note| (note.path(), composed(note.tags()))));
        let misread =
            expected.iter().filter(|(path, tags)| read.get(path.as_str()) != Some(&composed(tags)));
        let misread =
            misread.inspect(|(path, _)| eprintln!("{name}: wrong tags for {path}")).count();

        let rebuild = Rebuild::plan(&disk, &options, date(2026, 1, 1))?;
        let written = rebuild.changes().iter().find_map(|change| change.bytes());
        let index = Index::parse(str::from_utf8(written.unwrap_or_default())?)?;
        let mut notes_by_tag = BTreeMap::<_, BTreeSet<_>>::new();
        for (path, tags) in &expected {
            composed(tags)
                .into_iter()
                .for_each(|tag| _ = notes_by_tag.entry(tag).or_default().insert(path.as_str()));
        }
        let mut misfound = 0;
        for (tag, paths) in &notes_by_tag {
            let matches = index.find(Query::new(format!("\"{}\"", tag.replace('"', "\\\""))))?;
            let by_tag = matches.files().filter(|file| file.hints().next().is_none());
            let labelled =
                by_tag.map(|file| file.path()).filter(|path| expected.contains_key(*path));
            if labelled.collect::<BTreeSet<_>>() != *paths {
                eprintln!("{name}: wrong notes for the tag {tag}");
                misfound += 1;
            }
        }

        let (all, tags, warnings) =
            (expected.len(), notes_by_tag.len(), notes.warnings().len() + index.warnings().len());
        println!(
            "| {name} | {} of {all} | {} of {tags} | {warnings} |",
            all - misread,
            tags - misfound
        );
        wrong += misread + misfound;
    }
    ensure!(!args.check || wrong == 0, "{wrong} notes or tags are wrong, and the floor is none");
    Ok(())
}

fn composed(tags: &[String]) -> BTreeSet<String> {
    tags.iter().map(|tag| tag.nfc().collect()).collect()
}
