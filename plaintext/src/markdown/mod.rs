//! The structure of Markdown, as a CommonMark parser sees it.
//!
//! Every function takes a body without frontmatter, and ranges are bytes of that body. Nothing in
//! code, in an HTML comment or in an Obsidian `%%` comment is a heading, a link or prose.

mod escape;
mod fence;
mod inline;
mod mdx;
mod outline;
mod parser;
mod rewrite;

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

pub use escape::{contain, escape_inline};
pub use fence::{Fence, code_span_len};
pub use inline::{Link, links, plain, prose};
pub use mdx::{attribute, is_mdx, rewrite_mdx, without_mdx};
pub use outline::{Block, BlockKind, Heading, blocks, first_heading, headings};
use parser::parser;
pub use rewrite::{Line, Lines, Rewriter, SourceMap};

/// The ranges of `%%` comments and of HTML comments within a block, markers included. A marker
/// without a partner is text.
struct Comments(Vec<Range<usize>>);

impl Comments {
    fn find(text: &str) -> Self {
        let (mut markers, mut ranges) = (Vec::new(), Vec::new());
        if text.contains("%%") || text.contains("<!--") {
            let mut in_code = false;
            for (event, range) in parser(text) {
                match event {
                    Event::Start(Tag::CodeBlock(_)) => in_code = true,
                    Event::End(TagEnd::CodeBlock) => in_code = false,
                    Event::InlineHtml(html) if html.starts_with("<!--") => ranges.push(range),
                    Event::Text(_) if !in_code => {
                        let found = text[range.clone()].match_indices("%%");
                        markers.extend(found.map(|(at, _)| range.start + at));
                    }
                    _ => {}
                }
            }
        }
        markers.sort_unstable();
        markers.dedup();
        ranges.extend(markers.chunks_exact(2).map(|pair| pair[0]..pair[1] + 2));
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|inner, outer| inner.start < outer.end);
        Self(ranges)
    }

    fn hide(&self, at: usize) -> bool {
        let next = self.0.partition_point(|comment| comment.end <= at);
        self.0.get(next).is_some_and(|comment| comment.start <= at)
    }

    /// Calls `keep` with the pieces of `range` that are outside comments.
    fn subtract(&self, range: Range<usize>, mut keep: impl FnMut(Range<usize>)) {
        let first = self.0.partition_point(|comment| comment.end <= range.start);
        let mut at = range.start;
        for comment in self.0[first..].iter().take_while(|comment| comment.start < range.end) {
            if at < comment.start {
                keep(at..comment.start);
            }
            at = comment.end;
        }
        if at < range.end {
            keep(at..range.end);
        }
    }
}
