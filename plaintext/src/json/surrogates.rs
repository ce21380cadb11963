use std::borrow::Cow;

/// JSON text in which each escape of half a character is that of U+FFFD, which has the same length.
///
/// JavaScript writes such halves when a string was cut inside an emoji, and Rust cannot hold them.
pub fn mend_surrogates(json: &str) -> Cow<'_, str> {
    const ESCAPE: usize = r"\ud83d".len();
    let unit =
        |at: usize| u16::from_str_radix(json.get(at..at + ESCAPE)?.strip_prefix(r"\u")?, 16).ok();
    let (mut mended, mut done) = (Cow::Borrowed(json), 0);
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at < done {
            continue;
        }
        done = at + 2;
        match unit(at) {
            Some(0xd800..0xdc00) if matches!(unit(at + ESCAPE), Some(0xdc00..0xe000)) => {
                done += ESCAPE
            }
            Some(0xd800..0xe000) => mended.to_mut().replace_range(at..at + ESCAPE, r"\ufffd"),
            _ => {}
        }
    }
    mended
}
