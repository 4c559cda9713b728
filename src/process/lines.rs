//! Another program's output as lines.

use std::io::{self, BufReader, Read};

use crate::text::read_line;

/// The lines of `input`, each as soon as it has ended in LF, CR LF or CR.
pub fn lines(input: impl Read) -> impl Iterator<Item = io::Result<String>> {
    let mut input = BufReader::new(LineFeeds { input, follows_return: false });
    std::iter::from_fn(move || read_line(&mut input).transpose())
}

/// A reader whose line ends are all LF.
struct LineFeeds<R> {
    input: R,
    follows_return: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.input.read(buffer)?;
            if !self.follows_return && !buffer[..length].contains(&b'\r') {
                return Ok(length);
            }
            let mut kept = 0;
            for place in 0..length {
                let byte = buffer[place];
                if !(self.follows_return && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.follows_return = byte == b'\r';
            }
            // To return nothing would mean the end of the input.
            if kept > 0 || length == 0 {
                return Ok(kept);
            }
        }
    }
}
