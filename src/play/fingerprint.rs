//! Hashes that tell whether a player has changed.

use std::{
    fmt,
    fs::File,
    io::{self, Write},
    path::Path,
};

use crate::text::InputError;

/// A hash of all the bytes that were added, which stays the same in every release (FNV-1a).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Default for Fingerprint {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Fingerprint {
    /// Adds some bytes, or some text.
    pub fn add(&mut self, bytes: impl AsRef<[u8]>) {
        for &byte in bytes.as_ref() {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    /// Adds what a file holds.
    ///
    /// # Errors
    ///
    /// Fails if it cannot be read.
    pub fn add_file(&mut self, path: &Path) -> Result<(), InputError> {
        let copied = File::open(path).and_then(|mut file| io::copy(&mut file, self));
        copied.map(drop).map_err(|error| InputError::from(error).in_file(path))
    }
}

impl Write for Fingerprint {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Sixteen hexadecimal digits.
impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}
