//! A plan as a page.

use serde::Serialize;

use crate::strips::{Answer, Trace};

#[derive(Serialize)]
struct PageData<'a> {
    trace: &'a Trace,
    remarks: String,
    /// The trace's failure, in words.
    failure: Option<String>,
}

/// A page that steps through the plan of `answer`, with the facts that each step changes and what needs those.
pub fn plan_page(title: &str, answer: &Answer) -> String {
    let failure = answer.trace.failure.as_ref().map(ToString::to_string);
    super::page(title, include_str!("plan.js"), &PageData { trace: &answer.trace, remarks: answer.remarks(), failure })
}
