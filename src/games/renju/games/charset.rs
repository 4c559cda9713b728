//! SGF's `CA` property, which names the character set of the game that it is in.

use encoding_rs::{Encoding, UTF_8};

/// The longest name of a character set.
const MAX_LABEL_BYTES: usize = 32;

/// The character set that a `CA[…]` at the start of `bytes` names.
fn named_at(bytes: &[u8]) -> Option<&'static Encoding> {
    let (name, rest) = bytes.split_at_checked(2)?;
    let value = name.eq_ignore_ascii_case(b"CA").then_some(rest)?.trim_ascii_start().strip_prefix(b"[")?;
    let length = value.iter().take(MAX_LABEL_BYTES).position(|&byte| byte == b']')?;
    // A name that could be read byte by byte is not in UTF-16, whatever it says.
    Encoding::for_label(&value[..length]).map(Encoding::output_encoding)
}

/// Recodes each game by its `CA`. One without keeps that of the game before.
pub fn to_utf8(bytes: Vec<u8>) -> Vec<u8> {
    // An editor that saves as UTF-8 leaves `CA` as it was. Only ISO-2022-JP, with its escapes, passes for UTF-8.
    let is_utf8 = |bytes: &[u8]| !bytes.contains(&b'\x1b') && str::from_utf8(bytes).is_ok();
    if is_utf8(&bytes) {
        return bytes;
    }
    let mut text = Vec::with_capacity(bytes.len());
    let mut recode = |part: &[u8], encoding: &'static Encoding| {
        let encoding = if is_utf8(part) { UTF_8 } else { encoding };
        text.extend(encoding.decode_without_bom_handling(part).0.as_bytes());
    };
    // `CA` is in a game's first node, so the last `(;` before it opens the game.
    let (mut encoding, mut part_start, mut game_start) = (UTF_8, 0, 0);
    for (at, &byte) in bytes.iter().enumerate() {
        if byte == b'(' && bytes[at + 1..].trim_ascii_start().starts_with(b";") {
            game_start = at;
        } else if let Some(named) = named_at(&bytes[at..]) {
            recode(&bytes[part_start..game_start], encoding);
            (encoding, part_start) = (named, game_start);
        }
    }
    recode(&bytes[part_start..], encoding);
    text
}
