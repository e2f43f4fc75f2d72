//! The page without its data: the markup, the style and the scripts in `viewer/`.

/// The files of `viewer/` with these names, as one text.
macro_rules! scripts {
    ($($name:literal)*) => { concat!($(include_str!(concat!("../../viewer/", $name, ".js"))),*) };
}

const TEMPLATE: &str = include_str!("../../viewer/page.html");
const STYLE: &str = include_str!("../../viewer/style.css");
/// Plain scripts that share one scope.
const SCRIPTS: &str = scripts!(
    "words" "run" "load" "coordinates" "places" "choice"
    "drawing" "camera" "difference" "cells" "board" "isochrones" "labels" "scale" "overlay"
    "painter" "dom" "answer" "legend" "readout" "list" "moves" "chart"
    "controls" "gestures" "keys" "viewer"
);
/// Opens the data that a page holds.
pub(super) const START: &str = scripts!("start");

/// What a page has besides the viewer. It is trusted, and written as it is.
#[derive(Default)]
pub(crate) struct Shell<'a> {
    /// Follows the viewer's style.
    pub style: &'a str,
    /// Follow the viewer's scripts, in the same scope.
    pub scripts: &'a str,
    /// More of the content security policy, which otherwise allows no request.
    pub policy: &'a str,
}

impl Shell<'_> {
    /// The data comes last, so that the scripts can say so if the file is cut short.
    pub fn page(&self, json: &str) -> String {
        TEMPLATE
            .replacen("/*policy*/", self.policy, 1)
            .replacen("/*style*/", &[STYLE, self.style].concat(), 1)
            .replacen("/*scripts*/", &[SCRIPTS, self.scripts].concat(), 1)
            // With no `<` in it, no name can end the element that holds the data.
            .replacen("/*data*/", &json.replace('<', "\\u003c"), 1)
    }
}
