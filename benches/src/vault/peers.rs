//! A loaded vault beside tantivy, and one with no cache beside grep.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tantivy::collector::TopDocs;
use tantivy::query::{BooleanQuery, Query, TermQuery};
use tantivy::schema::{
    Field, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions, Value,
};
use tantivy::tokenizer::{
    Language, LowerCaser, SimpleTokenizer, Stemmer, StopWordFilter, TextAnalyzer,
};
use tantivy::{DocAddress, Index, Searcher, TantivyDocument, Term, doc};
use vault_qa::{Options, Vault};

use super::Corpus;
use crate::measure::{Row, Setup, Target, each, growth, process, race};

const COLD_PAGES: usize = 20_000;
const COLD_QUESTIONS: usize = 3;
/// About 250 tokens, a usual size for retrieval.
const PASSAGE_BYTES: usize = 1_000;

/// Uses the `qa/aws` set below `ORIENTEER_DATA` if that is set, and generated pages if not.
pub fn compare(setup: &Setup) -> Result<Vec<Row>> {
    let (kind, corpus) = Corpus::real_or_generated(super::Language::English, 1_400)?;
    let mut rows = loaded(kind, &corpus)?;

    let [small, large] = ["small", "large"].map(|name| setup.scratch.join(name));
    corpus.write_copies(COLD_PAGES / 10, &small)?;
    corpus.write_copies(COLD_PAGES, &large)?;
    let ask = |root: &Path, question: &str| {
        setup.orienteer(root, &["vault", "ask", "--no-cache", question])
    };
    let mut times = [0.0; 2];
    for question in corpus.questions.iter().step_by(corpus.questions.len().div_ceil(COLD_QUESTIONS))
    {
        let words = question.split(|c: char| !c.is_alphanumeric());
        let mut grep = Command::new("grep");
        grep.arg("-rc").arg(words.max_by_key(|word| word.len()).unwrap_or_default()).arg(&large);
        let [ours, theirs] = race([&mut process(ask(&large, question)), &mut process(grep)]);
        times =
            [times[0] + ours / COLD_QUESTIONS as f64, times[1] + theirs / COLD_QUESTIONS as f64];
    }
    let work = format!("`vault ask`, whole process, no cache, 20,000 {kind} pages");
    rows.push(Row::time(&work, "`grep -rc`", times, Target::AtMost(3.0)));
    let question = &corpus.questions[0];
    rows.extend(growth(
        "`vault ask`, no cache, 20,000 pages",
        ask(&small, question),
        ask(&large, question),
        || {},
    )?);
    Ok(rows)
}

fn loaded(kind: &str, corpus: &Corpus) -> Result<Vec<Row>> {
    let vault = Vault::load(corpus.files(), &Options::new())?;
    let mut peer = Tantivy::new(corpus)?;
    // The two rank differently, but must be finding the same things.
    let mut agreed = 0;
    for question in &corpus.questions {
        let ours = vault.ask(question)?.leads;
        let theirs = peer.top_ten(question)?.into_iter().map(|(_, address)| peer.path(address));
        agreed += usize::from(
            theirs.collect::<Result<Vec<_>>>()?.iter().any(|path| ours.first() == Some(path)),
        );
    }
    ensure!(
        agreed * 4 >= corpus.questions.len() * 3,
        "tantivy has our best page only {agreed} times"
    );
    let times = race([
        &mut each(&corpus.questions, |question| vault.ask(question)),
        &mut each(&corpus.questions, |question| vault.inquire(question)),
        &mut each(&corpus.questions, |question| peer.top_ten(question)),
    ]);
    let work = format!("A question to a loaded vault of {kind} pages");
    let [answer, ranking, theirs] = times.map(|time| time / corpus.questions.len() as f64);
    let row = |work, ours, most| {
        Row::time(work, "tantivy, BM25 top 10", [ours, theirs], Target::AtMost(most))
    };
    Ok(vec![row(&work, answer, 2.5), row("… its ranking alone", ranking, 1.5)])
}

/// One segment in memory, with stems, no stop words and no positions, so that it can skip blocks.
struct Tantivy {
    searcher: Searcher,
    analyzer: TextAnalyzer,
    text: Field,
    path: Field,
}

impl Tantivy {
    fn new(corpus: &Corpus) -> Result<Self> {
        let analyzer = TextAnalyzer::builder(SimpleTokenizer::default())
            .filter(LowerCaser)
            .filter(StopWordFilter::new(Language::English).context("no stop words")?)
            .filter(Stemmer::new(Language::English))
            .build();
        let indexing = TextFieldIndexing::default()
            .set_tokenizer("english")
            .set_index_option(IndexRecordOption::WithFreqs);
        let mut schema = Schema::builder();
        let text =
            schema.add_text_field("text", TextOptions::default().set_indexing_options(indexing));
        let path = schema.add_text_field("path", STORED);
        let index = Index::create_in_ram(schema.build());
        index.tokenizers().register("english", analyzer.clone());
        let mut writer = index.writer_with_num_threads(1, 500 << 20)?;
        for (file, page) in &corpus.pages {
            for passage in passages(page) {
                writer.add_document(doc!(text => passage, path => file.as_str()))?;
            }
        }
        writer.commit()?;
        Ok(Self { searcher: index.reader()?.searcher(), analyzer, text, path })
    }

    fn top_ten(&mut self, question: &str) -> Result<Vec<(f32, DocAddress)>> {
        let mut terms: Vec<Box<dyn Query>> = Vec::new();
        self.analyzer.token_stream(question).process(&mut |token| {
            let term = Term::from_field_text(self.text, &token.text);
            terms.push(Box::new(TermQuery::new(term, IndexRecordOption::WithFreqs)));
        });
        Ok(self
            .searcher
            .search(&BooleanQuery::union(terms), &TopDocs::with_limit(10).order_by_score())?)
    }

    fn path(&self, address: DocAddress) -> Result<String> {
        let document: TantivyDocument = self.searcher.doc(address)?;
        Ok(document
            .get_first(self.path)
            .and_then(|path| path.as_str())
            .context("no path")?
            .to_owned())
    }
}

/// Runs of lines within one section, each under the page's title and the section's heading.
fn passages(page: &str) -> Vec<String> {
    let title = page.lines().find(|line| line.starts_with("# ")).unwrap_or_default();
    let (mut passages, mut heading, mut room) = (Vec::<String>::new(), "", 0_usize);
    for line in page.lines().filter(|line| !line.trim().is_empty()) {
        if line.starts_with('#') {
            (heading, room) = (line, 0);
            continue;
        }
        if line.len() > room {
            passages.push(format!("{title}\n{heading}"));
            room = PASSAGE_BYTES;
        }
        room = room.saturating_sub(line.len());
        passages.last_mut().into_iter().for_each(|passage| passage.extend(["\n", line]));
    }
    passages
}
