//! The replay page: one file that opens offline, with one player for every game.
//!
//! A game supplies its data and a script that draws one step of it. The script is given one
//! object, `viewer`, whose `startPlayer` adds the timeline, the keys and the link to a step.

mod answer;
mod plan;

use serde::Serialize;

pub use self::{answer::answer_page, plan::plan_page};

/// A whole page. `data` is the script's `viewer.data`, and `title` appears as text.
///
/// # Panics
///
/// If `data` cannot be written as JSON.
pub fn page(title: &str, script: &str, data: &impl Serialize) -> String {
    let payload = serde_json::to_string(&(title, data)).expect("the data is plain JSON");
    // In JSON a `<` can only be inside a string, where this escape means the same. Without one,
    // nothing can end the element or open a comment.
    let payload = payload.replace('<', "\\u003c");
    let (frame, style, player) = (include_str!("frame.html"), include_str!("style.css"), include_str!("viewer.js"));
    format!(
        "{frame}<style>\n{style}</style>\n<script id=\"payload\" type=\"application/json\">{payload}</script>\n\
         <script>\n{player}\n{script}</script>\n</body>\n</html>\n"
    )
}

/// The same for a page that is served, and may ask its own server questions.
#[cfg(feature = "games")]
pub(crate) fn live_page(title: &str, script: &str, data: &impl Serialize) -> String {
    page(title, script, data).replacen("default-src 'none';", "default-src 'none'; connect-src 'self';", 1)
}
