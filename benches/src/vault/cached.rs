//! A vault with a cache: a question beside `find`, and building the cache beside tantivy.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tantivy::schema::{IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{
    Language as Stems, LowerCaser, NgramTokenizer, SimpleTokenizer, Stemmer, TextAnalyzer,
};
use tantivy::{Index, doc};

use super::{Corpus, Language};
use crate::measure::{Row, Setup, Target, growth, process, race};

const PAGES: usize = 14_000;
const QUESTIONS: usize = 5;

/// The rows for each language, and how the English ones grow.
pub fn compare(setup: &Setup) -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for language in [Language::English, Language::Russian, Language::Chinese] {
        let (kind, corpus) = Corpus::real_or_generated(language, PAGES)?;
        let root = setup.scratch.join(format!("{language:?}"));
        let written = corpus.write_copies(PAGES, &root)?;
        let pages = format!("14,000 {kind} pages in {language:?}");

        let clear = || _ = fs::remove_dir_all(&setup.cache);
        let mut build = process(setup.orienteer(&root, &["cache", "build"]));
        let mut ours = || {
            clear();
            build();
        };
        let mut theirs = || index_with_tantivy(&root, &written.paths, language).expect("it builds");
        let times = race([&mut ours, &mut theirs]);
        let work = format!("`cache build`, {pages}");
        rows.push(Row::time(&work, "tantivy, as many threads", times, Target::AtMost(1.0)));
        let stored = vault_qa::Cache::new(setup.cache.join("orienteer")).usage();
        let bytes = [stored.first().context("nothing is cached")?.bytes, written.bytes];
        let bytes = bytes.map(|bytes| bytes as f64);
        rows.push(Row::memory("… its size", "the pages", bytes, Target::AtMost(0.5)));

        let ask = |root: &Path, question: &str| setup.orienteer(root, &["vault", "ask", question]);
        let questions = corpus.questions.iter().step_by(corpus.questions.len() / QUESTIONS);
        let mut times = [0.0; 2];
        for question in questions.take(QUESTIONS) {
            let mut find = Command::new("find");
            find.arg(&root).args(["-type", "f", "-printf", r"%s %T@\n"]);
            let [ours, theirs] = race([&mut process(ask(&root, question)), &mut process(find)]);
            times = [times[0] + ours / QUESTIONS as f64, times[1] + theirs / QUESTIONS as f64];
        }
        let work = format!("`vault ask`, whole process, cached, {pages}");
        rows.push(Row::time(&work, "`find -printf`", times, Target::AtMost(2.0)));

        if language == Language::English {
            let (small, question) = (setup.scratch.join("tenth"), &corpus.questions[0]);
            corpus.write_copies(PAGES / 10, &small)?;
            let build = |root| setup.orienteer(root, &["cache", "build"]);
            rows.extend(growth("`cache build`, 14,000 pages", build(&small), build(&root), clear)?);
            [&small, &root].into_iter().for_each(|root| process(build(root))());
            let work = "`vault ask`, cached, 14,000 pages";
            rows.extend(growth(work, ask(&small, question), ask(&root, question), || {})?);
        }
        fs::remove_dir_all(root)?;
    }
    Ok(rows)
}

/// Reads the files and indexes what we do: stems, or characters and pairs, with their counts.
/// The index stays in memory and is not merged, both of which favour tantivy.
pub(crate) fn index_with_tantivy(root: &Path, paths: &[String], language: Language) -> Result<()> {
    let stems = |language| {
        let words = TextAnalyzer::builder(SimpleTokenizer::default()).filter(LowerCaser);
        words.filter(Stemmer::new(language)).build()
    };
    let analyzer = match language {
        Language::English => stems(Stems::English),
        Language::Russian => stems(Stems::Russian),
        Language::Chinese => NgramTokenizer::all_ngrams(1, 2)?.into(),
    };
    let indexing = TextFieldIndexing::default()
        .set_tokenizer("pages")
        .set_index_option(IndexRecordOption::WithFreqs);
    let mut schema = Schema::builder();
    let text = schema.add_text_field("text", TextOptions::default().set_indexing_options(indexing));
    let path = schema.add_text_field("path", STORED);
    let index = Index::create_in_ram(schema.build());
    index.tokenizers().register("pages", analyzer);
    let threads = std::thread::available_parallelism()?.get();
    let mut writer = index.writer_with_num_threads(threads, threads * (200 << 20))?;
    for file in paths {
        let page = String::from_utf8_lossy(&fs::read(root.join(file))?).into_owned();
        writer.add_document(doc!(text => page, path => file.as_str()))?;
    }
    writer.commit()?;
    ensure!(index.reader()?.searcher().num_docs() == paths.len() as u64, "pages are missing");
    Ok(())
}
