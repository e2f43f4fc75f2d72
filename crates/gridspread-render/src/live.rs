//! The live server's two pages: the viewer with the tools in `viewer/live/`, and the start page.

use crate::page::Shell;

const STYLE: &str = include_str!("../viewer/live/style.css");
/// In the order of their dependencies.
const SCRIPTS: [&str; 6] = [
    include_str!("../viewer/live/link.js"),
    include_str!("../viewer/live/marks.js"),
    include_str!("../viewer/live/tools.js"),
    include_str!("../viewer/live/fields.js"),
    include_str!("../viewer/live/kits.js"),
    include_str!("../viewer/live/editor.js"),
];

/// The viewer, which asks the server for its data and sends it edits.
pub fn editor_page(has_start_page: bool) -> String {
    let scripts = format!("{}startEditor({has_start_page});", SCRIPTS.concat());
    Shell { style: STYLE, scripts: &scripts, policy: "connect-src 'self'" }.page("")
}

/// The five models, each with something to open.
pub fn start_page() -> String {
    let script = include_str!("../viewer/live/home.js");
    include_str!("../viewer/live/home.html").replacen("/*script*/", script, 1)
}
