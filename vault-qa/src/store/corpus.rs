//! The pages as a retriever sees them.

use orienteer_search::retriever::{Chunk, Corpus};
use plaintext::{Version, markdown};

use super::PageStore;
use crate::pages::{Form, Page};

/// About 160 tokens, which is what small sentence models are trained on.
const CHUNK_BYTES: usize = 700;

impl Corpus for PageStore {
    fn paths(&self) -> &[String] {
        self.files().paths()
    }

    fn version(&self, path: &str) -> Option<Version> {
        self.files().position(path)?;
        self.source().version(path).ok().flatten()
    }

    fn versions(&self) -> Vec<Option<Version>> {
        match &self.indexed {
            Some(indexed) => indexed.versions.to_vec(),
            None => self.options().read.versions(self.source(), self.files().paths()),
        }
    }

    fn chunks(&self, path: &str) -> Vec<Chunk> {
        let file = self.files().position(path);
        // A retriever keeps these by the page's version, so one question's view must not show in them.
        let page = file.and_then(|file| self.parse_page(file, &mut Vec::new()));
        page.map_or_else(Vec::new, |page| chunks(&page))
    }
}

fn chunks(page: &Page) -> Vec<Chunk> {
    let layout = page.layout();
    let title = markdown::plain(page.label().lines().next().unwrap_or(""));
    let mut chunks: Vec<Chunk> = Vec::new();
    // Counting on from the last sentence keeps a large page linear.
    let (mut counted, mut line) = (0, 1);
    let mut is_open = false;
    for (at, sentence) in layout.sentences.iter().enumerate() {
        let (start, written) = (sentence.range().start, page.text_of(at));
        line += plaintext::line_of(&page.body()[counted..], start - counted) - 1;
        counted = start;
        let last = line + plaintext::line_of(written, written.len()) - 1;
        let text =
            if sentence.form == Form::Code { written.into() } else { markdown::plain(written) };
        match chunks.last_mut() {
            _ if matches!(sentence.form, Form::Heading | Form::Field) => is_open = false,
            Some(chunk) if is_open && chunk.text.len() + text.len() < CHUNK_BYTES => {
                chunk.text.extend([" ", &text]);
                chunk.lines[1] = last;
            }
            _ => {
                let heading = match layout.heading_of(at) {
                    heading if heading.is_empty() || heading == title => title.clone(),
                    heading => format!("{title} > {heading}"),
                };
                chunks.push(Chunk::new([line, last], heading, text));
                is_open = true;
            }
        }
    }
    chunks
}
