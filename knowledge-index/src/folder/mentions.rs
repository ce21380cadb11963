//! Finding the paths of files in a note's text.

use plaintext::credentials;
use plaintext::kinds::{FileKind, Language};
use plaintext::path::file_name;

/// A pasted listing must not swell the index.
const MOST: usize = 40;
const LONGEST: usize = 200;

/// The distinct paths in `text`, in order: names with a source file's extension, and folders that
/// end in a slash or fill a code span. Web addresses and links to other notes are left out.
pub(crate) fn find(text: &str) -> Vec<String> {
    let is_in_path = |c: char| c.is_alphanumeric() || "_-./@+~".contains(c);
    let (mut found, mut done) = (Vec::<String>::new(), 0);
    for at in memchr::memchr2_iter(b'.', b'/', text.as_bytes()) {
        if at < done || text.as_bytes().get(at + 1).is_none_or(u8::is_ascii_whitespace) {
            continue;
        }
        let start = text[..at].trim_end_matches(is_in_path).len();
        done = text.len() - text[at..].trim_start_matches(is_in_path).len();
        if text[start..].starts_with("//") {
            done += text[done..].find(char::is_whitespace).unwrap_or(text.len() - done);
            continue;
        }
        let path = as_path(&text[..start], &text[start..done], &text[done..]);
        if let Some(path) = path.filter(|path| found.iter().all(|other| other != path)) {
            // The words before it may show it to be a password, and then it must not be copied.
            let context = &text[text.floor_char_boundary(start.saturating_sub(LONGEST))..done];
            if !credentials::contains(context.rsplit('\n').next().unwrap_or(context)) {
                found.push(path.to_owned());
            }
            if found.len() == MOST {
                break;
            }
        }
    }
    found
}

fn as_path<'a>(before: &str, word: &'a str, after: &str) -> Option<&'a str> {
    let word = word.trim_end_matches('.');
    // A link from the note to the code climbs out of the knowledge folder first.
    let path = word.trim_start_matches("../").trim_start_matches("./").trim_end_matches('/');
    let is_code = before.ends_with('`') && after.starts_with('`');
    let is_link = before.ends_with("](") || before.ends_with("[[");
    let host = path.split_once('/').map_or("", |(first, _)| first.trim_start_matches('.'));
    if path.len() > LONGEST
        || path.starts_with(['~', '-'])
        || path.contains("..")
        || host.contains('.')
    {
        return None;
    }
    let is_file = file_name(path).rsplit_once('.').is_some_and(|(stem, extension)| {
        // `Node.js` is a product.
        let is_product = extension == "js" && !is_code && path.starts_with(char::is_uppercase);
        let is_product = is_product && !path.contains('/');
        let is_page = is_link && matches!(extension, "md" | "mdx" | "html");
        // `e.g`, `point.y` and `this.props` name no file.
        let is_doubtful = (extension.len() == 1 && Language::of_extension(extension).is_none())
            || matches!(extension, "props" | "cmd");
        let is_prose = is_product || (is_doubtful && !path.contains('/'));
        FileKind::of_extension(extension).is_some() && !(stem.is_empty() || is_prose || is_page)
    });
    // With a slash at its start, it is more likely a route than a folder.
    let is_folder = path.contains('/') && !path.starts_with('/') && !is_link;
    (is_file || (is_folder && (is_code || word.ends_with('/')))).then_some(path)
}
