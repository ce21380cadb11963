//! The ways in which Markdown pages show other pages.

use plaintext::markdown::{Line, attribute};
use plaintext::path;

use super::syntax::shortcode;
use super::{Include, Output, Part, line_ranges};

/// Notes each `![[embed]]` of a page in a line.
pub(super) fn embeds(line: Line<'_>, out: &mut Output<'_>) {
    const MOST: usize = 8;
    if !line.text.contains("]]") {
        return;
    }
    if let Some((before, rest)) = line.text.split_once("{{embed [[")
        && let Some((target, after)) = rest.split_once("]]}}")
    {
        out.text
            .replace(line.start + before.len()..line.offset_of(after), &format!("![[{target}]]"));
        out.structure.includes.push(Include {
            line: line.number,
            target: target.into(),
            part: Part::Whole,
        });
    }
    for (at, _) in line.text.match_indices("![[").take(MOST) {
        let is_code = line.text[..at].matches('`').count() % 2 == 1;
        let Some((link, _)) = line.text[at + 3..].split_once("]]").filter(|_| !is_code) else {
            continue;
        };
        let link = link.split('|').next().unwrap_or(link).trim_end_matches('\\');
        let target = link.split('#').next().unwrap_or(link).trim();
        let part = match link.rsplit_once('#').map(|(_, part)| part.trim()) {
            Some(part) => part
                .strip_prefix('^')
                .map_or_else(|| Part::Section(part.into()), |id| Part::Block(id.into())),
            None => Part::Whole,
        };
        if !is_media(target) {
            out.structure.includes.push(Include { line: line.number, target: target.into(), part });
        }
    }
}

/// The file and part that a line includes, in the syntax of MkDocs, mdBook, VitePress, Jekyll, Hugo
/// or GitBook.
pub(super) fn directive(text: &str) -> Option<(&str, Part)> {
    let inside = |start: &str, end: &str| Some(text.strip_prefix(start)?.strip_suffix(end)?.trim());
    let between = |start: String, end: String| Part::Between(Some(start), Some(end));
    let (target, part) = if let Some(rest) = text.strip_prefix('-')
        && let Some(rest) = rest.trim_start_matches('-').strip_prefix("8<-")
    {
        let quoted = rest.trim_start_matches('-').trim().strip_prefix(['"', '\''])?;
        selected(quoted.trim_end_matches(['"', '\'']), |name| {
            between(format!("[start:{name}]"), format!("[end:{name}]"))
        })
    } else if let Some(call) = inside("{{#include ", "}}") {
        selected(call, |name| between(format!("ANCHOR: {name}"), format!("ANCHOR_END: {name}")))
    } else if let Some(call) = inside("<!--@include:", "-->").or_else(|| inside("{!", "}")) {
        let call = call.trim_matches(['!', '>', ' ']).trim_start_matches('@');
        let (call, lines) = call
            .strip_suffix('}')
            .and_then(|it| it.rsplit_once('{'))
            .map_or((call, None), |(call, lines)| {
                (call, line_ranges(&lines.replace(',', "-"), "-"))
            });
        match call.split_once('#') {
            Some((file, name)) => (file, Part::Section(name.into())),
            None => (call, lines.unwrap_or(Part::Whole)),
        }
    } else {
        let (_, settings) = shortcode(text)
            .filter(|(name, _)| name.starts_with("include") || *name == "readfile")?;
        let file =
            settings.split(['"', '\'']).nth(1).or_else(|| settings.split_whitespace().next())?;
        let mark = |name| attribute(settings, name).map(str::to_owned);
        (file, Part::Between(mark("start"), mark("end")))
    };
    (!target.is_empty()).then_some((target, part))
}

/// `file`, `file:3:9` or `file:name`.
fn selected(call: &str, named: impl Fn(&str) -> Part) -> (&str, Part) {
    match call.split_once(':').filter(|_| !call.contains("://")) {
        Some((file, part)) => (file, line_ranges(part, ":").unwrap_or_else(|| named(part))),
        None => (call, Part::Whole),
    }
}

fn is_media(target: &str) -> bool {
    const KINDS: [&str; 14] = [
        "png", "jpg", "jpeg", "gif", "svg", "webp", "avif", "bmp", "mp3", "wav", "ogg", "mp4",
        "mov", "webm",
    ];
    let extension = path::file_name(target).rsplit_once('.').map_or("", |(_, extension)| extension);
    KINDS.iter().any(|kind| kind.eq_ignore_ascii_case(extension))
}
