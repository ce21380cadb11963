//! The same queries in tantivy and SQLite, each in memory and set up for just this work.
//!
//! Notes are numbered in path order, so neither sorts. Neither fetches a path or description.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, ensure};
use rusqlite::{Connection, params, params_from_iter};
use tantivy::collector::{Count, TopDocs};
use tantivy::postings::TermInfo;
use tantivy::query::{
    BooleanQuery, ConstScoreQuery, EnableScoring, PhraseQuery, Query, TermQuery, Weight,
};
use tantivy::schema::{Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::{PreTokenizedString, Token};
use tantivy::{DocSet, InvertedIndexReader, Searcher, TERMINATED, TantivyDocument, Term};

use super::{Corpus, Kind, aliases};

pub(super) const LIMIT: usize = 20;

/// The exact total, and the numbers of the first notes.
pub(super) type Answer = (usize, Vec<u32>);

pub(super) struct Tantivy {
    searcher: Searcher,
    tags: Field,
    grams: Field,
    aliases: HashMap<String, String>,
}

/// A query with its term looked up, or its weights made.
pub(super) enum Prepared {
    Term(Arc<InvertedIndexReader>, Option<TermInfo>),
    All(Box<dyn Weight>),
    Either { any: Box<dyn Weight>, both: Box<dyn Weight> },
}

pub(super) struct Sqlite {
    db: Connection,
    aliases: HashMap<String, String>,
}

impl Tantivy {
    /// One segment. Hints are indexed as all their 1-, 2- and 3-grams, with positions.
    pub(super) fn new(corpus: &Corpus, with_hints: bool) -> Result<Self> {
        let mut schema = Schema::builder();
        let mut field = |name, record| {
            let indexing = TextFieldIndexing::default().set_tokenizer("raw").set_fieldnorms(false);
            schema.add_text_field(
                name,
                TextOptions::default().set_indexing_options(indexing.set_index_option(record)),
            )
        };
        let tags = field("tags", IndexRecordOption::Basic);
        let grams = field("grams", IndexRecordOption::WithFreqsAndPositions);
        let index = tantivy::Index::create_in_ram(schema.build());
        let mut writer = index.writer_with_num_threads(1, 1 << 30)?;
        for note in &corpus.notes {
            let mut document = TantivyDocument::new();
            note.tags().iter().for_each(|tag| document.add_text(tags, tag));
            let chars = Vec::from_iter(note.hints().join(" ").chars().filter(|_| with_hints));
            let spans = (0..chars.len()).flat_map(|at| (1..=3).map(move |len| at..at + len));
            let token = |span: std::ops::Range<usize>| {
                let text = String::from_iter(chars.get(span.clone())?);
                (!text.contains(' ')).then(|| Token {
                    position: span.start,
                    text,
                    ..Token::default()
                })
            };
            let tokens = spans.filter_map(token).collect();
            document
                .add_pre_tokenized_text(grams, PreTokenizedString { text: String::new(), tokens });
            writer.add_document(document)?;
        }
        writer.commit()?;
        let searcher = index.reader()?.searcher();
        ensure!(searcher.segment_readers().len() == 1, "the documents are not in one segment");
        Ok(Self { searcher, tags, grams, aliases: aliases().collect() })
    }

    pub(super) fn prepare(&self, kind: Kind, terms: &[String]) -> Result<Prepared> {
        let tag = |name: &String| Term::from_field_text(self.tags, name);
        let tags = || {
            let query = |name| {
                Box::new(TermQuery::new(tag(name), IndexRecordOption::Basic)) as Box<dyn Query>
            };
            terms.iter().map(query).collect()
        };
        match kind {
            Kind::Tag => self.one_term(&tag(&terms[0])),
            Kind::Alias => self.one_term(&tag(&self.aliases[&terms[0]])),
            Kind::And => self.weight(&BooleanQuery::intersection(tags())).map(Prepared::All),
            Kind::Or => Ok(Prepared::Either {
                any: self.weight(&BooleanQuery::union(tags()))?,
                both: self.weight(&BooleanQuery::intersection(tags()))?,
            }),
            _ => {
                let chars = Vec::from_iter(terms[0].chars());
                let gram =
                    |chars: &[char]| Term::from_field_text(self.grams, &String::from_iter(chars));
                if chars.len() <= 3 {
                    return self.one_term(&gram(&chars));
                }
                // The fewest trigrams that cover the term.
                let starts = (0..chars.len() - 3).step_by(3).chain([chars.len() - 3]);
                let grams = starts.map(|at| (at, gram(&chars[at..at + 3]))).collect();
                self.weight(&PhraseQuery::new_with_offset(grams)).map(Prepared::All)
            }
        }
    }

    /// A query for tags as tantivy is usually asked, through a searcher and collectors.
    pub(super) fn search(&self, kind: Kind, terms: &[String]) -> Result<Answer> {
        let clause = |name: &String| {
            let term = Term::from_field_text(self.tags, self.aliases.get(name).unwrap_or(name));
            let query = Box::new(TermQuery::new(term, IndexRecordOption::Basic));
            Box::new(ConstScoreQuery::new(query, 1.0)) as Box<dyn Query>
        };
        let query = match kind {
            Kind::And => Box::new(BooleanQuery::intersection(terms.iter().map(clause).collect())),
            Kind::Or => Box::new(BooleanQuery::union(terms.iter().map(clause).collect())),
            _ => clause(&terms[0]),
        };
        let (total, first) =
            self.searcher.search(&query, &(Count, TopDocs::with_limit(LIMIT).order_by_score()))?;
        Ok((total, first.into_iter().map(|(_, address)| address.doc_id).collect()))
    }

    /// Goes straight to the postings.
    pub(super) fn run(&self, query: &Prepared) -> Result<Answer> {
        let segment = self.searcher.segment_reader(0);
        match query {
            Prepared::Term(_, None) => Ok((0, Vec::new())),
            Prepared::Term(index, Some(term)) => {
                let mut postings =
                    index.read_postings_from_terminfo(term, IndexRecordOption::Basic)?;
                Ok((term.doc_freq as usize, head(&mut postings)))
            }
            Prepared::All(weight) => {
                let mut scorer = weight.scorer(segment, 1.0)?;
                let first = head(&mut *scorer);
                let rest =
                    if scorer.doc() == TERMINATED { 0 } else { scorer.count_including_deleted() };
                Ok((first.len() + rest as usize, first))
            }
            // Counting without scores and then taking the head of each rank beats scoring them all.
            Prepared::Either { any, both } => {
                let mut first = head(&mut *both.scorer(segment, 1.0)?);
                if first.len() < LIMIT {
                    top_up(&mut first, head(&mut *any.scorer(segment, 1.0)?));
                }
                Ok((any.count(segment)? as usize, first))
            }
        }
    }

    fn one_term(&self, term: &Term) -> Result<Prepared> {
        let index = self.searcher.segment_reader(0).inverted_index(term.field())?;
        let found = index.get_term_info(term)?;
        Ok(Prepared::Term(index, found))
    }

    fn weight(&self, query: &dyn Query) -> Result<Box<dyn Weight>> {
        Ok(query.weight(EnableScoring::disabled_from_searcher(&self.searcher))?)
    }
}

impl Sqlite {
    /// A covering index and a stored count for one tag, and FTS5 for two tags and for trigrams.
    pub(super) fn new(corpus: &Corpus) -> Result<Self> {
        let db = Connection::open_in_memory()?;
        db.execute_batch(
            "PRAGMA cache_size = -500000;
             CREATE TABLE tagged(tag TEXT, note INTEGER, PRIMARY KEY(tag, note)) WITHOUT ROWID;
             CREATE TABLE counts(tag TEXT PRIMARY KEY, notes INTEGER) WITHOUT ROWID;
             CREATE VIRTUAL TABLE tags USING fts5(text, content='', detail=none, columnsize=0);
             CREATE VIRTUAL TABLE hints USING fts5(text, tokenize='trigram case_sensitive 1');
             BEGIN",
        )?;
        for (note, number) in corpus.notes.iter().zip(0_u32..) {
            for tag in note.tags() {
                db.prepare_cached("INSERT INTO tagged VALUES(?, ?)")?
                    .execute(params![tag, number])?;
            }
            for (table, text) in
                [("tags", note.tags().join(" ")), ("hints", note.hints().join(" "))]
            {
                db.prepare_cached(&format!("INSERT INTO {table}(rowid, text) VALUES(?, ?)"))?
                    .execute(params![number, text])?;
            }
        }
        // The last transaction stays open, so that no query pays for its own.
        db.execute_batch(
            "INSERT INTO counts SELECT tag, count(*) FROM tagged GROUP BY tag;
             INSERT INTO tags(tags) VALUES('optimize');
             INSERT INTO hints(hints) VALUES('optimize');
             ANALYZE; COMMIT; BEGIN",
        )?;
        Ok(Self { db, aliases: aliases().collect() })
    }

    pub(super) fn answer(&self, kind: Kind, terms: &[String]) -> Result<Answer> {
        const FIRST_TAGGED: &str = "SELECT rowid FROM tags WHERE tags MATCH ? LIMIT 20";
        let one_tag = |tag| {
            let total = self.column("SELECT notes FROM counts WHERE tag = ?", tag)?;
            let first =
                self.column("SELECT note FROM tagged WHERE tag = ? ORDER BY note LIMIT 20", tag)?;
            Ok((total.first().map_or(0, |&total| total as usize), first))
        };
        let one_pass = |sql, argument: &str| {
            let mut notes = self.column(sql, argument)?;
            let total = notes.len();
            notes.truncate(LIMIT);
            Ok((total, notes))
        };
        match kind {
            Kind::Tag => one_tag(&terms[0]),
            Kind::Alias => one_tag(&self.aliases[&terms[0]]),
            Kind::And => {
                one_pass("SELECT rowid FROM tags WHERE tags MATCH ?", &terms.join(" AND "))
            }
            Kind::Or => {
                let any = terms.join(" OR ");
                let mut first = self.column(FIRST_TAGGED, &terms.join(" AND "))?;
                if first.len() < LIMIT {
                    top_up(&mut first, self.column(FIRST_TAGGED, &any)?);
                }
                Ok((
                    self.column("SELECT count(*) FROM tags WHERE tags MATCH ?", &any)?[0] as usize,
                    first,
                ))
            }
            _ if terms[0].chars().count() < 3 => {
                one_pass("SELECT id FROM hints_content WHERE instr(c0, ?)", &terms[0])
            }
            _ => one_pass(
                "SELECT rowid FROM hints WHERE hints MATCH ?",
                &format!("\"{}\"", terms[0]),
            ),
        }
    }

    fn column(&self, sql: &str, argument: &str) -> Result<Vec<u32>> {
        let mut statement = self.db.prepare_cached(sql)?;
        let rows = statement.query_map(params_from_iter([argument]), |row| row.get(0))?;
        Ok(rows.collect::<Result<_, _>>()?)
    }
}

fn head(notes: &mut (impl DocSet + ?Sized)) -> Vec<u32> {
    let mut first = Vec::with_capacity(LIMIT);
    while first.len() < LIMIT && notes.doc() != TERMINATED {
        first.push(notes.doc());
        notes.advance();
    }
    first
}

/// Fills the notes that have both terms up with those that have either.
fn top_up(both: &mut Vec<u32>, mut either: Vec<u32>) {
    either.retain(|note| !both.contains(note));
    both.extend(either);
    both.truncate(LIMIT);
}
