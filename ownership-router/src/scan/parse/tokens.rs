//! Source text as words, strings and brackets: as much syntax as finding a declaration needs.

use std::ops::Range;

use plaintext::kinds::Language;

/// Longer words are cut: a name is copied into every route that uses it.
const LONGEST_WORD: usize = 256;
/// A PHP comment with a route is lexed twice, so only comments this short are searched.
const LONGEST_DOC_COMMENT: usize = 4096;

/// Positions of tokens.
pub(in crate::scan) type Span = Range<usize>;

/// A position past the end is no token: it has no text, and equals nothing.
pub(in crate::scan) struct Tokens<'a> {
    source: &'a str,
    items: Vec<Token>,
    is_balanced: bool,
}

#[derive(Clone, Copy)]
struct Token {
    kind: Kind,
    start: u32,
    end: u32,
    line: u32,
    /// For an opening bracket, the position of the closing one. For any other token, its own.
    last: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Word,
    /// A string without its quotes, or a Ruby or Elixir symbol without its colon.
    Text,
    /// A string in which `{name}` is an expression.
    Format,
    Mark,
}

impl<'a> Tokens<'a> {
    pub(in crate::scan) fn new(source: &'a str, language: Language) -> Self {
        let source = &source[..source.floor_char_boundary(u32::MAX as usize - 1)];
        let mut tokens = Self { source, items: Vec::new(), is_balanced: true };
        let (mut at, mut line, mut open) = (0, 1, Vec::<usize>::new());
        while let Some(&byte) = source.as_bytes().get(at) {
            if byte.is_ascii_whitespace() {
                (at, line) = (at + 1, line + u32::from(byte == b'\n'));
                continue;
            }
            let (token, next) = tokens.lex(at, language);
            if let Some((kind, Range { start, end })) = token {
                let last = tokens.items.len();
                let (start, end) = (start as u32, end as u32);
                tokens.items.push(Token { kind, start, end, line, last: last as u32 });
                match byte {
                    b'(' | b'[' | b'{' => open.push(last),
                    b')' | b']' | b'}' => match open.pop() {
                        Some(opening) => tokens.items[opening].last = last as u32,
                        None => tokens.is_balanced = false,
                    },
                    _ => {}
                }
            }
            if !matches!(token, Some((Kind::Word | Kind::Mark, _))) {
                line += memchr::memchr_iter(b'\n', &source.as_bytes()[at..next]).count() as u32;
            }
            at = next;
        }
        tokens.is_balanced &= open.is_empty();
        tokens
    }

    pub(in crate::scan) fn is_balanced(&self) -> bool {
        self.is_balanced
    }

    pub(in crate::scan) fn all(&self) -> Span {
        0..self.items.len()
    }

    #[inline]
    pub(in crate::scan) fn text(&self, at: usize) -> &'a str {
        let range = self.items.get(at).map(|token| token.start as usize..token.end as usize);
        range.and_then(|range| self.source.get(range)).unwrap_or_default()
    }

    /// The word or mark at `at`. It is empty for a string.
    #[inline]
    pub(in crate::scan) fn code(&self, at: usize) -> &'a str {
        if self.has_kind(at, &[Kind::Word, Kind::Mark]) { self.text(at) } else { "" }
    }

    /// The word or mark that is `steps` before `at`.
    #[inline]
    pub(in crate::scan) fn before(&self, at: usize, steps: usize) -> &'a str {
        self.code(at.wrapping_sub(steps))
    }

    #[inline]
    pub(in crate::scan) fn is(&self, at: usize, code: &str) -> bool {
        self.code(at) == code
    }

    #[inline]
    pub(in crate::scan) fn word(&self, at: usize) -> Option<&'a str> {
        self.has_kind(at, &[Kind::Word]).then(|| self.text(at))
    }

    #[inline]
    pub(in crate::scan) fn string(&self, at: usize) -> Option<&'a str> {
        self.has_kind(at, &[Kind::Text, Kind::Format]).then(|| self.text(at))
    }

    pub(in crate::scan) fn is_format(&self, at: usize) -> bool {
        self.has_kind(at, &[Kind::Format])
    }

    pub(in crate::scan) fn line(&self, at: usize) -> usize {
        self.items.get(at).map_or(0, |token| token.line as usize)
    }

    /// What is inside the brackets that `opening` opens at `at`.
    pub(in crate::scan) fn group(&self, at: usize, opening: &str) -> Option<Span> {
        let last = self.items.get(at)?.last as usize;
        (last > at && self.is(at, opening)).then_some(at + 1..last)
    }

    /// The position after the token at `at`, and after all that it encloses.
    pub(in crate::scan) fn next(&self, at: usize) -> usize {
        self.items.get(at).map_or(at, |token| token.last as usize) + 1
    }

    /// The positions in `span` that are not inside brackets.
    pub(in crate::scan) fn level(&self, span: Span) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(span.start), |&at| Some(self.next(at)))
            .take_while(move |&at| at < span.end)
    }

    /// `span` split at its commas.
    pub(in crate::scan) fn list(&self, span: Span) -> impl Iterator<Item = Span> {
        let (mut start, end) = (span.start, span.end);
        let commas = self.level(span).filter(|&at| self.is(at, ","));
        let items = commas.chain([end]).map(move |end| std::mem::replace(&mut start, end + 1)..end);
        items.filter(|item| !item.is_empty())
    }

    #[inline]
    fn has_kind(&self, at: usize, kinds: &[Kind]) -> bool {
        self.items.get(at).is_some_and(|token| kinds.contains(&token.kind))
    }

    /// The token at the byte `at`, unless that starts a comment, and the byte after it.
    fn lex(&self, at: usize, language: Language) -> (Option<(Kind, Range<usize>)>, usize) {
        use Language::*;
        let bytes = self.source.as_bytes();
        let plain = |kind, end| (Some((kind, at..end)), end);
        let word_end =
            |from: usize| from + bytes[from..].iter().take_while(|b| in_word(**b)).count();
        let find = |from: usize, mark: &str| {
            memchr::memmem::find(&bytes[from..], mark.as_bytes()).map_or(bytes.len(), |n| from + n)
        };
        let has_hash_comments = matches!(language, Python | Ruby | Elixir);
        match &bytes[at..] {
            [b'/', b'/', ..] if !has_hash_comments => (None, find(at, "\n")),
            [b'/', b'*', ..] if !has_hash_comments => {
                let end = bytes.len().min(find(at + 2, "*/") + 2);
                // Before PHP had attributes, Symfony read its routes from comments.
                let route = (language == Php && end - at < LONGEST_DOC_COMMENT)
                    .then(|| memchr::memmem::find(&bytes[at..end], b"* @Route("));
                (None, route.flatten().map_or(end, |offset| at + offset + 1))
            }
            [b'#', rest @ ..]
                if has_hash_comments || (language == Php && !rest.starts_with(b"[")) =>
            {
                (None, find(at, "\n"))
            }
            [b'/', ..] if language.is_javascript() && self.expects_value() => {
                (None, string_end(bytes, at + 1, b"/", true, false).1)
            }
            // A lifetime, not a character.
            [b'\'', next, after, ..] if language == Rust && *next != b'\\' && *after != b'\'' => {
                (None, word_end(at + 1))
            }
            [b':', next, ..]
                if matches!(language, Ruby | Elixir)
                    && next.is_ascii_alphabetic()
                    && !bytes[..at].last().is_some_and(|&b| in_word(b)) =>
            {
                (Some((Kind::Text, at + 1..word_end(at + 1))), word_end(at + 1))
            }
            [b'"' | b'\'' | b'`', ..] => self.string_at(at, "", language),
            [b'@', b'"', ..] if language == CSharp => self.string_at(at + 1, "@", language),
            [first, ..] if in_word(*first) => {
                let end = word_end(at);
                let prefix = self.source.get(at..end).unwrap_or_default();
                match (language, prefix, &bytes[end..]) {
                    (Rust, "r" | "br", [b'#', b'"', ..]) => {
                        let close = find(end + 2, "\"#");
                        (Some((Kind::Text, end + 2..close)), bytes.len().min(close + 2))
                    }
                    (Python, "r" | "f" | "b" | "u" | "rf" | "fr" | "rb", [b'"' | b'\'', ..])
                    | (CSharp, "$", [b'"', ..])
                    | (Rust, "r", [b'"', ..]) => self.string_at(end, prefix, language),
                    _ => (
                        Some((
                            Kind::Word,
                            at..self.source.floor_char_boundary(end.min(at + LONGEST_WORD)),
                        )),
                        end,
                    ),
                }
            }
            [b':', b':' | b'=', ..]
            | [b'-' | b'=', b'>', ..]
            | [b'?', b'.', ..]
            | [b'=' | b'!', b'=', ..] => plain(Kind::Mark, at + 2),
            _ => plain(Kind::Mark, at + 1),
        }
    }

    fn string_at(
        &self,
        at: usize,
        prefix: &str,
        language: Language,
    ) -> (Option<(Kind, Range<usize>)>, usize) {
        let bytes = self.source.as_bytes();
        let is_triple = bytes[at..].starts_with(&[bytes[at]; 3]);
        let quote = &bytes[at..at + if is_triple { 3 } else { 1 }];
        let is_raw = prefix == "@"
            || (language == Language::Go && quote == b"`")
            || (language == Language::Rust && prefix == "r");
        // Other strings end with their line, so a stray apostrophe in JSX spoils only that line.
        let spans_lines = is_triple || is_raw || quote == b"`" || language == Language::Rust;
        let (end, next) = string_end(bytes, at + quote.len(), quote, !is_raw, spans_lines);
        let kind = if prefix.contains(['f', '$']) { Kind::Format } else { Kind::Text };
        (Some((kind, at + quote.len()..end)), next)
    }

    /// Whether a slash here starts a regular expression.
    fn expects_value(&self) -> bool {
        let previous = self.before(self.items.len(), 1);
        matches!(previous, "(" | "," | "=" | ":" | "[" | "!" | "&" | "|" | "?" | "=>" | "return")
    }
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// Where the content that starts at `at` ends, and the byte after its closing quote.
fn string_end(
    bytes: &[u8],
    mut at: usize,
    quote: &[u8],
    has_escapes: bool,
    spans_lines: bool,
) -> (usize, usize) {
    loop {
        match bytes.get(at) {
            None => return (bytes.len(), bytes.len()),
            Some(b'\n') if !spans_lines => return (at, at),
            Some(b'\\') if has_escapes => at += 2,
            Some(&byte) if byte == quote[0] && bytes[at..].starts_with(quote) => {
                return (at, at + quote.len());
            }
            Some(_) => at += 1,
        }
    }
}
