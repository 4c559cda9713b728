//! Reading the JSON that our programs write.

use super::{InputError, InputErrorKind, Place, plain};

/// Parses JSON that should be `what`.
pub(crate) fn parse_json<T: serde::de::DeserializeOwned>(text: &str, what: &str) -> Result<T, InputError> {
    serde_json::from_str(text).map_err(|error| {
        let place = (error.line() > 0).then(|| Place { line: error.line(), column: error.column().max(1) });
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |parts| parts.0);
        InputError { place, ..InputError::new(format!("this is not {what}: {}", plain(cause))) }
    })
}

/// Parses a record that one of our programs wrote as JSON, if it has this `version`.
pub(crate) fn parse_record<T: serde::de::DeserializeOwned>(
    text: &str,
    kind: &str,
    version: u32,
) -> Result<T, InputError> {
    parse_versions(text, &format!("the whole record of one {kind} game"), version..=version)
}

/// Parses JSON that should be `what`, if it has one of these `versions`.
pub(crate) fn parse_versions<T: serde::de::DeserializeOwned>(
    text: &str,
    what: &str,
    versions: std::ops::RangeInclusive<u32>,
) -> Result<T, InputError> {
    let version = versions.end();
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }
    match parse_json::<Versioned>(text, what)?.version {
        found if versions.contains(&found) => parse_json(text, what),
        found => {
            Err(InputError::new(format!("this file has version {found}, and this program reads version {version}"))
                .of_kind(InputErrorKind::Version))
        }
    }
}
