//! A page as people write it, rewritten to plain Markdown with every line where it was.
//!
//! All that comes after, from indexing to quoting, knows only that Markdown. To read another
//! format or extension, add a pass here.

mod asciidoc;
mod directive;
mod extensions;
mod fields;
mod includes;
mod inline;
mod rst;
mod syntax;
mod table;

use std::ops::{Range, RangeInclusive};

use plaintext::markdown::{self, Line, Lines, Rewriter, SourceMap};

pub(super) use fields::as_facts;

/// A new text, unless the old one will do.
pub(super) type Rewritten = Option<(String, SourceMap)>;

/// A page's text as Markdown, and what Markdown cannot say of it.
#[derive(Clone, Default)]
pub(super) struct Document {
    /// The file's text.
    written: String,
    /// Its Markdown, if that differs.
    markdown: Option<String>,
    /// Where the frontmatter's facts, one a line, end.
    pub(super) fields_end: usize,
    pub(super) structure: Structure,
    /// The way back to the file's text, the first pass first.
    maps: Vec<SourceMap>,
}

/// Lines count from 1.
#[derive(Clone, Default)]
pub(super) struct Structure {
    /// The lines of each tab, titled admonition and defined term, from its label on, in order.
    pub(super) asides: Vec<RangeInclusive<usize>>,
    /// In order.
    pub(super) includes: Vec<Include>,
    /// In order.
    pub(super) tables: Vec<table::Table>,
    /// The lines that may not be quoted, such as damaged ones, in order.
    pub(super) unusable: Vec<usize>,
}

/// A place where a page shows another.
#[derive(Clone, Debug)]
pub(crate) struct Include {
    pub(crate) line: usize,
    pub(crate) target: String,
    pub(super) part: Part,
}

/// How much of a page is included.
#[derive(Clone, Debug)]
pub(super) enum Part {
    Whole,
    /// The `#region` of this name, or else the section under this heading.
    Section(String),
    /// The block that ends in `^id`.
    Block(String),
    Lines(Vec<RangeInclusive<usize>>),
    /// AsciiDoc's tagged regions: names, `*` or `**`, each perhaps after a `!`.
    Tags(Vec<String>),
    /// What stands between the first line with one text and the next with another.
    Between(Option<String>, Option<String>),
}

/// What a pass writes to.
struct Output<'a> {
    text: Rewriter<'a>,
    structure: &'a mut Structure,
}

impl Document {
    /// The document of a file's `text`, whose frontmatter was rewritten to `fields` and is followed
    /// by `body_len` bytes.
    pub(super) fn new(path: &str, text: String, fields: Rewritten, body_len: usize) -> Self {
        let mut document = Self { written: text, ..Self::default() };
        document.take(fields);
        document.fields_end = document.markdown().len() - body_len;

        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        match &*extension.to_ascii_lowercase() {
            "rst" => {
                document.pass(rst::rewrite);
                document.pass(inline::rewrite_rst);
            }
            "adoc" | "asciidoc" => {
                let mut attributes = asciidoc::Attributes::default();
                document.pass(|text, start, out| attributes = asciidoc::rewrite(text, start, out));
                document.pass(|text, start, out| {
                    inline::rewrite_asciidoc(text, start, &attributes, out)
                });
            }
            _ => {
                if markdown::is_mdx(path, document.body()) {
                    document
                        .pass(|text, start, out| markdown::rewrite_mdx(text, start, &mut out.text));
                }
                document.pass(extensions::rewrite);
                document.pass(inline::rewrite_markdown);
            }
        }
        document
    }

    /// Only these lines of the document, after `heading`. It stands where the fields would.
    pub(super) fn excerpt(&self, lines: &[RangeInclusive<usize>], heading: &str) -> Option<Self> {
        // Sorted by start, each with the furthest end so far, since ranges may be many and overlap.
        let mut ranges = Vec::from_iter(lines.iter().map(|it| (*it.start(), *it.end())));
        ranges.sort_unstable();
        (1..ranges.len()).for_each(|at| ranges[at].1 = ranges[at].1.max(ranges[at - 1].1));
        let is_kept = |line: usize| {
            ranges[..ranges.partition_point(|it| it.0 <= line)]
                .last()
                .is_some_and(|it| line <= it.1)
        };
        let mut excerpt = self.clone();
        excerpt.pass(|text, start, out| {
            Lines::new(text, start).filter(|line| !is_kept(line.number)).for_each(|it| out.hide(it))
        });
        let text = excerpt.markdown();
        let first = Lines::new(text, self.fields_end).find(|line| is_kept(line.number))?;
        let (mut out, body_len) = (Rewriter::new(text), text.len() - first.start);
        out.replace(0..first.start, &format!("{heading} "));
        let rewritten = out.finish();
        excerpt.take(rewritten);
        excerpt.fields_end = excerpt.markdown().len() - body_len;
        excerpt.structure.includes.retain(|include| is_kept(include.line));
        excerpt.structure.asides.retain(|aside| is_kept(*aside.start()));
        Some(excerpt)
    }

    pub(super) fn markdown(&self) -> &str {
        self.markdown.as_deref().unwrap_or(&self.written)
    }

    /// The Markdown after the fields.
    pub(super) fn body(&self) -> &str {
        &self.markdown()[self.fields_end..]
    }

    /// The file's text.
    pub(super) fn written(&self) -> &str {
        &self.written
    }

    /// Where a range of the Markdown stands in the file's text.
    pub(super) fn written_range(&self, range: Range<usize>) -> Range<usize> {
        self.maps.iter().rev().fold(range, |range, map| map.old_range(range))
    }

    fn pass(&mut self, rewrite: impl FnOnce(&str, usize, &mut Output<'_>)) {
        let text = self.markdown.as_deref().unwrap_or(&self.written);
        let mut out = Output { text: Rewriter::new(text), structure: &mut self.structure };
        rewrite(text, self.fields_end, &mut out);
        let rewritten = out.text.finish();
        self.take(rewritten);
    }

    fn take(&mut self, rewritten: Rewritten) {
        if let Some((text, map)) = rewritten {
            self.markdown = Some(text);
            self.maps.push(map);
        }
    }
}

impl Output<'_> {
    /// Takes the text out of a line.
    fn hide(&mut self, line: Line<'_>) {
        self.text.remove(line.range());
    }

    /// Makes `line` the label of what follows, until [`close`](Self::close) gets the result.
    fn open(&mut self, line: Line<'_>, label: &str) -> usize {
        self.text.replace(line.content(), &format!("###### {label}"));
        self.structure.asides.push(line.number..=usize::MAX);
        self.structure.asides.len() - 1
    }

    /// Ends an aside above `line`.
    fn close(&mut self, aside: Option<usize>, line: Line<'_>) {
        if let Some(lines) = aside.map(|aside| &mut self.structure.asides[aside]) {
            *lines = *lines.start()..=line.number - 1;
        }
    }

    /// Makes `line` an embed of `target`.
    fn include(&mut self, line: Line<'_>, target: &str, part: Part) {
        self.text.replace(line.content(), &format!("![[{target}]]"));
        self.structure.includes.push(Include { line: line.number, target: target.into(), part });
    }
}

/// Whether an admonition's title names its topic. One that makes a statement stays a sentence.
fn is_label(title: &str) -> bool {
    const MOST_WORDS: usize = 5;
    let is_short =
        title.split_whitespace().nth(MOST_WORDS).is_none() && !title.ends_with(['.', '!']);
    title.contains(char::is_alphanumeric) && (is_short || title.ends_with(['?', '？']))
}

/// Lines such as `3-9`, `3..9`, `3:` or `3`, with `separator` between the numbers. There may be
/// several, as in `1-3,7`.
fn line_ranges(text: &str, separator: &str) -> Option<Part> {
    let number = |text: &str, default| match text.trim() {
        "" | "-1" => Some(default),
        text => text.parse().ok(),
    };
    let range = |text: &str| {
        let (first, last) = text.split_once(separator).unwrap_or((text, text));
        Some(number(first, 1)?..=number(last, usize::MAX)?)
    };
    let ranges = text.split([',', ';']).filter(|range| !range.trim().is_empty());
    ranges.map(range).collect::<Option<_>>().map(Part::Lines)
}

/// Fences code that may have shorter fences in it.
const FENCE: &str = "``````";
